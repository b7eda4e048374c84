"""Three nodes and a Redis, with players on them, under a seeded run of faults."""

import asyncio
import contextlib
import itertools
import time
from collections import Counter
from random import Random

from tests.support.servers import Redis, Server
from tests.system.faults.checker import gather_evidence
from tests.system.faults.links import CUTS, Link
from tests.system.faults.players import Player, events, friendly_races, quick_matches

FAULTS = (*CUTS, "kill node", "kill every node", "drain node", "stall node", "kill redis", "stall redis")
_PATIENCE_SECONDS = 100


class Storm:
    """The seed fixes the faults, their order and the players' dice; the system's timing does the rest."""

    def __init__(self, folder, home, seed):
        self.faults = Counter()
        self.recoveries = []  # seconds from Redis's return until every node was healthy
        self.redis = Redis(folder / "redis")
        self.nodes = [Server(folder / f"node-{number}", redis=self.redis) for number in range(3)]
        self.players = []
        self._home, self._seed, self._random = home, seed, Random(seed)
        self._raging = True

    async def run(self, rounds):
        """Each round is every fault once. Returns the evidence."""
        async with contextlib.AsyncExitStack() as self._stack:
            self._stack.enter_context(self.redis)
            for node in self.nodes:
                self._stack.push(node)
            await self._start(self.nodes)
            games = [
                friendly_races(await self._seat("Friend", 3), Random(self._seed), lambda: self._raging),
                quick_matches(await self._seat("Seeker", 4), lambda: self._raging),
                events(await self._seat("Entrant", 4), Random(self._seed), lambda: self._raging),
            ]
            async with asyncio.TaskGroup() as group:
                games = [group.create_task(game) for game in games]
                await self._rage(rounds)
                await self._until(lambda: all(game.done() for game in games))
            return await gather_evidence(self.redis, {player.name: player.diary for player in self.players})

    async def _seat(self, title, count):
        for number in range(count):
            name = f"{title} {number}"
            link = Link([node.port for node in self.nodes], Random(f"{self._seed} {name} link"))
            await self._stack.enter_async_context(link)
            self.players.append(Player(name, link, self._home, Random(f"{self._seed} {name}")))
            await self._stack.enter_async_context(self.players[-1].client)
        return self.players[-count:]

    async def _rage(self, rounds):
        for _ in range(rounds):
            for fault in self._random.sample(FAULTS, len(FAULTS)):
                await self._moves(self._random.randint(5, 40))
                await self._inflict(fault)
                self.faults[fault] += 1
        self._raging = False

    async def _inflict(self, fault):
        node, long = self._random.choice(self.nodes), self._random.random() < 0.5
        if fault in CUTS:
            for player in self.players:
                player.link.cut = fault
            await self._until(lambda: sum(player.link.cut is None for player in self.players) >= 2)
        elif fault in ("kill node", "drain node"):
            await asyncio.to_thread(node.kill if fault == "kill node" else node.terminate)
            await self._start([node])
        elif fault == "kill every node":
            for each in [*self.nodes, *[self.redis] * long]:
                each.kill()
            if long:
                await asyncio.to_thread(self.redis.start)
            await self._start(self.nodes)
        elif fault == "stall node":
            node.stall()
            # Its players move to other nodes, and it wakes with their moves still to write.
            for player in self.players:
                player.link.abandon(node.port)
            await self._moves(20, or_seconds=4)
            node.flow()
        else:
            await self._take_redis_away(fault, long)

    async def _take_redis_away(self, fault, long):
        outages = self._outages()
        (self.redis.kill if fault == "kill redis" else self.redis.stall)()
        # A long stall outlasts the nodes' timeout, so writes that they took for failed land after all.
        if long:
            await self._until(lambda: self._outages() > outages)
        elif fault == "stall redis":
            await self._until(lambda: any(player.state.link == "waiting" for player in self.players))
        await asyncio.to_thread(self.redis.start if fault == "kill redis" else self.redis.flow)
        back = time.monotonic()
        for node in self.nodes:
            while (await asyncio.to_thread(node.get, "/healthz"))[0] != 200:
                await asyncio.sleep(0.05)
        self.recoveries.append(time.monotonic() - back)

    def _outages(self):
        return sum(node.log.count('"store down"') for node in self.nodes)

    @staticmethod
    async def _start(nodes):
        await asyncio.gather(*(asyncio.to_thread(node.start) for node in nodes))

    async def _moves(self, count, or_seconds=None):
        def acknowledged():
            return sum(player.acknowledged for player in self.players)

        goal, enough = acknowledged() + count, or_seconds and time.monotonic() + or_seconds
        await self._until(lambda: acknowledged() >= goal or (enough and time.monotonic() > enough))

    async def _until(self, condition):
        for polls in itertools.count():
            if condition():
                return
            stuck = [(p.name, p.state.link, p.state.race and p.state.race.race) for p in self.players]
            assert polls < _PATIENCE_SECONDS * 50, f"nothing moves after {self.faults}: {stuck}"
            await asyncio.sleep(0.02)
