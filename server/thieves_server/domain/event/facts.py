"""What can happen in an event. An event's log is a list of these.

Entrants are named by number: their position in the order of entry, from 0. Points are stored in halves.
"""

from typing import Literal

from msgspec import Struct

from thieves_protocol.messages.events import Format, Outcome
from thieves_protocol.messages.race import Status

from ..causes import Cause
from ..facts import Fact
from ..race.facts import Terms
from ..shapes import Stored

_CHAT_LANE, _CODES_LANE = -1, -2


class Timetable(Stored, frozen=True, kw_only=True):
    """When an event starts by itself, and how it repeats. Dates are in Unix seconds."""

    first: str  # the local time, in ISO form, from which the repeats are counted
    zone: str
    starts_at: int  # this event's own start, before any putting off
    every: int = 0  # milliseconds
    skipped: tuple[str, ...] = ()  # local days
    series: str = ""  # the ID of the series' first event
    unattended: int = 0  # how many were offered in vain since the latest to which anyone came
    # A calendar knows each date by its number, and replaces its copy when the count of changes rises.
    number: int = 0  # how many dates of the series came before, held or not
    changes: int = 0  # to the series' earlier events


class Plan(Stored, frozen=True, kw_only=True):
    """An event's settings. `options.players` is the most who may enter."""

    id: str
    name: str
    format: Format
    options: Terms
    date: int  # Unix seconds
    organiser: str
    join: bytes
    watch: bytes
    organise: bytes
    rounds: int = 0
    break_time: int | None = None
    absent_limit: int = 0
    idle_limit: int = 0
    window: int = 0  # for how long each deal is open, if everyone plays on their own clock
    timetable: Timetable | None = None
    members: bool = False
    season: str = ""
    rated: bool = False
    third_place: bool = False
    rehearsal: bool = False

    @property
    def starts_at(self) -> int:
        return self.timetable.starts_at if self.timetable else 0

    @property
    def every(self) -> int:
        return self.timetable.every if self.timetable else 0


class Entry(Stored, frozen=True):
    name: str
    player: str = ""  # empty for a bot, and for a listed name that nobody has claimed
    bot: str = ""
    rating: int | None = None  # of someone who entered by themselves
    code: bytes = b""  # a personal invite


class Table(Struct, frozen=True, array_like=True):
    players: tuple[int, ...]
    missing: tuple[int, ...] = ()  # were due here, but had withdrawn


class Score(Struct, frozen=True, array_like=True):
    """One seat's result in one deal."""

    entrant: int
    status: Status
    place: int
    home: int


class RoundResult(Struct, frozen=True, array_like=True):
    """One entrant's result in one round."""

    entrant: int
    outcome: Outcome
    halves: int = 0
    home: int = 0
    wins: int = 0
    place: int = 0
    corrected: bool = False


class Actor(Struct, frozen=True, array_like=True):
    """Who did something and when, and each entrant's cards home in the deal then in play."""

    name: str
    date: int  # Unix seconds
    home: dict[int, int] = {}


class LoggedAction(Fact, frozen=True):
    """If it has an actor, it is a line in the audit log that players see."""

    by: Actor | None


class Created(Fact, frozen=True, tag="created"):
    plan: Plan
    notes_codes: bool = False  # before format 3, every follower was sent the shared watch code, unnoted


class OrganiserAdded(LoggedAction, frozen=True, tag="organiser_added"):
    player: str


class Entered(LoggedAction, frozen=True, tag="entered"):
    entries: tuple[Entry, ...]
    checked_in: bool


class Claimed(LoggedAction, frozen=True, tag="claimed"):
    """A listed name, or a seat that is being moved, now belongs to this identity."""

    entrant: int
    player: str


class Connected(Fact, frozen=True, tag="came"):
    """This connection is now the one that is taken to the entrant's seats. An older one is dismissed."""

    entrant: int
    connection: bytes
    wakes = False

    @property
    def lane(self) -> int:
        return self.entrant + 1


class CheckedIn(LoggedAction, frozen=True, tag="checked_in"):
    entrant: int


class Withdrew(LoggedAction, frozen=True, tag="withdrew"):
    entrant: int
    why: Literal["own wish", "organiser", "no-show", "ban"]


class SeatOffered(LoggedAction, frozen=True, tag="seat_offered"):
    entrant: int
    code: bytes
    person: str = ""  # whose seat it is from now on, if that changes


class Paired(LoggedAction, frozen=True, tag="paired"):
    tables: tuple[Table, ...]
    by_hand: bool = False


