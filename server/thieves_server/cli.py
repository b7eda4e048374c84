"""`thieves-server`."""

from importlib import import_module

import click

from thieves_protocol.commands import run_command

_LIGHTEST_FIRST = ("records", "run", "backups", "admin")


class _Commands(click.Group):
    """Modules are imported only until the command is found, so that each starts quickly."""

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        for module in _LIGHTEST_FIRST:
            if name not in self.commands:
                for command in import_module(f".commands.{module}", __package__).COMMANDS:
                    self.add_command(command)
        return self.commands.get(name)

    def list_commands(self, context: click.Context) -> list[str]:
        # No command has this name, so the search for it brings in all of them.
        self.get_command(context, "")
        return super().list_commands(context)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="thieves")
def thieves_server() -> None:
    """The Thieves server, and tools for its data and for game records."""


def main() -> None:
    run_command(thieves_server, "thieves-server")
