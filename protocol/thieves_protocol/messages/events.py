"""Holding, entering and following a tournament."""

from typing import Literal

from ..formats import DEFAULT_FORMAT
from ..formats import Format as Format
from .base import Part, Reply, Request
from .race import Options, Racer, Sentence

MOST_ENTRANTS = 512
MAX_EVENT_NAME = 60

EventPhase = Literal[
    "check-in",  # before the first round
    "playing",  # a round is under way
    "break",  # between rounds
    "over",  # the standings are final
]
Attendance = Literal[
    "expected",  # on the list, but not checked in
    "in",  # checked in; only these are paired
    "withdrawn",  # has left, and may come back
    "out",  # beaten in a knockout
]
Outcome = Literal[
    "win",  # of a duel
    "draw",  # of a duel
    "loss",  # of a duel
    "played",  # took part in an all-play round
    "bye",  # had no opponent
    "forfeit",  # gave up
    "absent",  # did not turn up, or was not checked in
    "late",  # had no table, not having entered or checked in yet
    "withdrawn",  # had no table, having withdrawn
    "out",  # had no table, having been knocked out
]
OrganiseAction = Literal[
    "start",  # starts `round`, unless it has started; 0 is the next, unless one is being played
    "pause",  # stops clocks and breaks, and hides boards
    "resume",  # ends a pause
    "check-in",  # has `name` paired from now on
    "withdraw",  # withdraws `name`
    "no-show",  # marks `name` absent at once
    "void",  # throws out `race`, which must be the latest deal, for the reason in `text`
    "correct",  # gives `name` the `result` in `round` (0 is the last to be over), for the reason in `text`
    "announce",  # shows `text` to everyone
    "finish",  # ends the event with the standings as they are
]


class OpenEvent(Request, tag="open_event"):
    """Makes an event with me as its organiser, and follows it."""

    name: str
    options: Options  # of each deal; `players` is the most who may enter
    format: Format = DEFAULT_FORMAT
    rounds: int = 0  # 0 leaves it to the format
    break_time: int | None = None  # milliseconds between rounds; left out, each waits for the organiser
    key: bytes = b""  # random; the same key again finds that event instead of making another
    window: int = 0  # milliseconds for which each round is open, with everyone on their own clock
    start: str = ""  # when it starts by itself: `19:30`, `tue 19:30` or `2031-04-25 19:30:00`
    zone: str = "UTC"  # of `start`, such as `Europe/Berlin`
    every: int = 0  # milliseconds between repeats; whole days keep the local time when the clocks change
    members: bool = False  # only the club's members may enter
    season: str = ""  # the season that it counts for; for the server's organisers
    rated: bool = False  # for the server's organisers; needs live duels on secret deals
    third_place: bool = False  # a knockout's beaten semi-finalists play beside the final
    rehearsal: bool = False  # a trial, which is listed and open only for its organisers and whom they invite
    follows = True


class FollowEvent(Request, tag="follow_event"):
    """Follows an event by its ID or any of its codes, without entering it.

    The ID is enough for entrants and organisers, for a public event, and for all but guests on a
    private server.
    """

    event: str = ""  # its ID
    code: bytes = b""  # 8 raw bytes, instead of the ID
    seat: bool = False  # take me to my seat in each round
    boards: bool = False  # show me each deal in which I have no seat
    follows = True


class Withdraw(Request, tag="withdraw"):
    """Takes me out of the pairings, and forfeits a game in play."""

    event: str  # its ID
    withdrawn: bool = True  # false puts me back


class Organise(Request, tag="organise"):
    """For organisers: one action, which is written in the event's log."""

    event: str  # its ID
    action: OrganiseAction
    name: str = ""  # an entrant's
    round: int = 0  # from 1
    race: str = ""  # a deal's ID
    result: str = ""  # `win`, `draw`, `loss` or a number of points
    text: str = ""  # an announcement or a reason
    repeatable = False


class AddEntrants(Request, tag="add_entrants"):
    """For organisers: lists all of these names or none. Answered by Passes."""

    event: str  # its ID
    names: list[str]  # one that is listed already stays as it is
    check_in: bool = False  # pair them whether they join or not


