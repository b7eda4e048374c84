"""Thousands of players at one move a second: waits, memory, and how many one node can hold."""

import asyncio
import ssl
import tempfile
from pathlib import Path

from tests.support.servers import Server
from tests.system.operation.tools import certificate
from thieves_protocol.messages.race import Done

from .players import Player, close_all, duels, in_waves, take_waits
from .rig import node, p99_ms, resident_kib

PLAYERS = 2000
TLS_PLAYERS = 1000
SECONDS = 15
P99_MS = 50
STEP, STEP_SECONDS, MOST = 1000, 6, 8000
_GIVES_BACK_WITHIN = 11


async def measure() -> dict[str, float]:
    with node() as (server, _):
        await _finish(await duels(server.port, 2))
        empty, blocks_empty = _memory(server)
        players = await duels(server.port, PLAYERS)
        p99 = await _steady_p99(players, SECONDS)
        loaded, blocks_loaded = _memory(server)
        await _finish(players)
        await _until_forgotten(server)
        after, blocks_after = _memory(server)
        players = await duels(server.port, PLAYERS)
        again = resident_kib(server)
        most = PLAYERS if p99 <= P99_MS else 0
        while most == len(players) < MOST:
            players += await duels(server.port, STEP)
            if await _steady_p99(players, STEP_SECONDS) <= P99_MS:
                most = len(players)
        close_all(players)
    return {
        "players": PLAYERS,
        "p99_ms": p99,
        "kib_per_player": round((loaded - empty) / PLAYERS, 1),
        "most_players": most,
        "mib_empty": round(empty / 1024),
        "mib_loaded": round(loaded / 1024),
        "mib_after_races_end": round(after / 1024),
        "mib_loaded_again": round(again / 1024),
        "percent_of_blocks_freed": round(
            100 * (blocks_loaded - blocks_after) / (blocks_loaded - blocks_empty), 1
        ),
    }


async def measure_refill() -> dict[str, float]:
    """The same 500 players, beside an idle solver and beside one that never rests."""
    figures = {}
    for name, pool in (("p99_ms_pool_full", "0"), ("p99_ms_pool_refilling", "100")):
        with node("--pool", pool) as (server, _):
            players = await duels(server.port, 500)
            figures[name] = await _steady_p99(players, 6)
            close_all(players)
    return figures


async def measure_tls() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        cert, key = certificate(Path(folder))
        tls = ssl.create_default_context(cafile=cert)
        with node("--cert", str(cert), "--key", str(key)) as (server, _):
            await _finish(await duels(server.port, 2, tls))
            empty = resident_kib(server)
            players = await duels(server.port, TLS_PLAYERS, tls)
            await _steady_p99(players, 5)
            loaded = resident_kib(server)
            close_all(players)
    return {"kib_per_tls_player": round((loaded - empty) / TLS_PLAYERS, 1)}


def _memory(server: Server) -> tuple[float, float]:
    blocks = server.metric("memory_blocks")
    return resident_kib(server), blocks


async def _steady_p99(players: list[Player], seconds: float) -> float:
    await asyncio.gather(*(player.play_steadily(seconds) for player in players))
    return p99_ms(take_waits(players))


async def _finish(players: list[Player]) -> None:
    await in_waves(player.ask(Done()) for player in players)
    close_all(players)


async def _until_forgotten(server: Server) -> None:
    async with asyncio.timeout(60):
        while server.metric("logs"):
            await asyncio.sleep(0.5)
    await asyncio.sleep(_GIVES_BACK_WITHIN)
