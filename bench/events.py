"""Big events over real sockets and a real Redis: a five-round Swiss, and an all-play round."""

import asyncio
import json
import random
import time

from thieves_protocol.messages.events import MOST_ENTRANTS, Format, OpenEvent, Organise
from thieves_protocol.messages.race import Done, Join, Options

from .bystanders import bystanders
from .players import Player, close_all, in_waves, take_waits
from .rig import node, p99_ms

ENTRANTS = 256
SWISS_ROUNDS = 5
ALL_PLAY_SECONDS = 12


async def measure() -> dict[str, float]:
    with node() as (server, _):
        return await _swiss(server.port) | await _all_play(server.port)


async def _swiss(port: int) -> dict[str, float]:
    """A round's time runs from the organiser's key until its race is open."""
    organiser, players = await _event(port, "swiss", SWISS_ROUNDS)
    luck, pairings = random.Random(1), []
    async with bystanders(port) as others:
        with others.during("swiss"):
            for round in range(1, SWISS_ROUNDS + 1):
                began = time.monotonic()
                with others.during("swiss_pairing"):
                    await _start(organiser, round)
                pairings.append(time.monotonic() - began)
                await dealt(organiser, players, round)
                await in_waves(play_briefly(player, luck.randrange(8)) for player in players)
                await organiser.until(lambda latest, round=round: latest["standings"].get("rounds") == round)
    close_all([organiser, *players])
    return {"swiss_longest_pairing_s": float(f"{max(pairings):.2f}")} | others.figures()


async def _all_play(port: int) -> dict[str, float]:
    organiser, players = await _event(port, "all-play", 1)
    await _start(organiser, 1)
    await dealt(organiser, players, 1)
    await asyncio.gather(*(player.play_steadily(ALL_PLAY_SECONDS) for player in players))
    close_all([organiser, *players])
    return {"all_play_p99_ms": p99_ms(take_waits(players))}


async def _event(port: int, format: Format, rounds: int) -> tuple[Player, list[Player]]:
    organiser = await Player.sign_in(port)
    await organiser.ask(OpenEvent("League", Options(players=MOST_ENTRANTS, countdown=1000), format, rounds))

    async def enter() -> Player:
        player = await Player.sign_in(port)
        await player.ask(Join(organiser.latest["event"]["join"]))
        return player

    return organiser, await in_waves(enter() for _ in range(ENTRANTS))


async def _start(organiser: Player, round: int) -> None:
    await organiser.ask(Organise(organiser.latest["event"]["event"], "start", round=round))


async def dealt(organiser: Player, players: list[Player], round: int) -> None:
    await organiser.until(lambda latest: latest["event"].get("round") == round and "race" in latest["event"])
    wanted = organiser.latest["event"]["race"], "racing"
    for player in players:
        await player.until(lambda it: "race" in it and (it["race"]["race"], it["race"]["phase"]) == wanted)
        await player.until(
            lambda latest: latest.get("board", {}).get("step") == 0 and "offers" in latest["board"]
        )


async def play_briefly(player: Player, moves: int) -> None:
    for _ in range(moves):
        await player.move()
    await player.ask(Done())
    del player.latest["board"]


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure())))
