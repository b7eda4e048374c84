"""What can happen in a race. A race's log is a list of these."""

from typing import Literal

from msgspec import Struct

from thieves_protocol.messages.race import Options

from ...rules.patience import Step
from ..facts import Fact

_CHAT_LANE = -1


class Entrant(Struct, frozen=True, omit_defaults=True):
    player: str  # empty for a bot
    name: str
    bot: str = ""
    table: int = 0
    rating: int | None = None
    wins: int = 0  # these two add up the earlier games of a best of N
    earlier_home: int = 0


class Deal(Struct, frozen=True, omit_defaults=True):
    seed: bytes = b""
    number: str = ""
    grade: str = ""
    solution: str = ""  # a winning line, with spaces between its moves
    shuffle: int = 1

    def __repr__(self) -> str:
        # So that no log line or traceback can carry a live seed.
        return "Deal(...)"


class Setup(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """What is fixed when a race opens. `options` are checked, and `options.watch` is set."""

    id: str
    options: Options
    date: int  # Unix seconds
    entrants: tuple[Entrant, ...]
    join: bytes = b""
    watch: bytes = b""
    title: str = ""
    event: str = ""
    rated: bool = False
    game_number: int = 1
    # Counted from the opening: when it starts though not all are ready, or else when it is called off.
    starts_within: int | None = None
    expires_within: int = 0
    # Counted on the race's clock; 0 for no such rule.
    idle_limit: int = 0
    absent_limit: int = 0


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
    entrant: Entrant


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

    @property
    def may_change_score(self) -> bool:
        """False if cards only went onto columns, which changes neither the count at home nor the stock."""
        return self.step.undo or "f" in self.step.singles or ">" not in self.step.singles


class Finished(SeatFact, frozen=True, tag="finished"):
    """A last move: it wins, or leaves nothing to play or undo."""

    step: Step

    @property
    def fences(self) -> bool:
        # A win ends a duel, so the rival's move in flight must not land after it.
        return True


class Ended(SeatFact, frozen=True, tag="ended"):
    status: Literal["done", "forfeit", "absent"]


class Reseated(Fact, frozen=True, tag="reseated"):
    """The seat, with its board, now belongs to another identity."""

    seat: int
    player: str


class Paused(Fact, frozen=True, tag="paused"):
    paused: bool


class Hurried(Fact, frozen=True, tag="hurried"):
    """Only bots still race, and nobody wants to wait for them."""


class TimeUp(Fact, frozen=True, tag="time_up"):
    pass


class Cancelled(Fact, frozen=True, tag="cancelled"):
    reason: str
    no_shows: tuple[str, ...] = ()


class Said(Fact, frozen=True, tag="said"):
    name: str
    text: str
    room: Literal["racers", "watchers"]
    wakes = False

    @property
    def lane(self) -> int:
        return _CHAT_LANE


class RematchAsked(SeatFact, frozen=True, tag="rematch_asked"):
    race: str
    wakes = False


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
    | Finished
    | Ended
    | Reseated
    | Paused
    | Hurried
    | TimeUp
    | Cancelled
    | Said
    | RematchAsked
    | Settled
    | Archived
)
