"""The `thieves` command."""

from thieves_protocol.commands import run_command

from .commands import (  # noqa: F401 (importing a module adds its commands)
    calendar,
    club,
    devices,
    event_invites,
    event_results,
    menu,
    organising,
    planning,
    profiles,
    racing,
    replay,
    seasons,
    solo,
    windows,
)
from .commands.group import thieves


def main() -> None:
    run_command(thieves, "thieves")
