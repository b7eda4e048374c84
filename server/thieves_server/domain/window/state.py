"""A window's facts, and the state that they add up to.

The log holds only what concerns the whole window. Each player's attempt is a record of its own, so that
a daily race with thousands of players costs each of them no more than a small one does.
"""

from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace

from ..causes import Cause
from ..deal import Deal, Revealed
from ..facts import Fact
from ..race.facts import Terms
from ..shapes import Stored


class Plan(Stored, frozen=True, kw_only=True):
    """What is fixed when a window opens. Dates are in Unix seconds."""

    id: str
    kind: Literal["challenge", "daily", "round"]
    title: str
    options: Terms
    date: int
    closes_at: int
    seats: int = 0  # 0 for any number
    opener: str = ""
    join: bytes = b""
    watch: bytes = b""
    event: str = ""
    day: str = ""
    rated: bool = False  # a duel, whose two players the server pairs


class Opened(Fact, frozen=True, tag="opened"):
    plan: Plan
    deal: Deal | None  # None until a winnable one is found


class Dealt(Fact, frozen=True, tag="dealt"):
    deal: Deal


class Changed(Fact, frozen=True, tag="changed"):
    """An attempt has changed, or the closing date has come. Followers and the scheduler look again."""


class Extended(Fact, frozen=True, tag="extended"):
    closes_at: int
    why: Literal["outage", "organiser"]


class Closed(Fact, frozen=True, tag="closed"):
    """No attempt begins after this. With a reason, those under way are called off too."""

    cancelled: Cause | str = ""


class Finished(Fact, frozen=True, tag="finished"):
    """Nobody can still play. Nothing more is written, so the log can be packed."""


WindowFact = Opened | Dealt | Changed | Extended | Closed | Finished


class Window(Struct, frozen=True):
    plan: Plan
    deal: Deal | None
    closes_at: int
    extended: Extended | None = None  # the latest extension
    closed: Closed | None = None
    finished: bool = False
    finished_at: int = 0  # on the store's clock, by which a player's history is ordered

    @property
    def id(self) -> str:
        return self.plan.id

    @property
    def phase(self) -> Literal["open", "closing", "over"]:
        return "over" if self.finished else "closing" if self.closed else "open"

    @property
    def called_off(self) -> Cause | str:
        return self.closed.cancelled if self.closed else ""

    @property
    def revealed(self) -> Revealed | None:
        return self.deal.reveal(anyone_may_play=not self.finished) if self.deal else None


def apply(window: Window | None, fact: WindowFact, at: int) -> Window:
    if isinstance(fact, Opened):
        return Window(fact.plan, fact.deal, fact.plan.closes_at)
    assert window
    match fact:
        case Dealt():
            return replace(window, deal=fact.deal)
        case Changed():
            return window
        case Extended():
            return replace(window, closes_at=fact.closes_at, extended=fact)
        case Closed():
            return replace(window, closed=fact)
        case Finished():
            return replace(window, finished=True, finished_at=at)
        case _:
            assert_never(fact)
