"""How much one connection can make a store grow in a minute, within the default limits.

A real node runs in this process on virtual time, so only the limits hold the connection back, and never
the machine's speed.
"""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from functools import partial

from tests.support.cluster import Cluster, FakePeer
from tests.support.virtual_time import VirtualLoop
from thieves_protocol import codec
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events, race, windows
from thieves_protocol.messages.base import Request
from thieves_protocol.text import MAX_NAME
from thieves_protocol.times import DAY, SECOND
from thieves_server.domain.event.organising import MOST_VOIDS

Way = Callable[[FakePeer], Awaitable[None]]

_LONGEST_NAMES = [f"{number:\U0001f0a1>{MAX_NAME}}" for number in range(events.MOST_ENTRANTS)]
_NAMES_AT_A_TIME = 128


async def measure() -> dict[str, float]:
    """The first minute spends all that a name has saved up. Later ones have only what comes back."""
    figures = {}
    for name, way in _WAYS.items():
        first, later = await asyncio.to_thread(_on_virtual_time, way)
        figures |= {f"kib_{name}": round(first / 1024), f"kib_{name}_later": round(later / 1024)}
    return figures


def _on_virtual_time(way: Way) -> tuple[float, float]:
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(_grow(way))


async def _grow(way: Way) -> tuple[float, float]:
    """The bytes of keys, values and entries: in the first minute, and in each of the next three."""
    async with Cluster() as cluster:
        player, sizes = await cluster.connect("Ana"), [cluster.memory.size]

        async def go_on() -> None:
            while True:
                await way(player)

        going = asyncio.create_task(go_on())
        for seconds in (60, 180):
            await asyncio.sleep(seconds)
            sizes.append(cluster.memory.size)
        if going.done():
            going.result()
        player.cut()
        going.cancel()
        await asyncio.gather(going, return_exceptions=True)
    return sizes[1] - sizes[0], (sizes[2] - sizes[1]) / 3


async def _insist(player: FakePeer, *requests: Request) -> None:
    """Each request as soon as the limits let it through."""
    for request in requests:
        while True:
            player.heard.clear()
            try:
                await player.ask(request)
                break
            except Refusal as refusal:
                if refusal.code not in ("too-fast", "too-many", "not-started", "no-deal", "playing"):
                    raise
            # A refused request counts too, and a long one counts as many.
            await asyncio.sleep(0.5 + len(codec.encode(request)) / 10_000)


async def _moves(player: FakePeer) -> None:
    await _insist(player, race.OpenRace(race.Options(players=1)))
    await player.until(lambda state: state.board)
    for step in itertools.count():
        await _insist(player, race.Play("undo" if step % 2 else "draw", step))


async def _races(player: FakePeer) -> None:
    await _insist(player, race.OpenRace(race.Options(public=True)), race.Cancel())


async def _challenges(player: FakePeer) -> None:
    await _insist(player, windows.OpenChallenge(race.Options(countdown=0)))
    id = player.state.latest(windows.WindowView).window
    await _insist(player, windows.Begin(id), race.Done(), windows.CloseChallenge(id))


async def _event(player: FakePeer, names: list[str], limit: int = DAY, window: int = 0) -> str:
    options = race.Options(players=events.MOST_ENTRANTS, countdown=0, limit=limit)
    await _insist(player, events.OpenEvent("Growth", options, "all-play", 100, 0, window=window))
    id = player.state.event.event
    for first in range(0, len(names), _NAMES_AT_A_TIME):
        await _insist(player, events.AddEntrants(id, names[first : first + _NAMES_AT_A_TIME], True))
    return id


async def _rosters(player: FakePeer) -> None:
    await _insist(player, events.Organise(await _event(player, _LONGEST_NAMES), "finish"))


async def _rounds(player: FakePeer, window: int = 0) -> None:
    id = await _event(player, _LONGEST_NAMES, SECOND, window)
    while True:
        await _insist(player, events.Organise(id, "start"))
        await asyncio.sleep(0.25)


async def _voids(player: FakePeer, window: int = 0) -> None:
    id = await _event(player, _LONGEST_NAMES, window=window)
    await _insist(player, events.Organise(id, "start"))
    voided = ""
    for _ in range(MOST_VOIDS):
        voided = await player.until(lambda state, old=voided: state.event.race != old and state.event.race)
        await _insist(player, events.Organise(id, "void", race=voided, text="Again"))


async def _bots(player: FakePeer) -> None:
    options = race.Options(game="forty-and-eight", players=16, countdown=0, limit=DAY, bots=("easy",) * 15)
    await _insist(player, race.OpenRace(options), race.Ready(), race.Done(), race.Hurry())


_WAYS: dict[str, Way] = {
    "moves": _moves,
    "races": _races,
    "challenges": _challenges,
    "rosters": _rosters,
    "rounds": _rounds,
    "league_rounds": partial(_rounds, window=5 * SECOND),
    "voids": _voids,
    "league_voids": partial(_voids, window=DAY),
    "bots": _bots,
}
