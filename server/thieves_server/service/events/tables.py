"""The tables that an event's followers have named. Each is built and encoded once for all of them."""

from collections.abc import Hashable, Sequence

from thieves_protocol import codec
from thieves_protocol.messages.events import Standings
from thieves_protocol.messages.race import Racer
from thieves_protocol.messages.tables import Table, Wall, WallPage
from thieves_protocol.messages.windows import WindowRow, WindowView

from ...domain.event import wall
from ...domain.event.audit_log import correction
from ...domain.event.formats.base import Tables
from ...domain.event.round_tables import rounds_table
from ...domain.event.state import Event
from ...domain.event.tables import LOG, STANDINGS, link_profiles, live_table, log_table, standings_table
from ...domain.window.tables import THIS_DEAL, window_table
from .events import SERVER


class EventTables:
    def __init__(self) -> None:
        self._built: dict[Hashable, tuple[object, bytes]] = {}
        self._walls: dict[bool, tuple[object, list[WallPage]]] = {}

    def frame(
        self, title: str, event: Event, standings: Standings, live: Sequence[Racer], window: WindowView | None
    ) -> bytes:
        """`live` and `window` are what this follower may see of the latest deal."""
        if title not in (STANDINGS, THIS_DEAL):
            live, window = (), None
        key = title, bool(live), window and window.scores
        source, built = (event.revision, live, window), self._built.get(key)
        if built and built[0] == source:
            frame = built[1]
        else:
            table = link_profiles(event, _table(title, event, standings, live, window), SERVER)
            table.of = table.of or event.id
            frame = codec.encode(table)
        # The newest source is kept, since the next follower's is then the same object and compares at once.
        self._built[key] = source, frame
        return frame

    def wall(
        self,
        event: Event,
        standings: Standings,
        date: int,
        live: Sequence[Racer],
        turns: Sequence[WindowRow],
        coming: Tables,
    ) -> Wall:
        """Without its code, which is each follower's own."""
        now = wall.moment(event, date)
        source, built = (event.revision, now, live, turns, coming), self._walls.get(bool(live))
        pages = (
            built[1]
            if built and built[0] == source
            else wall.pages(event, standings, now, live, turns, coming)
        )
        self._walls[bool(live)] = source, pages
        return Wall(
            event.id,
            pages,
            scene=f"{event.id} {event.phase} {len(event.rounds)} {now.just_dealt} {now.just_announced}",
            remark=event.notice or (correction(event, event.deal.dealt.race) if event.deal else ""),
            next_event=now.next_event,
        )


def _table(
    title: str, event: Event, standings: Standings, live: Sequence[Racer], window: WindowView | None
) -> Table:
    if title == STANDINGS:
        return standings_table(
            event, standings, live, window.rows if window and window.phase != "over" else ()
        )
    if title == THIS_DEAL:
        return window_table(window) if window else live_table(event, live)
    return log_table(event) if title == LOG else rounds_table(event, standings)
