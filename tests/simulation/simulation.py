"""Three nodes, a store and twenty players in one process, under faults, all from one seed."""

import asyncio
import contextlib
import gc
import hashlib
import logging
import traceback
from collections import Counter
from functools import partial
from random import Random
from types import SimpleNamespace
from unittest import mock

from tests.simulation import checks
from tests.simulation.games import GAMES, SEASON, together
from tests.simulation.hosts import HostsLoop
from tests.simulation.links import LINK_FAULTS, Link
from tests.simulation.machines import Machine, server_key
from tests.simulation.players import Player
from tests.simulation.store import CALL_FAULTS
from tests.support.memory_store import Memory
from tests.system.faults.players import Diary
from thieves_client.connection import link as client_link
from thieves_client.connection.dial import Unreachable
from thieves_protocol import codec
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.evenings import GetSeason
from thieves_protocol.times import DAY, HOUR, MINUTE
from thieves_server.store import key_of
from thieves_server.store.base import Unavailable

ROLLBACK = "store rollback"
NODE_FAULTS = ("node crash", "crash in a write", "node stall", "dropped feed", "late feed")
# Each round is these in any order. There are many links, and a fault on one leaves the others alone.
FAULTS = (*CALL_FAULTS, *LINK_FAULTS * 3, *NODE_FAULTS, "store stall", "store outage")
FAULTS_A_SEED = 400

_WRITES = ("_append", "_commit", "_begin")
_SECONDS_BETWEEN_FAULTS = 0.2
_LOOKS_FOR_AGREEMENT = 8
# A game must end within this long of the last fault.
_PATIENCE_SECONDS = 90
# A player can be told what a rollback has undone for this long after it, by a stalled node or a late link.
_ECHO_SECONDS = 20


def simulate(seed, faults=FAULTS_A_SEED, trace=None):
    """Runs one seed, and returns the Simulation. `trace` is called with a line for all that happens."""
    with contextlib.ExitStack() as stack:
        # A node forgets a log when nothing refers to it, so garbage is collected at times that the seed sets.
        gc.collect()
        gc.freeze()
        gc.disable()
        stack.callback(gc.enable)
        stack.callback(gc.unfreeze)
        runner = stack.enter_context(asyncio.Runner(loop_factory=HostsLoop))
        simulation = Simulation(seed, runner.get_loop(), trace)
        time = SimpleNamespace(monotonic=runner.get_loop().time)
        stack.enter_context(mock.patch.multiple(client_link, time=time, random=simulation.dice("clients")))
        stack.enter_context(mock.patch.object(logging.getLogger(), "handlers", [simulation]))
        runner.run(simulation.run(faults))
    return simulation


