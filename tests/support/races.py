"""Driving races through real clients."""

import asyncio
import functools
import json
import subprocess

from tests.support.servers import CLIENT
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.race import Done, Options, Ready
from thieves_protocol.shuffle import numbered_deck
from thieves_server.rules.board import deal
from thieves_server.rules.games import find_game
from thieves_server.solver.search import solve


@functools.cache
def a_win(game="forty-and-eight"):
    """The number of a deal that the solver wins quickly, and its moves."""
    rules = find_game(game)
    for number in range(1, 100):
        polls = iter(range(150))
        if win := solve(
            rules, deal(rules, numbered_deck(number)), lambda polls=polls: next(polls, None) is None
        ):
            return str(number), [str(move) for move in win.moves]
    raise AssertionError("the solver won nothing")


async def seated(connect, places, names=("Ana", "Bob"), **options):
    """Clients in one waiting room. `places` is a server, or one for each name."""
    places = places if isinstance(places, list) else [places] * len(names)
    host = await connect(places[0], names[0])
    await host.open_race(Options(**{"players": len(names), "countdown": 0} | options))
    clients = [host]
    for place, name in zip(places[1:], names[1:], strict=True):
        clients.append(await accept(connect, place, name, host.invite(host.state.race.join)))
    return clients


async def accept(connect, place, name, invite):
    client = await connect(place, name, invite=invite)
    await client.accept()
    return client


async def start(*clients):
    for client in clients:
        await client.send(Ready())
    for client in clients:
        # The scores come in a message of their own, and until then they are the waiting room's.
        await client.until(lambda it: it.board and it.me and it.me.status not in ("waiting", "ready"))


async def racing(connect, places, names=("Ana", "Bob"), **options):
    clients = await seated(connect, places, names, **options)
    await start(*clients)
    return clients


async def watching(connect, place, racer, name="Viv"):
    return await accept(connect, place, name, racer.invite(racer.state.race.watch))


async def finish(*clients):
    """Everyone says done. Returns the result."""
    race = clients[0].state.race.race
    for client in clients:
        await client.send(Done())
    return [await result_of(client, race) for client in clients][0]  # noqa: RUF015


async def result_of(client, race=None):
    race = race or client.state.race.race

    def heard(_):
        return next(
            (r for r in reversed(client.heard) if type(r).__name__ == "Result" and r.race == race), None
        )

    return await client.until(heard)


async def score(client):
    """Send at least one card home."""
    while not (homing := [move for move in client.state.board.offers if move.endswith(">f")]):
        await client.play("draw")
    await client.play(homing[0])


async def refusal(answer):
    try:
        await answer
    except Refusal as refused:
        return refused
    raise AssertionError("it was not refused")


class Script:
    """A real client process in JSON lines mode."""

    def __init__(self, *arguments, command=CLIENT, **options):
        self.lines = []
        self._command, self._options = [*command, *map(str, arguments), "--json"], options

    async def __aenter__(self):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = await asyncio.create_subprocess_exec(*self._command, **pipes, **self._options)
        return self

    async def __aexit__(self, *_):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.communicate()

    def say(self, *commands):
        self.process.stdin.write("".join(f"{command}\n" for command in commands).encode())

    async def next(self, kind, **fields):
        while text := await self.process.stdout.readline():
            self.lines.append(line := json.loads(text))
            if line["type"] == kind and fields.items() <= line.items():
                return line
        raise AssertionError(
            f"it ended with no {kind}: {await self.process.stderr.read()}, {self.lines[-5:]}"
        )

    async def end(self):
        self.process.stdin.close()
        return await self.process.wait()
