"""The formats of event, one to a file. To add one, subclass FormatRules or Duels and list it here."""

from ..state import Event
from .all_play import AllPlay
from .base import FormatRules
from .knockout import Knockout
from .round_robin import RoundRobin
from .swiss import Swiss

FORMATS: dict[str, FormatRules] = {
    "all-play": AllPlay(),
    "swiss": Swiss(),
    "round-robin": RoundRobin(),
    "knockout": Knockout(),
}


def format_of(event: Event) -> FormatRules:
    return FORMATS[event.plan.format]
