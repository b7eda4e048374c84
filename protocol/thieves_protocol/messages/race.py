"""Opening, playing and watching a race."""

from typing import Literal

from ..times import MINUTE, SECOND
from .base import Part, Reply, Request

Phase = Literal["waiting", "countdown", "racing", "paused", "over", "cancelled"]
Status = Literal["waiting", "ready", "racing", "won", "done", "forfeit", "absent"]
WatchMode = Literal["live", "fair", "after"]


class Options(Part, frozen=True, kw_only=True):
    game: str = "forty-thieves"
    players: int = 2  # bots included; 1 is practice, which has no limit and no countdown
    limit: int = 15 * MINUTE
    countdown: int = 3 * SECOND
    deal: str = ""  # a deal number; empty for a secret deal
    winnable: bool = False
    take_back: bool = False
    best_of: int = 1
    watch: WatchMode | None = None  # None: `live` among friends, `fair` in rated races and events
    waste: Literal["all", "top"] = "all"
    bots: tuple[str, ...] = ()  # a level for each
    public: bool = False  # listed for anyone on the server to watch


class GameInfo(Part, frozen=True, kw_only=True):
    name: str
    title: str
    columns: int
    depth: int
    passes: int
    runs: bool  # whether a run moves as one
    rules: tuple[str, ...]  # sentences for a help screen
    solver: bool = False  # whether it has winnable deals, bots, hints and reviews


class OpenRace(Request, tag="open_race"):
    """Opens a race and seats me. Sent again with the same random `key`, it resumes that race."""

    options: Options = Options()
    key: bytes = b""
    follows = True


class Join(Request, tag="join"):
    """Takes a seat in the race or event that the code opens, or resumes mine."""

    code: bytes
    follows = True


class Resume(Request, tag="resume"):
    """Returns to my seat, replacing any other connection that holds it."""

    race: str
    follows = True


class Watch(Request, tag="watch"):
    """Watches a race or an event by its watch code, or a public race by its ID."""

    code: bytes = b""
    race: str = ""
    follows = True


class Focus(Request, tag="focus"):
    """Narrows the boards that I am sent as a watcher to these seats. Empty means all."""

    seats: list[int] = []


class Leave(Request, tag="leave"):
    """Stops following my race, or leaves the queue. Gives up a seat only in a waiting room."""


class Ready(Request, tag="ready"):
    ready: bool = True


class Start(Request, tag="start"):
    """The opener gives up on the empty seats: the race starts once those present are ready."""


class Cancel(Request, tag="cancel"):
    """The opener calls the race off."""


class Play(Request, tag="play"):
    """Answered by my Board, once the move is stored.

    `move` is a move, a pile alone for its best move, `undo`, `redo`, `elsewhere` (the card just
    played goes to its next place) or `auto` (safe cards go home). `step` is the step of the board
    that it is meant for: the last one seen, plus one for each Play still unanswered. A Play for any
    other step is refused as `stale`, so keys typed ahead of a refusal are dropped, and a Play that
    is sent twice is played once.
    """

    move: str
    step: int = 0
    auto: bool = False  # follow the move with safe cards


class Done(Request, tag="done"):
    """Ends my game and keeps my score."""


class Forfeit(Request, tag="forfeit"):
    """Ends my game and ranks me last."""


class Hurry(Request, tag="hurry"):
    """Once every person has ended: the bots play at once what they had time left for."""


class Rematch(Request, tag="rematch"):
    """Seats me, ready, in this race's rematch."""


class Say(Request, tag="say"):
    text: str
    repeatable = False


class Hint(Request, tag="hint"):
    """Practice only. Answered by Advice."""


class Advice(Reply, tag="advice"):
    move: str  # empty when there is nothing to suggest
    step: int


class RaceView(Reply, tag="race"):
    """Sent on arriving at a race and when any of this changes. A new `race` means that I have moved on."""

    race: str
    game: GameInfo
    options: Options
    phase: Phase
    you: int | None = None  # my seat; None for a spectator
    opener: bool = False  # whether I may Start and Cancel
    title: str = ""
    event: str = ""
    rated: bool = False
    join: bytes = b""  # codes, for those seated
    watch: bytes = b""
    commitment: bytes = b""  # of a secret deal, from the countdown on
    grade: str = ""  # easy, medium or hard, for a deal proven winnable
    game_number: int = 1  # in a best of N
    starts_at: int = 0  # on the server's clock; moved later by each pause
    ends_at: int = 0  # 0 in practice
    elapsed: int = 0  # what the race's clock shows while it stands still: paused or over
    note: str = ""  # why the race waits, or why it was cancelled


class Racer(Part, frozen=True, kw_only=True):
    seat: int
    name: str
    status: Status
    home: int = 0
    place: int = 0  # at this racer's table, as things stand
    stock: int | None = None  # withheld from rivals in a rated race
    table: int = 0
    away: bool = False
    bot: str = ""  # its level
    rating: int | None = None
    wins: int = 0  # earlier games of a best of N
    rematch: bool = False  # has asked for one


class Progress(Reply, tag="progress"):
    """Scores, best first. At a table of more than 16, a racer gets the leaders and their own neighbours."""

    players: list[Racer]
    seats: int  # how many there are, of which `players` may be a part
    watchers: int = 0


class Board(Reply, tag="board"):
    """A whole board. Piles are bytes, bottom first; see `cards`."""

    seat: int
    step: int  # goes up by one with each accepted Play, undo included
    moves: int  # moves that stand; undo lowers it
    columns: tuple[bytes, ...]
    waste: bytes  # with `waste="top"`, every card but the last is face down
    stock: int
    foundations: bytes  # eight heights: two for each suit, in the order of SUITS
    pass_number: int = 1
    last: str = ""  # the move that led here, or `undo` or `auto`
    card: int | None = None  # the card that `last` drew or moved (the lowest in the pile, of a run)
    auto: int = 0  # cards that went home by themselves after it
    # For the player only. Every move on offer, a pile's best first; `shortcuts` are among them.
    offers: list[str] = []
    shortcuts: list[str] = []
    undo: int = 0
    redo: int = 0
    stuck: bool = False  # no progress is possible
    # For watchers only.
    player: str = ""
    held: str = ""  # why and where this board is held back; with no columns, none of it may be shown yet

    @property
    def home(self) -> int:
        return sum(self.foundations)

    @property
    def legal(self) -> list[str]:
        """The legal moves in string order, without shortcuts."""
        return sorted(set(self.offers).difference(self.shortcuts))


class Chart(Reply, tag="chart"):
    """Sent on starting to watch: for each seat, when each card now home got there, on the race's clock."""

    seats: dict[int, tuple[int, ...]]


class Chat(Reply, tag="chat"):
    number: int  # unique in the race; a line is sent again after a reconnect
    name: str
    text: str
    room: Literal["racers", "watchers"]


class Place(Part, frozen=True, kw_only=True):
    name: str
    place: int
    home: int
    status: Status
    seat: int = 0
    table: int = 0
    time: int = 0  # when the last card went home, on the race's clock
    bot: str = ""
    wins: int = 0  # in a best of N, this game included
    rating: int | None = None  # after this race
    rating_change: int = 0


class Result(Reply, tag="result"):
    """Sent when my table ends. In an event it comes again, with the seed, when the last table has."""

    race: str
    places: list[Place]
    seed: bytes = b""
    number: str = ""
    secret: bool = False  # others still play this deal
    more: bool = False  # another game of the best of N follows, and I will be taken to it
    match_winner: str = ""  # of a best of N that is over and not level