class Stuck(Fact, frozen=True, tag="stuck"):
    """The break is over, but no round can start."""

    reason: Cause | str


class Dealt(Fact, frozen=True, tag="dealt"):
    race: str
    seats: tuple[tuple[int, int], ...]  # each seat's table and entrant
    game_number: int
    date: int
    number: str = ""


class Scored(Fact, frozen=True, tag="scored"):
    """The latest deal's race has closed. One that was called off has no scores."""

    scores: tuple[Score, ...]
    seed: bytes = b""


class RoundClosed(Fact, frozen=True, tag="round_closed"):
    results: tuple[RoundResult, ...]
    last: bool


class Paused(LoggedAction, frozen=True, tag="paused"):
    paused: bool


class Voided(LoggedAction, frozen=True, tag="voided"):
    """The latest deal does not count. Its round is open again, if it had closed."""

    reason: Cause | str  # an organiser's is in their own words

    @property
    def cause(self) -> Cause:
        """For the race or the window that is called off."""
        return Cause("voided", {"reason": self.reason}) if isinstance(self.reason, str) else self.reason


class Corrected(LoggedAction, frozen=True, tag="corrected"):
    round: int
    results: tuple[RoundResult, ...]
    reason: str


class Announced(LoggedAction, frozen=True, tag="announced"):
    text: str


class Finished(LoggedAction, frozen=True, tag="finished"):
    pass


class InvitesReplaced(LoggedAction, frozen=True, tag="invites_replaced"):
    """The event's codes from now on, and who remains an organiser."""

    join: bytes
    watch: bytes
    organise: bytes
    personal: dict[int, bytes]  # by entrant, for those whose own invite changes
    organisers: tuple[str, ...]
    own_watch: dict[str, bytes] = {}  # by player, for those whose own watch code changes
    leavers: tuple[str, ...] = ()  # if it is for a ban: those whose codes these replace


class CodesNoted(Fact, frozen=True, tag="codes_noted"):
    """The player has come with `code`, or is given `watch` as their own. Either may be empty."""

    player: str
    code: bytes
    watch: bytes
    wakes = False
    lane = _CODES_LANE


class WindowExtended(LoggedAction, frozen=True, tag="window_extended"):
    closes_at: int  # Unix seconds
    by_time: int


class Edited(LoggedAction, frozen=True, tag="edited"):
    plan: Plan
    what: Cause | str  # if it is empty, `changed` says
    finished: bool  # a change in the number of rounds can finish an event, or reopen it
    changed: tuple[str, ...] = ()  # names of fields of the plan, or of its options


class Renamed(LoggedAction, frozen=True, tag="renamed"):
    entrant: int
    old: str
    name: str


class Removed(LoggedAction, frozen=True, tag="removed"):
    """An entrant who has never had a table is taken off the list. Their number is not used again."""

    entrant: int


class KeptApart(LoggedAction, frozen=True, tag="kept_apart"):
    entrants: tuple[int, int]
    apart: bool


class PutOff(LoggedAction, frozen=True, tag="put_off"):
    starts_at: int
    notice: Cause | str


class CalledOff(LoggedAction, frozen=True, tag="called_off"):
    """The event is finished without having started."""

    notice: Cause | str
    too_few: bool = False  # it was offered, rather than skipped or missed


class Repeated(Fact, frozen=True, tag="repeated"):
    """The next event of the series has been made."""

    event: str


class SeriesEnded(LoggedAction, frozen=True, tag="series_ended"):
    notice: Cause | str


class Said(Fact, frozen=True, tag="said"):
    name: str
    text: str

    wakes = False
    lane = _CHAT_LANE


class Woken(Fact, frozen=True, tag="woken"):
    """It changes nothing, and only makes the log due."""


class Archived(Fact, frozen=True, tag="archived"):
    """Nothing more is written, so the log can be packed."""


EventFact = (
    Created
    | OrganiserAdded
    | Entered
    | Claimed
    | Connected
    | CheckedIn
    | Withdrew
    | SeatOffered
    | Paired
    | Stuck
    | Dealt
    | Scored
    | RoundClosed
    | Paused
    | Voided
    | Corrected
    | Announced
    | Finished
    | InvitesReplaced
    | CodesNoted
    | WindowExtended
    | Edited
    | Renamed
    | Removed
    | KeptApart
    | PutOff
    | CalledOff
    | Repeated
    | SeriesEnded
    | Said
    | Woken
    | Archived
)
