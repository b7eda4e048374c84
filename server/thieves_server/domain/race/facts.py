"""What can happen in a race. A race's log is a list of these."""

from typing import Literal

from msgspec import field

from ...rules.patience import Step
from ..causes import Cause
from ..deal import Deal
from ..facts import Fact
from ..shapes import Stored

_CHAT_LANE = -1
# No account's ID has this in it, so nobody can sign in as an ID that does.
UNCLAIMED_MARK = "-"

Wish = Literal["", "offered", "declined"]


class Terms(Stored, frozen=True, kw_only=True):
    """A race's options, checked and as they are stored. The wire's `Options` describes each field."""

    game: str = "forty-thieves"
    players: int = 2
    limit: int = 900_000
    countdown: int = 3_000
    deal: str = ""
    winnable: bool = False
    take_back: bool = False
    best_of: int = 1
    watch: Literal["live", "fair", "after"] | None = None
    waste: Literal["all", "top"] = "all"
    bots: tuple[str, ...] = ()
    public: bool = False
    prefer_winnable: bool = False


class Occupant(Stored, frozen=True):
    """Whoever has a seat."""

    player: str  # empty for a bot
    name: str
    bot: str = ""
    table: int = 0
    rating: int | None = None
    wins: int = 0  # these two add up the earlier games of a best of N
    earlier_home: int = 0
    person: str = ""  # whose seat it is, if an event has moved it to another `player`

    @property
    def owner(self) -> str:
        """Whose rating, totals and history the game goes to."""
        return self.person or self.player

    @property
    def has_account(self) -> bool:
        """False for a bot, and for a name on an event's list that nobody has claimed."""
        return bool(self.player) and UNCLAIMED_MARK not in self.player


class Ghost(Stored, frozen=True):
    """An earlier game on the same deal, to be raced against."""

    name: str
    reached: tuple[int, ...]  # for each card home, when it got there on that game's clock
    status: Literal["won", "done"] = "done"


class Stakes(Stored, frozen=True):
    """What an event's deal is played for."""

    duels: bool  # otherwise each player beaten is worth a point
    rounds_to_come: int | None = None  # given if the losers are out
    third_place: int | None = None  # the table that plays for it


class Setup(Stored, frozen=True, kw_only=True):
    """What is fixed when a race opens. `policy.py` says what follows from it."""

    id: str
    options: Terms
    date: int  # Unix seconds
    occupants: tuple[Occupant, ...] = field(name="entrants")
    join: bytes = b""
    watch: bytes = b""
    title: str = ""
    event: str = ""
    rated: bool = False
    game_number: int = 1
    # These count from the opening. With `starts_within`, the race starts then, even if some are not ready.
    # Without it, the race is called off after `expires_within`.
    starts_within: int | None = None
    expires_within: int = 0
    # These count on the race's clock, and 0 turns the rule off.
    idle_limit: int = 0
    absent_limit: int = 0
    window: str = ""  # set for one player's attempt at a window's deal
    attempt: str = ""  # whose attempt it is; unlike the occupant's `player`, this is set for a bot too
    ghosts: tuple[Ghost, ...] = ()
    retry: bool = False  # practice on the deal of a record
    rematch_of: str = ""  # the ID of the race before
    stakes: Stakes | None = None


class SeatFact(Fact, frozen=True):
    seat: int

    @property
    def lane(self) -> int:
        return self.seat + 1


class Opened(Fact, frozen=True, tag="opened"):
    setup: Setup
    deal: Deal | None  # None until a winnable one is found


class Dealt(Fact, frozen=True, tag="dealt"):
    deal: Deal


class Joined(Fact, frozen=True, tag="joined"):
    occupant: Occupant


class Left(Fact, frozen=True, tag="left"):
    seat: int


class Readied(Fact, frozen=True, tag="readied"):
    seat: int
    ready: bool


class SeatsClosed(Fact, frozen=True, tag="seats_closed"):
    pass


class CountedDown(Fact, frozen=True, tag="counted_down"):
    """The countdown starts without waiting any longer for those who are not ready."""


class Began(Fact, frozen=True, tag="began"):
    pass


class Arrived(SeatFact, frozen=True, tag="arrived"):
    """A connection takes the seat over. Whatever the old one still writes fails this lane's guard."""

    connection: bytes
    wakes = False


class Moved(SeatFact, frozen=True, tag="m"):
    step: Step
    wakes = False


class MovedAhead(Moved, frozen=True, tag="ma"):
    """A hurried bot's move, which counts as made this many milliseconds after it was stored."""

    ahead: int


class Finished(SeatFact, frozen=True, tag="finished"):
    """A last move: it wins, or leaves nothing to play or undo."""

    step: Step
    ahead: int = 0  # as in MovedAhead
    # A win ends a duel, so the rival's move in flight must not land after it.
    fences = True


class Ended(SeatFact, frozen=True, tag="ended"):
    status: Literal["done", "forfeit", "absent"]


class Reseated(Fact, frozen=True, tag="reseated"):
    """The seat, with its board, now belongs to another identity."""

    seat: int
    player: str
    person: str = ""  # as in Occupant


class Paused(Fact, frozen=True, tag="paused"):
    paused: bool


class Hurried(Fact, frozen=True, tag="hurried"):
    """Only bots still race, and nobody wants to wait for them."""


class TimeUp(Fact, frozen=True, tag="time_up"):
    pass


class Cancelled(Fact, frozen=True, tag="cancelled"):
    reason: Cause | str
    no_shows: tuple[str, ...] = ()


class Said(Fact, frozen=True, tag="said"):
    name: str
    text: str
    room: Literal["racers", "watchers"]
    spectator: bool = False  # said by someone with no seat
    wakes = False
    lane = _CHAT_LANE


class RematchWished(Fact, frozen=True, tag="rematch_wished"):
    """It is in the control lane, so that of two offers at once, the second sees the first and accepts it."""

    seat: int
    wish: Wish
    wakes = False


class RematchAsked(SeatFact, frozen=True, tag="rematch_asked"):
    """The player has taken a seat in the rematch."""

    race: str
    wakes = False


class RematchLapsed(Fact, frozen=True, tag="rematch_lapsed"):
    """The rematch was called off, so another may be opened."""

    wakes = False


class ParFound(Fact, frozen=True, tag="par_found"):
    par: dict[str, int]  # empty if it could not be found in time

    # In the control lane it would fail the moves that are on their way.
    lane = _CHAT_LANE


class Settled(Fact, frozen=True, tag="settled"):
    """Everything that follows from the result is stored."""

    ratings: dict[int, tuple[int, int]]  # seat: the new rating, and its change
    next_game: str = ""


class Archived(Fact, frozen=True, tag="archived"):
    """Nothing more is written, so the log can be packed."""


RaceFact = (
    Opened
    | Dealt
    | Joined
    | Left
    | Readied
    | SeatsClosed
    | CountedDown
    | Began
    | Arrived
    | Moved
    | MovedAhead
    | Finished
    | Ended
    | Reseated
    | Paused
    | Hurried
    | TimeUp
    | Cancelled
    | Said
    | RematchWished
    | RematchAsked
    | RematchLapsed
    | ParFound
    | Settled
    | Archived
)


def ahead_of_clock(move: Moved | Finished) -> int:
    return move.ahead if isinstance(move, (MovedAhead, Finished)) else 0
