"""The subcommands. Each imports what it runs only when it runs, so that all of them start quickly."""
