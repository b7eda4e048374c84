"""Seasons, in each of which the points of several events add up."""

from .base import Part, Reply, Request
from .tables import Table


class ListSeasons(Request, tag="list_seasons"):
    """Answered by Seasons."""


class Seasons(Reply, tag="seasons"):
    """The server's seasons."""

    seasons: list[str]  # their names, the one with the newest event first


class GetSeason(Request, tag="get_season"):
    """Answered by Season."""

    season: str  # its name, in any case
    best: int = 0  # count only each player's best so many events; 0 counts all


class SeasonEvent(Part, frozen=True, kw_only=True):
    """One event of a season that has a finished round."""

    event: str  # its ID
    name: str
    date: int  # Unix seconds
    final: bool = False  # whether it is over


class SeasonRow(Part, frozen=True, kw_only=True):
    """One player's season."""

    name: str  # as it is now
    place: int  # those who are level on points share one
    points: float
    each: list[float | None]  # for each event; nil if they were not in it


class Season(Reply, tag="season"):
    """A season's table, worked out afresh from its events' standings. Bots are left out."""

    season: str
    events: list[SeasonEvent]  # oldest first
    rows: list[SeasonRow]  # best first
    best: int = 0
    table: Table | None = None  # the same, for people
