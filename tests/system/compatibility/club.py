"""A small club's life, as a script for the release's Python: `club.py make PLACE` or `club.py read PLACE`.

It can import only what the release had, so it shares nothing with tests/support.
"""

import asyncio
import contextlib
import sys

import msgspec
from msgspec.structs import replace

from thieves_client.client import Client
from thieves_protocol.messages import events, lobby, race

NAMES = ("Ana", "Bob", "Cy", "Zoë")
# A limit far longer than a test, so that no clock runs out.
DAY = 24 * 60 * 60 * 1000


async def make(ana, bob, cy, zoe):
    """Leaves a rated duel and a bot race that are over, an event between rounds, and a live race."""
    for player in (ana, bob):
        await player.send(lobby.Queue())
    for player in (ana, bob):
        await player.until(lambda state: state.race)
    await start(ana, bob)
    await bob.play("draw")
    await finish(ana, bob)

    await cy.open_race(race.Options(game="josephine", deal="7", bots=("easy",), countdown=0))
    await start(cy)
    await score(cy)
    await cy.send(race.Done())
    await cy.send(race.Hurry())
    await cy.until(lambda state: state.result)

    await first_round(ana, [ana, bob, cy, zoe])

    await ana.open_race(race.Options(game="forty-and-eight", limit=DAY, countdown=0, public=True))
    await bob.send(race.Join(ana.state.race.join))
    await start(ana, bob)
    await cy.send(race.Watch(ana.state.race.watch))
    await score(ana)
    await score(bob)
    await bob.play("undo")
    await ana.send(race.Say("tea first"))
    await cy.until(lambda state: state.chat and 0 in state.boards and state.boards[0].home == 1)
    assert cy.state.boards[0].columns == ana.state.board.columns

    # History is written a moment after a result is sent.
    for player, races in ((ana, 2), (bob, 2), (cy, 2), (zoe, 1)):
        while len((await player.send(lobby.GetProfile())).history) < races:
            await asyncio.sleep(0.2)


async def first_round(organiser, players):
    options = race.Options(players=8, limit=DAY, countdown=0)
    await organiser.send(events.OpenEvent("Club night", options, "swiss", rounds=2))
    event = organiser.state.event
    for player in players:
        await player.send(race.Join(event.join))
    await organiser.send(events.Organise(event.event, "announce", text="Welcome"))
    await organiser.send(events.Organise(event.event, "start"))
    for player in players:
        await player.until(lambda state: state.board and state.race.event)
    await finish(*players)
    await organiser.until(lambda state: state.latest(events.Standings).rounds == 1)
    for player in players:
        await player.send(race.Leave())


async def start(*players):
    for player in players:
        await player.send(race.Ready())
    for player in players:
        await player.until(lambda state: state.board)


async def score(player):
    while not (homing := [move for move in player.state.board.legal if move.endswith(">f")]):
        await player.play("draw")
    await player.play(homing[0])


async def finish(winner, *others):
    await score(winner)
    for player in (winner, *others):
        await player.send(race.Done())
    for player in (winner, *others):
        await player.until(lambda state: state.verified)


async def read(ana, bob, cy, zoe):
    """Prints everything that the players can ask for."""

    async def ask(player, request):
        return replace(await player.send(request), id=0)

    profiles = {player.name: await ask(player, lobby.GetProfile()) for player in (ana, bob, cy, zoe)}
    past = {past.race for profile in profiles.values() for past in profile.history}
    (event,) = (await ask(ana, events.ListEvents())).events
    (live,) = (await ask(ana, lobby.ListRaces(mine=True))).races
    for player in (ana, bob):
        await player.send(race.Resume(live.race))
    while not (public := (await ask(zoe, lobby.ListRaces())).races):
        await asyncio.sleep(0.2)
    seen = {
        "games": [game.name for game in (await ask(zoe, lobby.ListGames())).games],
        "public": [listing.race for listing in public],
        "leaderboard": await ask(zoe, lobby.GetLeaderboard()),
        "profiles": profiles,
        "replays": {id: await ask(ana, lobby.GetReplay(id)) for id in past},
        "event": event,
        "report": await ask(ana, events.GetReport(event.event)),
        "log": await ask(zoe, events.GetEventLog(event.event)),
        "race": ana.state.race,
        "boards": {player.name: player.state.board for player in (ana, bob)},
        "chat": list(bob.state.chat),
    }
    sys.stdout.buffer.write(msgspec.json.encode(seen))


async def main(action, place):
    async with asyncio.timeout(90), contextlib.AsyncExitStack() as stack:
        players = [await stack.enter_async_context(Client(place, name)) for name in NAMES]
        await {"make": make, "read": read}[action](*players)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
