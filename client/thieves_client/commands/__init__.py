"""The subcommands of `thieves`."""
