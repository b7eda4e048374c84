"""The kinds of log. Each entry of any log is (token, time on the store's clock, fact)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec.msgpack import Decoder, Encoder

from ..domain.event import changes as event
from ..domain.event.facts import EventFact
from ..domain.event.state import Event
from ..domain.facts import Fact
from ..domain.race import state as race
from ..domain.race.facts import RaceFact
from ..domain.window import state as window

S = TypeVar("S")
F = TypeVar("F", bound=Fact)

encode_entry = Encoder().encode


@dataclass(frozen=True)
class Kind(Generic[S, F]):
    noun: str
    decode: Callable[[bytes], tuple[bytes, int, F]]
    apply: Callable[[S | None, F, int], S]

    def log_name(self, id: str) -> str:
        return f"{self.noun}:{id}"


RACE: Kind[race.Race, RaceFact] = Kind("race", Decoder(tuple[bytes, int, RaceFact]).decode, race.apply)
EVENT: Kind[Event, EventFact] = Kind("event", Decoder(tuple[bytes, int, EventFact]).decode, event.apply)
WINDOW: Kind[window.Window, window.WindowFact] = Kind(
    "window", Decoder(tuple[bytes, int, window.WindowFact]).decode, window.apply
)
KINDS: dict[str, Kind[Any, Any]] = {kind.noun: kind for kind in (RACE, EVENT, WINDOW)}
