"""Events of 256 entrants who all follow them: checking in, pairing a Swiss round, and a league's attempts.

`python -m bench.following [SOURCE]` measures the server in that source tree, or else this one.
"""

import asyncio
import gc
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tests.support.servers import Server
from thieves_protocol.messages.events import MOST_ENTRANTS, OpenEvent, Organise
from thieves_protocol.messages.race import Done, Join, Options
from thieves_protocol.messages.windows import Begin
from thieves_protocol.times import DAY

from .bystanders import Bystanders, bystanders
from .events import ENTRANTS, dealt, play_briefly
from .players import Fields, Player, close_all, in_waves
from .rig import cpu_seconds, node

RUNS = 3
CHECK_INS_A_SECOND = 16
SWISS_ROUNDS = 2
_MOVES = 10
_BREAK_SECONDS = 1.5


async def measure(source: Path | None = None) -> dict[str, float]:
    with node(source=source) as (server, _):
        # An earlier release lets only those who say this into a league.
        arrivals = (Player.sign_in(server.port, knows=["windows"]) for _ in range(1 + ENTRANTS))
        organiser, *players = await in_waves(arrivals)
        async with bystanders(server.port) as others:
            figures = await _swiss(organiser, players, others)
            figures |= await _open_league(organiser, players, others)
            with others.during("league"):
                await _attempt(server, players, 1)
        # The bystanders have gone, so all the CPU is the attempt's.
        figures |= await _attempt(server, players, 2)
        close_all([organiser, *players])
    return figures | others.figures()


async def _swiss(organiser: Player, players: list[Player], others: Bystanders) -> dict[str, float]:
    await organiser.ask(OpenEvent("Swiss", Options(players=MOST_ENTRANTS, countdown=1000), "swiss", 5))
    figures = await _check_in("check_in", organiser, players, others, 1 / CHECK_INS_A_SECOND)
    for round in range(1, SWISS_ROUNDS + 1):
        with others.during("pairing_and_seating"):
            with others.during("pairing"):
                await organiser.ask(Organise(organiser.latest["event"]["event"], "start", round=round))
            await dealt(organiser, players, round)
        with others.during("round_ending"):
            await in_waves(play_briefly(player, number % 4) for number, player in enumerate(players))
            await _all_see(players, lambda latest, round=round: latest["standings"].get("rounds") == round)
        # Moves that the round's end has delayed must not count against what comes next.
        await asyncio.sleep(_BREAK_SECONDS)
    return figures


async def _open_league(organiser: Player, players: list[Player], others: Bystanders) -> dict[str, float]:
    await organiser.ask(OpenEvent("League", Options(players=MOST_ENTRANTS, countdown=0), "swiss", window=DAY))
    figures = await _check_in("rush", organiser, players, others, 0)
    with others.during("league_opening"):
        await organiser.ask(Organise(organiser.latest["event"]["event"], "start"))
        await _all_see(players, lambda latest: latest.get("window", {}).get("entered") == ENTRANTS)
    return figures


async def _check_in(
    name: str, organiser: Player, players: list[Player], others: Bystanders, gap: float
) -> dict[str, float]:
    """Until everybody has the whole list. With no `gap`, each comes as soon as the last is answered."""
    event, everybody = organiser.latest["event"], [organiser, *players]
    before, began = _bytes(everybody), time.monotonic()
    with others.during(name):
        for number, player in enumerate(players):
            await asyncio.sleep(began + number * gap - time.monotonic())
            await player.ask(Join(event["join"]))
        last_came = time.monotonic()
        await _all_see(players, lambda latest: len(latest["standings"]["rows"]) == ENTRANTS)
    return {
        f"{name}_s": last_came - began,
        f"{name}_mb": (_bytes(everybody) - before) / 1e6,
        f"{name}_all_know_after_s": time.monotonic() - last_came,
    }


async def _attempt(server: Server, players: list[Player], count: int) -> dict[str, float]:
    """Everybody sees it begin before it ends, as they do when a game takes minutes."""
    player, cpu, before = players[count], cpu_seconds(server), _bytes(players)
    await player.ask(Begin(player.latest["window"]["window"]))
    await player.until(lambda latest: "board" in latest)
    await _all_see(players, lambda latest: any(row["turn"] == "playing" for row in latest["window"]["rows"]))
    for _ in range(_MOVES):
        await player.move()
    await player.ask(Done())
    ended = time.monotonic()
    await _all_see(players, lambda latest: latest["window"].get("played") == count)
    return {
        "attempt_cpu_ms": (cpu_seconds(server) - cpu) * 1000,
        "attempt_mb": (_bytes(players) - before) / 1e6,
        "attempt_all_know_after_s": time.monotonic() - ended,
    }


async def _all_see(players: list[Player], condition: Callable[[dict[str, Fields]], object]) -> None:
    for player in players:
        await player.until(condition)


def _bytes(players: list[Player]) -> int:
    return sum(player.bytes for player in players)


def main(source: Path | None) -> None:
    # The players' own pauses for collection would slow the pace at which they come.
    gc.disable()
    runs = [asyncio.run(measure(source)) for _ in range(RUNS)]
    print(f"{'':40}{'median':>10}{'least':>10}{'most':>10}")
    for name in runs[0]:
        values = [run[name] for run in runs]
        print(f"{name:40}{statistics.median(values):10.1f}{min(values):10.1f}{max(values):10.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None)
