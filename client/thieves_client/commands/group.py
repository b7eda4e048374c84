"""`thieves` itself, to which each module here adds its commands."""

import click

from .options import CommonCommand


class _Group(click.Group):
    command_class = CommonCommand


class _MenuByDefault(_Group):
    group_class = _Group

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bare = not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version"))
        return super().parse_args(ctx, ["menu", *args] if bare else args)


@click.group(cls=_MenuByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="thieves")
def thieves() -> None:
    """Head-to-head Forty Thieves solitaire. With no command, shows the menu."""
