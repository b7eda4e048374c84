"""How quick the curses client feels. Run `python -m bench.keys`.

Both times end when the terminal has been sent the last byte of the screen that shows the change.
"""

import asyncio
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.support.servers import Proxy, Server, stop_local_server
from tests.support.terminal import Terminal, winning_game
from thieves_protocol.notation import DRAW

_ROUND_TRIP = 0.150
_DEAL = 27
_CARD_MOVES = 60
_STARTS = 5
_PATIENCE = 30
_SIZES = {"key_to_screen_p95_ms": (80, 24), "key_to_large_screen_p95_ms": (200, 60)}


async def measure() -> dict[str, float]:
    return await asyncio.to_thread(_measure)


def _measure() -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        starts = [_start(Path(folder, f"start-{number}")) for number in range(_STARTS)]
        with Server(Path(folder, "server")) as server, Proxy(server.port, latency=_ROUND_TRIP / 2) as link:
            for name, size in _SIZES.items():
                args = ("solo", "--deal", _DEAL, "--new", "--server", link.place)
                with Terminal(Path(folder, "player"), *args, size=size) as terminal:
                    times = _card_moves(terminal)
                figures[name] = round(statistics.quantiles(times, n=20)[-1] * 1000, 1)
    return figures | {"first_screen_s": round(statistics.median(starts), 2)}


def _start(home: Path) -> float:
    """A new user's menu. Its local server starts behind it."""
    began = time.perf_counter()
    try:
        with Terminal(home) as terminal:
            seconds = _until(terminal, lambda: "Race a bot" in terminal.text) - began
            terminal.expect("link ok")
    finally:
        stop_local_server(home)
    return seconds


def _card_moves(terminal: Terminal) -> list[float]:
    times: list[float] = []
    terminal.expect("Q end")
    for count, (move, keys, _) in enumerate(winning_game(_DEAL), 1):
        if keys.startswith("m"):
            terminal.type(keys[:-1])
            terminal.expect("to where")
        began = time.perf_counter()
        terminal.type(keys[-1])
        shown = _until(terminal, lambda count=count: f" {count} move" in terminal.text)
        if move != DRAW:
            times.append(shown - began)
        # Only the server's answer brings the count of moves to undo.
        terminal.expect(f" {count} to undo")
        if len(times) == _CARD_MOVES:
            break
    return times


def _until(terminal: Terminal, shown: Callable[[], bool]) -> float:
    """Output is read before the screen is looked at, which takes longer than drawing it."""
    while terminal.read(_PATIENCE):
        if shown():
            return terminal.heard_at
    raise TimeoutError(f"the client stopped drawing:\n{terminal.text}")


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure())))
