"""The stored pool of winnable deals. Each is used once."""

import asyncio
from collections import Counter
from functools import partial
from random import Random

from thieves_protocol.errors import Refusal
from thieves_protocol.shuffle import SEED_BYTES, secret_deck

from ...domain.deal import Deal
from ...rules.board import deal
from ...rules.games import find_game
from ...runtime.process_pool import URGENT, ProcessPool, cpu_budget
from ...solver.grading import prove
from ...solver.search import SOLVABLE
from ...store import key_of, stored
from ...store.base import Store, Unavailable

# A deal that is not solved in this time is dropped, because a fresh one is likelier to be.
_SECONDS_A_DEAL = 2
# Short tries find a deal sooner, though never a hard one, so they are only for when someone waits.
_SECONDS_IN_A_HURRY = 0.1
# This leaves time to open the game within the two seconds that are promised.
_WAIT_SECONDS = 1.5
_LOOK_EVERY_SECONDS = 0.1
# A game that must have a winnable deal asks again within this time, and meanwhile no other takes one.
_KEPT_SECONDS = 2


class DealPool:
    def __init__(self, store: Store, random: Random, solver: ProcessPool, size: int) -> None:
        self._random = random
        self._store = store
        self._solver = solver
        self._size = size
        self._low: dict[str, int] = {}  # for each game that may be short, how many it should have
        self._needed: set[str] = set()  # the games for which a race is waiting
        self._kept_until: dict[str, float] = {}  # by game
        self._hoping: Counter[str] = Counter()  # how many are in `take_soon`, by game
        self._wanted = asyncio.Event()

    async def take(self, game: str, needed: bool = False) -> Deal | None:
        """None if there is none yet. With `needed`, one is then found even if no pool is kept."""
        now = asyncio.get_running_loop().time()
        if game not in SOLVABLE or (not needed and now < self._kept_until.get(game, now)):
            return None
        while found := await self._store.scan(key_of.pool(game), 1):
            ((key, value),) = found
            if await self._store.commit({key: value}, {key: None}):
                self._kept_until.pop(game, None)
                self.fill(game)
                return stored.decode(value, Deal)
        if needed:
            self._needed.add(game)
            self._kept_until[game] = now + _KEPT_SECONDS
        self.fill(game, at_least=int(needed))
        return None

    async def take_soon(self, game: str) -> Deal | None:
        """Like `take`, but it waits a moment for one. Its searches take turns with reviews."""
        clock = asyncio.get_running_loop().time
        give_up = clock() + _WAIT_SECONDS
        self._hoping[game] += 1
        try:
            while not (found := await self.take(game)) and clock() < give_up:
                self.fill(game, at_least=1)
                await asyncio.sleep(_LOOK_EVERY_SECONDS)
            return found
        finally:
            self._hoping[game] -= 1

    def fill(self, game: str, at_least: int = 0) -> None:
        self._low[game] = max(self._size, at_least, self._low.get(game, 0))
        self._wanted.set()

    async def run(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            for game in list((self._needed | set(+self._hoping)) & self._low.keys() or self._low):
                try:
                    await self._add_one(game)
                except (Unavailable, Refusal):
                    await asyncio.sleep(1)
            if self._low:
                self._wanted.set()

    async def _add_one(self, game: str) -> None:
        size, owner = self._low[game], URGENT if game in self._needed else "pool"
        search = partial(_try_a_deal, seconds=_SECONDS_IN_A_HURRY) if self._hoping[game] else _try_a_deal
        if len(await self._store.scan(key_of.pool(game), size + 1)) >= size:
            del self._low[game]
            self._needed.discard(game)
        elif found := await self._solver.run(owner, search, game, self._random.randbytes(SEED_BYTES)):
            self._needed.discard(game)
            key = key_of.pool(game, self._random.randbytes(8).hex())
            await self._store.commit({}, {key: stored.encode(found)})


def _try_a_deal(name: str, seed: bytes, seconds: float = _SECONDS_A_DEAL) -> Deal | None:
    game = find_game(name)
    proof = prove(game, deal(game, secret_deck(seed)), cpu_budget(seconds))
    if proof is None:
        return None
    win, grade = proof
    return Deal(seed=seed, grade=grade, solution=" ".join(map(str, win.moves)))
