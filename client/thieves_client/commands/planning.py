"""An event's settings as options, for `thieves event new` and `thieves event edit`."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import click
from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.events import OpenEvent

from ..model.event_settings import Setting, my_zone
from .options import Command


def setting_options(settings: Sequence[Setting]) -> Callable[[Command], Command]:
    """Passes those that are given to the command as `changes`, by field."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**given: Any) -> None:
            typed = [(it, value) for it in settings if (value := given.pop(f"new_{it.field}")) is not None]
            command(changes={it.field: _read(it, value) for it, value in typed}, **given)

        for it in reversed(settings):
            flag = f"--{it.flag}" if it.kind else f"--{it.flag}/--no-{it.flag}"
            click.option(flag, f"new_{it.field}", default=None, metavar=it.kind, help=f"{it.about}.")(gather)
        return gather

    return decorate


def for_a_club(request: OpenEvent, changes: dict[str, Any]) -> OpenEvent:
    """Raises BadInput."""
    zone = {"zone": my_zone()} if changes.get("start") and "zone" not in changes else {}
    return replace(request, **changes, **zone)


def _read(setting: Setting, value: str | bool) -> object:
    try:
        return value if isinstance(value, bool) else setting.read(value.strip())
    except BadInput as error:
        raise click.BadParameter(str(error), param_hint=f"'--{setting.flag}'") from None