class AddBots(Request, tag="add_bots"):
    """For organisers: enters one bot, or several."""

    event: str  # its ID
    level: str  # from Games
    fill: int = 0  # enter as many as bring the number checked in up to this
    repeatable = False


class MoveSeat(Request, tag="move_seat"):
    """For organisers: asks for a code that hands an entrant's place to whoever first joins with it.

    Answered by Passes.
    """

    event: str  # its ID
    name: str  # the entrant's


class RotateInvites(Request, tag="rotate_invites"):
    """For organisers: replaces all of an event's invites, personal ones too.

    Entrants stay in. Of its organisers, the one who made the event and the one who asks remain.
    """

    event: str  # its ID

    repeatable = False


class ExtendWindow(Request, tag="extend_window"):
    """For organisers: keeps the round that is open now open for longer."""

    event: str  # its ID
    by: int  # milliseconds

    repeatable = False


class Pass(Part, frozen=True, kw_only=True):
    """One entrant's personal code."""

    name: str
    code: bytes  # 8 raw bytes, for Join
    like: str = ""  # an entrant outside the request, whose name could be taken for this one


class Passes(Reply, tag="passes"):
    """Personal codes."""

    passes: list[Pass]


class LogLine(Part, frozen=True, kw_only=True):
    """One thing that an organiser did."""

    number: int  # from 1
    date: int  # Unix seconds
    by: str  # the organiser's name
    text: str  # reads on from `by`
    points: dict[str, float] = {}  # by name, at that moment; only in an EventLog
    home: dict[str, int] = {}  # by name, in the deal that was in play; only in an EventLog


class EventView(Reply, tag="event"):
    """Sent on starting to follow an event, and when it changes."""

    event: str  # its ID
    name: str
    format: Format
    options: Options  # of each deal; `players` is the most who may enter
    phase: EventPhase
    round: int = 0  # the latest to have started, from 1
    rounds: int = 0  # as things stand; it can depend on who takes part
    race: str = ""  # the ID of the latest deal's race
    paused: bool = False
    break_time: int | None = None  # milliseconds between rounds; left out if each waits for the organiser
    next_at: int = 0  # an instant: when the next round or deal starts by itself; 0 if it does not
    window: int = 0  # as in OpenEvent; `race` is then a window's ID, and its WindowView is sent too
    starts_at: int = 0  # Unix seconds: when the first round starts by itself, or was to
    zone: str = ""  # these seven are as in OpenEvent
    every: int = 0
    members: bool = False
    season: str = ""
    rated: bool = False
    third_place: bool = False
    rehearsal: bool = False
    next_event: str = ""  # the ID of the next in its series, once this one has started or been called off
    notice: str = ""  # why its start was put off or called off, or its series has ended
    skipped: list[str] = []  # the later days that its series skips
    apart: list[tuple[int, int]] = []  # for organisers: the entrants who are kept apart
    may_enter: bool = False  # whether EnterEvent would check me in
    to_play: int = 0  # the most milliseconds needed after the deal or the break now under way
    until: int = 0  # an instant: when that deal or break ends at the latest; 0 if no clock is running
    note: str = ""  # why no round can start
    correction: str = ""  # for people: how organisers have changed the results of the latest round
    detail: str = ""  # for people: the format, and how far it has got
    headline: Sentence = Sentence()
    advice: Sentence | None = None  # for me; its `code` may be `check-in`, `come-back` or `next-event`
    round_title: str = ""  # for people: the latest round's, such as `Round 2` or `Final`
    revision: int = 0  # goes up whenever a Report would differ
    log: list[LogLine] = []  # its last five lines
    you: int | None = None  # my number as an entrant, which is sent even when it is 0
    attendance: Attendance | None = None  # mine
    playing: bool = False  # whether this connection is taken to my seats
    organiser: bool = False  # whether I am one
    tables: list[str] = []  # the titles that ShowTable takes, the standings first
    table: str = ""  # the one that this connection has named
    join: bytes = b""  # the code that enters: 8 raw bytes, for organisers only
    watch: bytes = b""  # the code that watches: 8 raw bytes, for organisers, entrants and followers
    organise: bytes = b""  # the code that makes an organiser: 8 raw bytes, for organisers only


