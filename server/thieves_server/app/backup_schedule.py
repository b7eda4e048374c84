"""When a hosted node backs its store up, and the child process that does it."""

import asyncio
import contextlib
import os
import subprocess
import sys
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from thieves_protocol.errors import ThievesError
from thieves_protocol.times import DAY_SECONDS

from ..runtime import logging
from ..runtime.clock import Clock
from ..runtime.config import Config
from ..store import key_of, stored
from ..store.base import Store, Unavailable
from ..store.stored import LastBackup
from .backups import count_players

_HOUR_SECONDS = 3600
# After this, a backup that failed or whose node died is tried again, by any node.
_CLAIM_SECONDS = 15 * 60
_NICENESS = 10


class BackupSchedule:
    """Once a day, and sooner for what would be worst to lose.

    New names are saved within the hour or at a start, and that the server is now private at once.
    """

    def __init__(self, store: Store, clock: Clock, back_up: Callable[[], Awaitable[str]]) -> None:
        self._store, self._clock, self._back_up = store, clock, back_up
        self._starting = True

    async def back_up_if_due(self) -> None:
        before, private = await self._store.get([key_of.LAST_BACKUP, key_of.PRIVATE])
        last = stored.decode(before, LastBackup) if before else LastBackup()
        players = await count_players(self._store)
        now, starting, self._starting = self._clock.date(), self._starting, False
        present = LastBackup(now, players, private is not None)
        # A date in the future came from a wrong clock, and must not put backups off until then.
        age = abs(now - last.date)
        due = age >= DAY_SECONDS or present.private != last.private
        due |= players > last.players and (starting or age >= _HOUR_SECONDS)
        if not (players and due) or abs(now - last.claimed) < _CLAIM_SECONDS:
            return
        claim = stored.encode(replace(last, claimed=now))
        if not await self._store.commit({key_of.LAST_BACKUP: before}, {key_of.LAST_BACKUP: claim}):
            return
        try:
            logging.info("backed up", outcome=await self._back_up())
        except ThievesError as error:
            logging.warn("the backup failed", reason=str(error))
        except asyncio.CancelledError:
            # The node is stopping, and its next start should not have to wait for the claim to end.
            with contextlib.suppress(Unavailable):
                await self._store.commit({key_of.LAST_BACKUP: claim}, {key_of.LAST_BACKUP: before})
            raise
        else:
            await self._store.commit({}, {key_of.LAST_BACKUP: stored.encode(present)})


async def back_up_in_a_child(config: Config) -> str:
    """Runs `thieves-server backup`, so that play waits for none of it. Raises ThievesError."""
    # A password in the environment does not show in `ps`.
    settings = {"THIEVES_DATA": str(config.data), "THIEVES_REDIS": config.redis or ""}
    settings["THIEVES_REDIS_REPLICAS"] = "" if config.redis_replicas is None else str(config.redis_replicas)
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "thieves_server", "backup"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | settings,
    )
    try:
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, _NICENESS)
        said = (await child.communicate())[0].decode(errors="replace").strip()
    finally:
        if child.returncode is None:
            child.terminate()
    if child.returncode:
        raise ThievesError(said or f"it ended with status {child.returncode}")
    return said
