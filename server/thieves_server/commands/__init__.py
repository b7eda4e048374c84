"""The subcommands. Each module lists its own as `COMMANDS`, for `cli.py` to find."""
