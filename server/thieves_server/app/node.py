"""One node: every service, wired together."""

import asyncio
import contextlib
import itertools
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

from thieves_protocol.address import Address
from thieves_protocol.errors import RefusalCode, ThievesError

from ..eventlog.runner import Kind, Runner
from ..eventlog.scheduler import Worker
from ..runtime import logging, memory, process_pool
from ..runtime.config import Config
from ..runtime.process_pool import Thinker
from ..runtime.rate_limit import Allowances
from ..runtime.tasks import Tasks
from ..service.accounts import access
from ..service.accounts.accounts import Accounts
from ..service.accounts.server_key import OwnKey
from ..service.events.director import Director
from ..service.events.events import EVENT, Registry
from ..service.events.followers import Halls
from ..service.live.listings import Listings
from ..service.live.presence import Presence
from ..service.live.rooms import Rooms
from ..service.matchmaking.matchmaker import Matchmaker
from ..service.races.bots import Bots
from ..service.races.deal_pool import Pool
from ..service.races.lifecycle import Upkeep
from ..service.races.races import RACE, Races
from ..service.session import Session
from ..store import make_store, stored
from ..store.base import Unavailable

KINDS: dict[str, Kind[Any, Any]] = {RACE.noun: RACE, EVENT.noun: EVENT}

_EXPIRE_EVERY_SECONDS = 60
_TIDY_EVERY_SECONDS = 10


class Node:
    key: OwnKey  # once started
    address: Address  # what invites carry, once listening

    def __init__(self, config: Config) -> None:
        self.config = config
        self.sessions: set[Session] = set()
        self.departed = 0  # sessions and logs, since memory was last given back
        self.counts: Counter[str] = Counter()
        # Only a local server can be opened to the LAN while it runs.
        self.share: Callable[[str], Awaitable[Address]] | None = None

        self.tasks = tasks = Tasks()
        self.store = store = make_store(config.data, config.redis)
        self.runner = Runner(store, tasks)
        self.worker = Worker(self.runner, tasks, lambda: bool(self.sessions))
        self.runner.on_wake = self.worker.wake
        # Searches take seconds, and must not keep a bot or a hint waiting.
        self.solver = Thinker(niceness=10, most_waiting=8)
        self.adviser = Thinker(niceness=5, most_waiting=600)

        self.accounts = Accounts(store, config.private)
        self.chatter = Allowances(rate=0.5, burst=8)
        self.presence = Presence(store)
        self.pool = Pool(store, self.solver, config.pool)
        self.races = Races(self.runner, self.pool, config.max_open_races)
        self.rooms = Rooms(self.races, self.presence, tasks)
        self.listings = Listings(store, self.races, self.presence)
        self.matchmaker = Matchmaker(store, self.races, self.rooms)
        self.upkeep = Upkeep(store, self.races, self.pool, Bots(store, tasks, self.adviser, config.bot_pace))
        self.worker.tenders[RACE.noun] = self.upkeep.tend

        self.events = Registry(self.runner, self.races, config.max_open_races)
        self.halls = Halls(self.races, self.rooms, self.presence, tasks)
        self.director = Director(store, self.events, self.races)
        self.worker.tenders[EVENT.noun] = self.director.tend
        self.upkeep.on_closed.append(self.director.race_closed)

    async def start(self) -> None:
        """Raises ThievesError."""
        await self.store.open(self)
        if await self.store.get([stored.RESTORING]) != [None]:
            raise ThievesError("a restore into this store was cut short: run it again")
        for warning in self.store.warnings:
            logging.warn(warning)
        self.key = await OwnKey.load(self.store)
        await self.store.tick(0, 0)
        for service in (self.worker, self.presence, self.pool, self.matchmaker):
            self.tasks.start(service.run())
        self.tasks.start(self._do_chores())

    async def stop(self) -> None:
        await self.tasks.stop()
        process_pool.stop_all()
        await self.store.close()

    def entry(self, log: str, position: int, entry: bytes) -> None:
        self.runner.entry(log, position, entry)

    def news(self, message: bytes) -> None:
        self.presence.hear(message)

    def resync(self) -> None:
        self.runner.resync()

    async def enforce_sanctions(self) -> None:
        sanctions = await access.sanctions(self.store)
        for session in list(self.sessions) if sanctions else ():
            sanction = sanctions.get(session.player.id) if session.signed_in and not session.closed else None
            if sanction and sanction.banned:
                session.dismiss(RefusalCode.BANNED, "you are banned from this server")
            elif sanction and sanction.kicks > session.player.kicks:
                session.dismiss(RefusalCode.KICKED, "an organiser has disconnected you")

    async def _do_chores(self) -> None:
        for second in itertools.count():
            if self.config.keep_replays and second % _EXPIRE_EVERY_SECONDS == 0:
                self.tasks.start(self.upkeep.expire_replays(self.config.keep_replays))
            await asyncio.sleep(1)
            self.departed += self.runner.sweep()
            self.accounts.guesses.sweep()
            self.chatter.sweep()
            if second % _TIDY_EVERY_SECONDS == 0 and memory.worth_collecting(
                self.departed, len(self.sessions)
            ):
                self.departed = 0
                memory.give_back()
            self.rooms.warn_the_idle(self.store.now())
            if self.sessions:
                with contextlib.suppress(Unavailable):
                    await self.enforce_sanctions()
