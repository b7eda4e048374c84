"""`thieves` itself, to which each module here adds its commands."""

import asyncio
import dataclasses
from typing import Any

import click

from thieves_protocol.errors import Refusal

from .options import COMMON_OPTIONS, CommonOptions
from .run import ADVICE


class _Command(click.Command):
    """It takes the common options after its own, and is given them as `common`. It may be a coroutine."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self.params += COMMON_OPTIONS

    def invoke(self, ctx: click.Context) -> None:
        names = ctx.params.keys() & {field.name for field in dataclasses.fields(CommonOptions)}
        ctx.params["common"] = CommonOptions(**{name: ctx.params.pop(name) for name in names})
        try:
            if asyncio.iscoroutine(work := super().invoke(ctx)):
                asyncio.run(work)
        except Refusal as refusal:
            refusal.reason += ADVICE.get(refusal.fields.get("remedy", refusal.code), "")
            raise


class _Group(click.Group):
    command_class = _Command


class _MenuByDefault(_Group):
    group_class = _Group

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        bare = not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version"))
        return super().parse_args(ctx, ["menu", *args] if bare else args)


@click.group(cls=_MenuByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="thieves")
def thieves() -> None:
    """Head-to-head Forty Thieves solitaire. With no command, shows the menu."""
