"""Events: holding, entering and following a tournament. docs/protocol-events.md tells the order."""

from typing import Literal

from .base import Part, Reply, Request
from .race import Options, Racer

MOST_ENTRANTS = 512
MAX_EVENT_NAME = 60

Format = Literal["all-play", "swiss", "round-robin", "knockout"]
EventPhase = Literal["check-in", "playing", "break", "over"]
# `expected` is on the list but not checked in. Only those who are `in` are paired.
Attendance = Literal["expected", "in", "withdrawn", "out"]
# How a round went for one entrant. `played` is all-play's; the last three had no table.
Outcome = Literal["win", "draw", "loss", "played", "bye", "forfeit", "absent", "late", "withdrawn", "out"]
Action = Literal[
    "start", "pause", "resume", "check-in", "withdraw", "no-show", "void", "correct", "announce", "finish"
]


class OpenEvent(Request, tag="open_event"):
    """Makes an event with me as its organiser, and follows it. The same random `key` finds it again."""

    name: str
    options: Options  # of each deal; `players` is the most who may enter
    format: Format = "all-play"
    rounds: int = 0  # 0 leaves it to the format
    break_time: int | None = None  # None: each round waits for the organiser
    key: bytes = b""
    follows = True


class FollowEvent(Request, tag="follow_event"):
    """Follows an event by its ID or any of its codes, without entering it."""

    event: str = ""
    code: bytes = b""
    seat: bool = False  # take me to my seat in each round
    boards: bool = False  # show me each deal in which I have no seat
    follows = True


class Withdraw(Request, tag="withdraw"):
    """Takes me out of the pairings, and forfeits a game in play; or, with false, puts me back."""

    event: str
    withdrawn: bool = True


class Organise(Request, tag="organise"):
    """One action of an organiser's. Each is written in the event's log."""

    event: str
    action: Action
    name: str = ""  # the entrant to check in, withdraw, mark as a no-show or correct
    round: int = 0  # to start or correct; a round that has started is not started again
    race: str = ""  # the deal to void
    result: str = ""  # a correction: `win`, `draw`, `loss` or a number of points
    text: str = ""  # the announcement, or the reason for voiding or correcting
    repeatable = False


class AddEntrants(Request, tag="add_entrants"):
    """Lists all of these names or none; one that is listed already stays as it is. Answered by Passes."""

    event: str
    names: list[str]
    check_in: bool = False


class AddBots(Request, tag="add_bots"):
    """Enters one bot, or as many as bring the number checked in up to `fill`."""

    event: str
    level: str
    fill: int = 0
    repeatable = False


class MoveSeat(Request, tag="move_seat"):
    """Answered by Passes, with a code that hands the entrant's place to whoever first joins with it."""

    event: str
    name: str


class Pass(Part, frozen=True, kw_only=True):
    name: str
    code: bytes


class Passes(Reply, tag="passes"):
    passes: list[Pass]


class LogLine(Part, frozen=True, kw_only=True):
    number: int  # from 1
    date: int  # Unix seconds
    by: str
    text: str  # reads on from `by`
    # The scores at that moment, by name. Only in an EventLog.
    points: dict[str, float] = {}
    home: dict[str, int] = {}  # in the deal that was in play


class EventView(Reply, tag="event"):
    """Sent on starting to follow an event, and when it changes."""

    event: str
    name: str
    format: Format
    options: Options
    phase: EventPhase
    round: int = 0  # the latest to have started
    rounds: int = 0  # as things stand; it can depend on who takes part
    race: str = ""  # the latest deal
    paused: bool = False
    break_time: int | None = None
    next_at: int = 0  # when the next round or deal starts by itself, on the server's clock
    to_play: int = 0  # the most time that is needed after the deal or the break now under way
    until: int = 0  # when that deal or break ends at the latest; 0 if no clock is running
    note: str = ""  # why no round can start
    revision: int = 0  # goes up whenever a Report would differ
    log: list[LogLine] = []  # its last few lines
    you: int | None = None  # my number as an entrant
    attendance: Attendance | None = None  # mine
    playing: bool = False  # whether this connection is taken to my seats
    organiser: bool = False
    join: bytes = b""  # codes: organisers get all three, and entrants and followers `watch`
    watch: bytes = b""
    organise: bytes = b""


class Standing(Part, frozen=True, kw_only=True):
    entrant: int
    name: str
    place: int = 0  # 0 for someone who has not been in any round and is not checked in
    points: float = 0
    buchholz: float = 0
    home: int = 0
    attendance: Attendance = "in"
    bot: str = ""


class Standings(Reply, tag="standings"):
    """Best first. Only rounds that are over count."""

    event: str
    rows: list[Standing]
    rounds: int = 0  # that are over
    final: bool = False
    revision: int = 0  # goes up when a round or the event ends, or a result is changed


class LiveScores(Reply, tag="live_scores"):
    """The deal in play, about once a second, by table and then best first. It holds no card."""

    race: str
    players: list[Racer]


class GetReport(Request, tag="get_report"):
    """By an event's ID or any of its codes. Answered by Report."""

    event: str = ""
    code: bytes = b""


class Mark(Part, frozen=True, kw_only=True):
    outcome: Outcome
    points: float = 0
    home: int = 0
    wins: int = 0  # games of a best of N
    place: int = 0  # in all-play
    corrected: bool = False
    buchholz: float = 0  # what this round adds to the entrant's
    why: str = ""  # and how that comes about


class DealReport(Part, frozen=True, kw_only=True):
    race: str
    game_number: int = 1
    over: bool = False
    void: bool = False
    seed: bytes = b""  # once it is over
    number: str = ""


class RoundReport(Part, frozen=True, kw_only=True):
    # Entrants' numbers. One alone has a bye. In a knockout the order is the bracket's, and a table
    # that nobody has reached is empty.
    tables: list[tuple[int, ...]]
    deals: list[DealReport]
    marks: dict[int, Mark] = {}  # for every entrant, once the round is over


class Report(Reply, tag="report"):
    """Everything that the standings are worked out from."""

    view: EventView
    standings: Standings
    rounds: list[RoundReport]


class GetEventLog(Request, tag="get_event_log"):
    """Answered by EventLog, with up to 20 lines from number `first` on."""

    event: str = ""
    code: bytes = b""
    first: int = 1


class EventLog(Reply, tag="event_log"):
    lines: list[LogLine]


class ListEvents(Request, tag="list_events"):
    """Mine, and the unfinished ones that I may watch. Answered by Events."""


class EventListing(Part, frozen=True, kw_only=True):
    event: str
    name: str
    format: Format
    phase: EventPhase
    date: int  # Unix seconds
    round: int = 0
    entrants: int = 0
    entered: bool = False
    organiser: bool = False


class Events(Reply, tag="events"):
    events: list[EventListing]  # unfinished ones first, then newest first
