"""These have moved to `events` and `seasons`."""

from .events import ChangeEntrant, ChangeSeries, EditEvent, EnterEvent, EventChat, PairByHand
from .seasons import GetSeason, ListSeasons, Season, Seasons

__all__ = [
    "ChangeEntrant",
    "ChangeSeries",
    "EditEvent",
    "EnterEvent",
    "EventChat",
    "GetSeason",
    "ListSeasons",
    "PairByHand",
    "Season",
    "Seasons",
]
