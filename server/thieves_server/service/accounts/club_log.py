"""Who did what to whose name. It is stored for organisers, and written to standard error for the host."""

from functools import partial

from ...runtime import logging
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import ClubAction
from ...store.transaction import Transaction

LINES_KEPT = 5000
_TRIMMED_AT_A_TIME = 1000
# No player's name is empty, so nobody can pass for a `thieves-server` command.
HOST = ""


class ClubLog:
    def __init__(self, store: Store, runtime: Runtime) -> None:
        self._store, self._runtime = store, runtime

    def line(self, by: str, action: str, name: str, to: str = "") -> ClubAction:
        return ClubAction(date=self._runtime.clock.date(), by=by, action=action, name=name, to=to)

    async def add(self, records: Transaction, *lines: ClubAction, event: str = "club") -> None:
        """The lines are stored with the change that they tell of, so that none goes unlogged."""
        if not lines:
            return
        newest = await self._store.scan(key_of.CLUB_LOG, 1)
        first = int(newest[0][0].rpartition("/")[2]) + 1 if newest else 1
        # Two writers may pick the same number, and neither must replace the other's line.
        unique = self._runtime.random.randbytes(4).hex()
        for number, it in enumerate(lines, first):
            records.put(key_of.club_action(number, unique), it)
            fields = {"action": it.action, "name": it.name, "by": it.by or "thieves-server"}
            records.afterwards.append(
                partial(logging.info, event, **fields, **({"to": it.to} if it.to else {}))
            )
        oldest = await self._store.scan(key_of.CLUB_LOG, _TRIMMED_AT_A_TIME, LINES_KEPT - len(lines))
        records.changes |= {key: None for key, _ in oldest}

    async def read(self) -> list[ClubAction]:
        """Oldest first."""
        found = await self._store.scan(key_of.CLUB_LOG, LINES_KEPT)
        return [stored.decode(value, ClubAction) for _, value in reversed(found)]
