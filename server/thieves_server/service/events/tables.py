"""The tables that an event's followers have named. Each is built and encoded once for all of them."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from thieves_protocol import codec
from thieves_protocol.messages.events import Standings
from thieves_protocol.messages.race import Racer
from thieves_protocol.messages.tables import WALL, Table, Wall
from thieves_protocol.messages.windows import WindowRow, WindowView

from ...domain.event import wall
from ...domain.event.audit_log import correction
from ...domain.event.formats.base import Tables
from ...domain.event.round_tables import rounds_table
from ...domain.event.state import Event
from ...domain.event.tables import LOG, STANDINGS, link_profiles, live_table, log_table, standings_table
from ...domain.window.tables import THIS_DEAL, window_table
from .events import SERVER

T = TypeVar("T")


class DealSeen(NamedTuple):
    """What one follower may see of the latest deal."""

    live: Sequence[Racer] = ()
    window: WindowView | None = None

    @property
    def turns(self) -> Sequence[WindowRow]:
        return self.window.rows if self.window and self.window.phase != "over" else ()


class EventTables:
    def __init__(self) -> None:
        self._built: dict[Hashable, tuple[object, Any]] = {}

    def frame(self, title: str, event: Event, standings: Standings, deal: DealSeen) -> bytes:
        if title not in (STANDINGS, THIS_DEAL):
            deal = DealSeen()

        def build() -> bytes:
            table = link_profiles(event, _table(title, event, standings, deal), SERVER)
            table.of = table.of or event.id
            return codec.encode(table)

        key = title, bool(deal.live), deal.window and deal.window.scores
        return self._shared(key, (event.revision, deal), build)

    def wall(self, event: Event, standings: Standings, date: int, deal: DealSeen, coming: Tables) -> Wall:
        """Without its code, which is each follower's own."""
        now = wall.moment(event, date)
        build = partial(wall.pages, event, standings, now, deal.live, deal.turns, coming)
        source = event.revision, now, deal.live, deal.turns, coming
        return Wall(
            event.id,
            self._shared((WALL, bool(deal.live)), source, build),
            scene=f"{event.id} {event.phase} {len(event.rounds)} {now.just_dealt} {now.just_announced}",
            remark=event.notice or correction(event, event.deal_id),
            next_event=now.next_event,
        )

    def _shared(self, key: Hashable, source: object, build: Callable[[], T]) -> T:
        """What was last built under this key, unless its source has changed."""
        old = self._built.get(key)
        built: T = old[1] if old and old[0] == source else build()
        # The newest source is kept, since the next follower's is then the same object and compares at once.
        self._built[key] = source, built
        return built


def _table(title: str, event: Event, standings: Standings, deal: DealSeen) -> Table:
    if title == STANDINGS:
        return standings_table(event, standings, deal.live, deal.turns)
    if title == THIS_DEAL:
        return window_table(deal.window) if deal.window else live_table(event, deal.live)
    return log_table(event) if title == LOG else rounds_table(event, standings)
