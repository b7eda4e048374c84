"""A club's evenings: events that start by themselves and repeat, changes to them, chat, and seasons."""

from typing import Literal

from ..formats import Format
from .base import Part, Reply, Request
from .race import Options
from .tables import Table

EntrantChange = Literal[
    "rename",  # in this event only
    "remove",
    "keep-apart",  # from `other`: in a Swiss, or in a knockout's first round
    "let-meet",  # undoes that
]


class EnterEvent(Request, tag="enter_event"):
    """Enters an event, checks me in and follows it, with no invite: see `EventListing.may_enter`."""

    event: str  # its ID
    me: bool | None = None  # as in Join

    follows = True


class EditEvent(Request, tag="edit_event"):
    """For organisers: changes the settings that are given, as OpenEvent describes them, or none of them.

    The format, the game and `rated` are fixed once the first round is paired. The other options, and
    `window`, can change between rounds. More `rounds` reopen an event that has played its last.
    """

    event: str  # its ID
    name: str | None = None
    options: Options | None = None  # all of them
    format: Format | None = None
    rounds: int | None = None
    break_time: int | None = None  # below 0, each round waits for the organiser
    window: int | None = None
    start: str | None = None  # moves this event and its repeats; empty to wait for the organiser instead
    zone: str | None = None
    every: int | None = None
    members: bool | None = None
    season: str | None = None  # empty for none
    rated: bool | None = None
    third_place: bool | None = None
    rehearsal: bool | None = None


class ChangeSeries(Request, tag="change_series"):
    """For organisers: skips one date of a repeating event, or ends the series. Any of its IDs will do."""

    event: str  # its ID
    action: Literal["skip", "end"]  # ending it also calls off the one that has yet to start
    day: str = ""  # to skip, such as `2031-04-25`, in the event's zone; empty for the next

    repeatable = False


class ChangeEntrant(Request, tag="change_entrant"):
    """For organisers: acts on an entrant. One who has had a table is withdrawn, not removed."""

    event: str  # its ID
    action: EntrantChange
    name: str
    other: str = ""  # the new name, or the other entrant's

    repeatable = False


class PairByHand(Request, tag="pair_by_hand"):
    """For organisers: starts the next round with these tables. The format pairs everyone else."""

    event: str  # its ID
    tables: list[list[str]]  # two names for each, or one for a bye
    round: int = 0  # as in Organise

    repeatable = False


class EventChat(Reply, tag="event_chat"):
    """A line of an event's chat, which is open at check-in and between rounds. Say sends one."""

    event: str  # its ID
    number: int  # unique in the event; a line is sent again after a reconnect
    name: str
    text: str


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
