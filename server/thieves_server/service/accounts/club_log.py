"""Who did what to whose name. It is stored for organisers, and written to standard error for the host."""

from collections.abc import Mapping, Sequence

from ...runtime import logging
from ...runtime.context import Runtime
from ...store import stored
from ...store.base import Store
from ...store.stored import ClubAction

LINES_KEPT = 5000
_TRIMMED_AT_A_TIME = 1000
# No player's name is empty, so nobody can pass for a `thieves-server` command.
HOST = ""

Records = Mapping[str, bytes | None]


class ClubLog:
    def __init__(self, store: Store, runtime: Runtime) -> None:
        self._store, self._runtime = store, runtime

    def line(self, by: str, action: str, name: str, to: str = "") -> ClubAction:
        return ClubAction(date=self._runtime.clock.date(), by=by, action=action, name=name, to=to)

    async def commit(
        self, expect: Records, put: Records, lines: Sequence[ClubAction], event: str = "club"
    ) -> bool:
        """The store's `commit`, with these lines in it, so that no change goes unlogged."""
        if not lines:
            return await self._store.commit(expect, put)
        newest = await self._store.scan(stored.CLUB_LOG, 1)
        first = int(newest[0][0].rpartition("/")[2]) + 1 if newest else 1
        # Two writers may pick the same number, and neither must replace the other's line.
        unique = self._runtime.random.randbytes(4).hex()
        added = {stored.club_action(at, unique): stored.encode(it) for at, it in enumerate(lines, first)}
        oldest = await self._store.scan(stored.CLUB_LOG, _TRIMMED_AT_A_TIME, LINES_KEPT - len(lines))
        if not await self._store.commit(expect, {**put, **added, **{key: None for key, _ in oldest}}):
            return False
        for it in lines:
            fields = {"to": it.to} if it.to else {}
            logging.info(event, action=it.action, name=it.name, by=it.by or "thieves-server", **fields)
        return True

    async def read(self) -> list[ClubAction]:
        """Oldest first."""
        found = await self._store.scan(stored.CLUB_LOG, LINES_KEPT)
        return [stored.decode(value, ClubAction) for _, value in reversed(found)]