class Simulation(logging.Handler):
    """An odd seed has rollbacks among the first half of its faults."""

    def __init__(self, seed, loop, trace):
        super().__init__()
        self.seed, self.findings = seed, []
        self.faults, self.games = Counter(), Counter()
        self.digest = hashlib.sha256()  # of every fault, all that players heard, and all that is stored
        self.memory = Memory(records={key_of.SERVER_KEY: server_key()})
        self.machines, self.players = [], []
        self._loop, self._trace, self._random = loop, trace, self.dice("faults")
        self._raging = True
        self._chores, self._under_way = [], []
        self._last_rollback = -_ECHO_SECONDS
        self._calm_since = None

    def dice(self, purpose):
        return Random(f"{self.seed} {purpose}")

    def emit(self, record):
        self._note(f"logged: {record.getMessage()} {getattr(record, 'fields', '')}", digest=False)
        if record.levelno >= logging.ERROR:
            cause = traceback.format_exception(record.exc_info[1]) if record.exc_info else []
            self.findings.append(("bug", "".join([record.getMessage(), "\n", *cause])))

    async def run(self, faults):
        # The day ends during the run, and with it a daily race.
        self._loop.date_offset += 12 * 3600 - self._random.randint(20, 80)
        self.machines = [Machine(self.memory, self._random) for _ in range(3)]
        await asyncio.wait([machine.starting for machine in self.machines])
        self._chores = [asyncio.create_task(self._keep_running(number)) for number in range(3)]
        self._chores.append(asyncio.create_task(self._collect_garbage()))
        try:
            await self._play_through(faults)
        finally:
            for chore in self._chores:
                chore.cancel()
            await together(*(player.stop() for player in self.players))
            for machine in self.machines:
                await machine.clear_away()
        self.digest.update(repr(self.memory.saved()).encode())

    async def _play_through(self, faults):
        groups = {game: await self._seat(game.__name__, count) for game, count in GAMES.items()}
        playing = [asyncio.create_task(self._play(game, group)) for game, group in groups.items()]
        self._chores += playing
        await self._rage(faults // 2, rollbacks=self.seed % 2)
        await self._lull()
        if self.findings:
            return
        await self._rage(faults - faults // 2, rollbacks=False)
        self._raging = False
        await asyncio.gather(*playing)
        await self._lull()
        await together(*(player.stop() for player in self.players))
        await self._let_everything_end()
        held = checks.Stored(self.memory)
        self.findings += checks.broken_promises(held, {player.name: player.diary for player in self.players})
        self.findings += checks.wrong_season(held, SEASON, await self._season())

    async def _seat(self, title, count):
        names = [f"{title.replace('_', ' ')} {number}" for number in range(count)]
        group = [Player(name, partial(self._dial, name), self.dice(name)) for name in names]
        codes, _ = await self.machines[0].node.invites.server_codes()
        group[0].code = codes["organiser"]
        await together(*(player.start() for player in group))
        self.players += group
        return group

    def _dial(self, name):
        machine = self._random.choice(self.machines)
        if not machine.serving:
            raise Unreachable("connection refused")
        link = Link(self._random, machine.host.context, partial(self._heard, name))
        machine.accept(link)
        self._note(f"{name} dials node {self.machines.index(machine)}")
        return link

    def _heard(self, name, frame):
        self.digest.update(f"{self._loop.time()} {name}".encode() + frame)
        if self._trace:
            self._note(f"{name} hears {codec.decode_reply(frame)}", digest=False)

    def _note(self, words, digest=True):
        line = f"{self._loop.time():8.3f} {words}"
        if digest:
            self.digest.update(line.encode())
        if self._trace:
            self._trace(line)

    async def _play(self, game, group):
        """Game after game. Only after a rollback may players be turned away from one, and start afresh."""
        random = self.dice(game.__name__)
        while self._raging:
            began = self._loop.time()
            try:
                await self._within_patience(game(group, random), group)
                self.games[game.__name__] += 1
            except (ThievesError, TimeoutError, AssertionError) as error:
                self._note(f"{game.__name__} is given up: {error!r}")
                self.games["given up"] += 1
                if self._last_rollback + _ECHO_SECONDS <= began or isinstance(error, TimeoutError):
                    words = f"{game.__name__} begun at {began:.3f} failed with {error!r}"
                    self.findings.append(("game", "\n    ".join([words, *map(str, group)])))
                await together(*(player.start() for player in group))

    async def _within_patience(self, work, group):
        task = asyncio.create_task(work)
        try:
            while not (await asyncio.wait([task], timeout=1))[0]:
                if not self._raging and self._loop.time() > self._calm_since + _PATIENCE_SECONDS:
                    # The others may be waiting for someone who had finished, and has been turned away since.
                    raise next((it.client.error for it in group if it.client.error), TimeoutError())
            return task.result()
        finally:
            task.cancel()

    async def _rage(self, count, rollbacks):
        for player in self.players:
            player.resting = False
        kinds, chosen = [*FAULTS, *[ROLLBACK] * 2 * rollbacks], []
        while len(chosen) < count:
            chosen += self._random.sample(kinds, len(kinds))
        for fault in chosen[:count]:
            await asyncio.sleep(self._random.uniform(0, _SECONDS_BETWEEN_FAULTS))
            await self._inflict(fault)
        self._calm_since = self._loop.time()

    async def _inflict(self, fault):
        random, now = self._random, self._loop.time
        while not (serving := [machine for machine in self.machines if machine.serving]):
            await asyncio.sleep(0.1)
        machine, seconds = random.choice(serving), random.choice((0.1, 0.1, 0.5, 0.5, 1.5, 4))
        store, where = machine.store, f"node {self.machines.index(machine)}"
        if fault in LINK_FAULTS:
            while not (linked := [it for it in self.players if not it.link.closed]):
                await asyncio.sleep(0.1)
            player = random.choice(linked)
            player.link.suffer(fault)
            where = player.name
        elif fault in CALL_FAULTS or fault == "crash in a write":
            await self._trap(machine, fault)
        elif fault == "node crash":
            machine.crash()
        elif fault == "node stall":
            machine.host.stall(seconds * 2)
        elif fault == "dropped feed":
            store.drop_feed(seconds)
        elif fault == "late feed":
            store.feed_pipe.late_until = now() + seconds
        elif fault == "store stall":
            for each in self.machines:
                each.store.stalled_until = now() + seconds
        elif fault == "store outage":
            await self._take_store_away(seconds / 2)
        else:
            saved = self.memory.saved()
            await asyncio.sleep(seconds)
            self.memory.go_back(saved)
            self._last_rollback, where = now(), f"by {seconds} s"
            await self._take_store_away(random.choice((0, 0.3)))
        self.faults[fault] += 1
        self._note(f"FAULT {fault}, {where}")

    async def _trap(self, machine, fault):
        """The fault befalls the node's next write of one kind or, if that is long in coming, any call."""
        sprung, traps = asyncio.Event(), machine.store.traps

        def spring():
            sprung.set()
            if fault == "crash in a write":
                self._loop.call_soon(machine.crash)

        for method in (self._random.choice((*_WRITES, *_WRITES, "read", "reschedule")), ""):
            traps[method] = fault, spring
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(1 if method else _PATIENCE_SECONDS):
                    await sprung.wait()
                    return
            traps.pop(method, None)

    async def _take_store_away(self, seconds):
        self.memory.failure = Unavailable()
        for machine in self.machines:
            machine.store.drop_feed(seconds + 0.2)
        await asyncio.sleep(seconds)
        self.memory.failure = None

    async def _keep_running(self, number):
        while True:
            await asyncio.sleep(self._random.uniform(0.1, 1))
            machine = self.machines[number]
            if machine.store.dead or (machine.starting.done() and not machine.serving):
                machine.crash()
                await machine.clear_away()
                self.machines[number] = Machine(self.memory, self._random)

    async def _lull(self):
        """Players stop moving until all agree. What they were told before a rollback is then forgotten."""
        for player in self.players:
            player.resting = True
        await asyncio.sleep(max(1, self._last_rollback + _ECHO_SECONDS - self._loop.time()))
        for _ in range(_LOOKS_FOR_AGREEMENT):
            nodes = [machine.node for machine in self.machines]
            if not (found := list(checks.disagreements(self.memory, nodes, self.players))):
                break
            await asyncio.sleep(3)
        self.findings += found
        if self.memory.setbacks and self._raging:
            for player in self.players:
                player.diary = Diary(whole=False)

    async def _let_everything_end(self):
        """Run out the clocks of whatever was given up, from a game's limit to an abandoned event's."""
        # A window takes a long skip for an outage and stays open an hour more. Its last games then need time.
        for skip in (7 * HOUR, HOUR, 20 * MINUTE, 61 * DAY, HOUR, 20 * MINUTE):
            self._loop.date_offset += skip / 1000
            self.memory.put_clock_forward(skip)
            await asyncio.sleep(3)

    async def _season(self):
        await (player := self.players[0]).start()
        with contextlib.suppress(Refusal):
            return await player.ask(GetSeason(SEASON))

    @staticmethod
    async def _collect_garbage():
        while True:
            await asyncio.sleep(10)
            gc.collect()