class Standing(Part, frozen=True, kw_only=True):
    """One entrant's row in the standings."""

    entrant: int  # a number from 0, in order of entry
    name: str
    place: int = 0  # from 1; 0 for someone who has not been in any round and is not checked in
    points: float = 0  # a multiple of a half, sent as an integer or a float
    buchholz: float = 0  # the sum of the opponents' points, which breaks ties in a Swiss
    home: int = 0  # cards home in all
    attendance: Attendance = "in"
    bot: str = ""  # its level; empty for a person


class Standings(Reply, tag="standings"):
    """Sent on starting to follow an event, and when they change. Only rounds that are over count."""

    event: str  # its ID
    rows: list[Standing]  # best first
    rounds: int = 0  # how many are over
    final: bool = False  # the event is over
    revision: int = 0  # goes up when a round or the event ends, or a result is changed


class LiveScores(Reply, tag="live_scores"):
    """The deal in play, about once a second. Above 64 entrants, it is not sent to those seated."""

    race: str  # its ID
    players: list[Racer]  # by table, then best first


class GetReport(Request, tag="get_report"):
    """Asks for all of an event's results. Answered by Report."""

    event: str = ""  # its ID
    code: bytes = b""  # 8 raw bytes: any of its codes, instead of the ID


class Mark(Part, frozen=True, kw_only=True):
    """How one round went for one entrant."""

    outcome: Outcome
    points: float = 0
    home: int = 0  # cards home
    wins: int = 0  # games of a best of N
    place: int = 0  # in all-play
    corrected: bool = False  # an organiser changed it
    buchholz: float = 0  # what this round adds to the entrant's Buchholz score
    why: str = ""  # how that comes about, for people


class DealReport(Part, frozen=True, kw_only=True):
    """One deal of a round. All of the round's tables play it, as one race."""

    race: str  # its ID, for GetReplay
    game_number: int = 1  # in a best of N
    over: bool = False
    void: bool = False  # an organiser threw it out
    seed: bytes = b""  # 32 raw bytes, once a secret deal is over
    number: str = ""  # for a numbered deal


class RoundReport(Part, frozen=True, kw_only=True):
    """One round of an event."""

    # Entrants' numbers. One alone has a bye. In a knockout the order is the bracket's, and a table that
    # nobody has reached is empty.
    tables: list[tuple[int, ...]]
    deals: list[DealReport]
    marks: dict[int, Mark] = {}  # the keys are entrants' numbers, as integers; once the round is over
    third_place: bool = False  # whether the last table is the match for third place

    def opponents(self) -> dict[int, int]:
        duels = [table for table in self.tables if len(table) == 2]
        return {me: other for one, two in duels for me, other in ((one, two), (two, one))}


class Report(Reply, tag="report"):
    """Everything that the standings are worked out from."""

    view: EventView
    standings: Standings
    rounds: list[RoundReport]


class GetEventLog(Request, tag="get_event_log"):
    """Asks for up to 20 lines of an event's log. Answered by EventLog."""

    event: str = ""  # its ID
    code: bytes = b""  # 8 raw bytes: any of its codes, instead of the ID
    first: int = 1  # the number of the first line wanted


class EventLog(Reply, tag="event_log"):
    """A part of an event's log."""

    lines: list[LogLine]  # oldest first


class ListEvents(Request, tag="list_events"):
    """Asks for my events, and the unfinished ones that I may watch. Answered by Events."""

    skip: int = 0  # for older ones: how many of the club's past events to pass over, 50 for each page


class EventListing(Part, frozen=True, kw_only=True):
    """An event, in brief."""

    event: str  # its ID
    name: str
    format: Format
    phase: EventPhase
    date: int  # when it was made, in Unix seconds
    round: int = 0  # the latest to have started
    entrants: int = 0  # how many there are
    entered: bool = False  # whether I am one of them
    organiser: bool = False  # whether I am one of its organisers
    starts_at: int = 0  # these six are as in EventView
    every: int = 0
    members: bool = False
    season: str = ""
    notice: str = ""
    may_enter: bool = False
    checked_in: bool = False  # whether I am
    rehearsal: bool = False
    round_title: str = ""  # as in EventView


class Events(Reply, tag="events"):
    """A list of events."""

    # Those in play come first and past ones last; those with a start come soonest first.
    events: list[EventListing]
    more: bool = False  # whether the list was cut short
