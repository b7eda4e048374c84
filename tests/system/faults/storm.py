"""Three nodes and a Redis, with players on them, under a seeded run of faults."""

import asyncio
import contextlib
import itertools
import math
import time
from collections import Counter
from random import Random

from tests.support.servers import Redis, Server
from tests.system.faults.checker import gather_evidence, is_played_out
from tests.system.faults.links import CUTS, Link
from tests.system.faults.players import (
    Diary,
    Player,
    challenges,
    enter_event,
    events,
    friendly_races,
    open_challenge,
    quick_matches,
    start_friendly_race,
)
from tests.system.faults.snapshots import come_back_from, command, take_snapshot
from thieves_protocol.messages.windows import Begin

FAULTS = (*CUTS, "kill node", "kill every node", "drain node", "stall node", "kill redis", "stall redis")
# These lose moves, so each has games of its own, after the storm.
LOSSES = ("older snapshot", "empty redis")
_ROUNDS_A_LOSS = 5
_GROUPS = {"Friend": 3, "Seeker": 4, "Entrant": 4, "Rival": 3}
_PATIENCE_SECONDS = 100


class Storm:
    """The seed fixes the faults, their order and the players' dice; the system's timing does the rest."""

    def __init__(self, folder, home, seed):
        self.faults = Counter()
        self.recoveries = []  # seconds from Redis's return until every node was healthy
        self.aftermaths = []  # the evidence after each of LOSSES
        self.redis = Redis(folder / "redis")
        self.nodes = [Server(folder / f"node-{number}", redis=self.redis) for number in range(3)]
        self.players = []
        self._home, self._seed, self._random = home, seed, Random(seed)
        self._raging = True

    async def run(self, rounds):
        """Each round is every fault once. Returns the evidence from before any loss."""
        async with contextlib.AsyncExitStack() as self._stack:
            self._stack.enter_context(self.redis)
            for node in self.nodes:
                self._stack.push(node)
            await self._start(self.nodes)
            groups = [await self._seat(*group) for group in _GROUPS.items()]
            friends, seekers, entrants, rivals = groups
            games = [
                friendly_races(friends, Random(f"{self._seed} friends"), lambda: self._raging),
                quick_matches(seekers, lambda: self._raging),
                events(entrants, Random(self._seed), lambda: self._raging),
                challenges(rivals, Random(self._seed), lambda: self._raging),
            ]
            async with asyncio.TaskGroup() as group:
                games = [group.create_task(game) for game in games]
                await self._rage(rounds)
                await self._until(lambda: all(game.done() for game in games))
            evidence = await self._evidence()
            for loss in LOSSES * math.ceil(rounds / _ROUNDS_A_LOSS):
                self.aftermaths.append(await self._suffer(loss, *groups))
                self.faults[loss] += 1
            return evidence

    def _evidence(self):
        return gather_evidence(self.redis, {player.name: player.diary for player in self.players})

    async def _suffer(self, loss, friends, seekers, entrants, rivals):
        """Start one game of each kind, lose a part of them, and play them out. Returns the evidence."""
        self._start_new_diaries()
        start = await enter_event(entrants, self._random, self._random.choice(("all-play", "swiss")))
        await entrants[0].ask(start)
        await start_friendly_race(friends, self._random)
        await asyncio.gather(*(player.find_match() for player in seekers))
        window = await open_challenge(rivals, self._random)
        await asyncio.gather(*(player.ask(Begin(window)) for player in rivals))
        await self._until(lambda: all(p.state.race and p.state.race.phase == "racing" for p in self.players))
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(player.play_on()) for player in self.players]
            await self._moves(self._random.randint(5, 20))
            snapshot = take_snapshot(self.redis)
            await self._moves(self._random.randint(30, 120), or_seconds=2)
            await (self._empty_redis() if loss == "empty redis" else asyncio.to_thread(self.redis.kill))
            await self._until(lambda: all(player.state.link != "ok" for player in self.players))
            self._start_new_diaries()
            await asyncio.to_thread(come_back_from, self.redis, snapshot)
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while not is_played_out(await self._evidence(), start.event):
                    await asyncio.sleep(0.3)
            for task in playing:
                task.cancel()
        await self._until(
            lambda: all(p.state.link == "ok" and p.state.race.phase == "over" for p in self.players)
        )
        evidence = await self._evidence()
        evidence.last_boards = {
            player.name: (player.state.race.race, player.state.board) for player in self.players
        }
        return evidence

    async def _empty_redis(self):
        command(self.redis, "FLUSHALL")
        await self._until(lambda: all(player.state.link != "ok" for player in self.players))
        for node in self.nodes:
            status, words = await asyncio.to_thread(node.get, "/healthz")
            assert (status, "emptied" in words) == (503, True)
        assert command(self.redis, "KEYS", "*") == []

    def _start_new_diaries(self):
        for player in self.players:
            player.diary = Diary(whole=False)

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
