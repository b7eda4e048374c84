"""Driving events through real clients."""

import asyncio
import secrets

from tests.support.races import accept
from tests.support.servers import CLIENT
from thieves_protocol.messages import events as m
from thieves_protocol.messages.race import Done, Options


async def hold(organiser, format="all-play", rounds=0, break_time=None, **options):
    options = Options(**{"players": m.MOST_ENTRANTS, "countdown": 0} | options)
    await organiser.send(
        m.OpenEvent("Tuesday Club", options, format, rounds, break_time, secrets.token_bytes(16))
    )
    return organiser.state.event


async def entered(connect, place, organiser, names):
    invite = organiser.invite(organiser.state.event.join)
    return [await accept(connect, place, name, invite) for name in names]


def do(organiser, action, name="", **fields):
    return organiser.send(m.Organise(organiser.state.event.event, action, name, **fields))


def report(client):
    return client.ask(m.GetReport(client.state.event.event), m.Report)


async def dealt(client, round):
    """Wait for my cards in this round's latest deal."""

    def holding(state):
        at_it = state.event.round == round and state.race and state.race.race == state.event.race
        return at_it and state.race.phase == "racing" and state.board

    return await client.until(holding)


async def seated_in(round, organiser, players):
    """Those who have a game in this round, once they have their cards."""
    await organiser.until(lambda state: state.event.round == round)
    tables = (await report(organiser)).rounds[round - 1].tables
    numbers = {player for table in tables if len(table) > 1 for player in table}
    seated = [player for player in players if player.state.event.you in numbers]
    for player in seated:
        await dealt(player, round)
    return seated


async def all_done(players):
    await asyncio.gather(*(player.send(Done()) for player in players))


async def standings_after(client, rounds):
    def found(state):
        standings = state.latest(m.Standings)
        return standings if standings and standings.rounds == rounds else None

    return await client.until(found)


async def thieves(*arguments, status=0):
    """Run a command to its end. Returns what it printed, or its one line of complaint."""
    pipes = dict.fromkeys(("stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(*CLIENT, *map(str, arguments), **pipes)
    out, error = await process.communicate()
    assert process.returncode == status, error
    assert len(error.splitlines()) == bool(status), error
    return (error if status else out).decode()
