"""Whatever each kind of viewer asks for, at each stage of a window, tells them nothing too soon."""

import asyncio
import contextlib
import random

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import (
    begin,
    challenge,
    table,
    until,
    view,
)
from thieves_protocol import codec
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events, lobby, race, tables, windows
from thieves_protocol.times import HOUR, SECOND
from thieves_server.eventlog.kinds import WINDOW


async def snoop(peer, window, attempts, event):
    """Ask for everything that could carry a score, a card or the seed. Returns all that was heard."""
    requests = [lobby.ListRaces(), lobby.ListRaces(mine=True), windows.GetTurns(), windows.GetCalendar()]
    requests += [lobby.GetProfile("First"), lobby.GetReplay(window)]
    requests += [events.GetReport(event), events.GetEventLog(event), tables.ShowTable("This deal")] * bool(
        event
    )
    for id in attempts:
        requests += [lobby.GetReplay(id), race.Resume(id), race.Watch(race=id)]
    for request in requests:
        with contextlib.suppress(Refusal):
            await peer.ask(request)
    await asyncio.sleep(1)
    return list(peer.heard)


def scores_and_cards_of_first(heard, race_of_first):
    for reply in heard:
        match reply:
            case windows.WindowView():
                yield from (
                    row
                    for row in reply.rows
                    if not row.you and (row.home or row.place or row.time or row.status)
                )
            case race.RaceView() if reply.race == race_of_first:
                yield reply
            case race.Chat() | lobby.Replay() | events.LiveScores():
                yield reply
            case race.Progress():
                yield from (racer for racer in reply.players if racer.name == "First")
            case tables.Table() if reply.title == "This deal":
                yield from (column for column in reply.columns if column.heading == "Home")
            case lobby.Profile():
                yield from (*reply.tallies, *reply.history)
            case events.Report():
                yield from (row for row in reply.standings.rows if row.home or row.points)
            case events.EventLog():
                yield from (line for line in reply.lines if line.home)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["challenge", "daily", "round"])
@simulated
async def test_nobody_learns_scores_before_their_own_end_or_the_seed_before_the_close(cluster, kind, seed):
    luck, node = random.Random(seed), await cluster.start(max_rate=100_000)
    codes, _ = await node.invites.server_codes()
    boss, viv = await cluster.connect("Boss", code=codes["organiser"]), await cluster.connect("Viv")
    watch, event = luck.choice(["live", "fair", "after"]), ""
    if kind == "challenge":
        first, me, last = await challenge(
            cluster, "First", "Me", "Last", watch=watch, public=True, within=HOUR
        )
        for peer in (boss, viv):
            await peer.ask(race.Watch(view(first).watch))
    elif kind == "daily":
        first, me, last = [await cluster.connect(name) for name in ("First", "Me", "Last")]
        for peer in (first, me, last, boss, viv):
            await peer.ask(windows.Daily())
    else:
        first, me, last = await cluster.event(
            boss, "First", "Me", "Last", window=HOUR, watch=watch, public=True
        )
        await boss.organise("start")
        event = boss.state.event.event
        await viv.ask(race.Watch(boss.state.event.watch))
    await begin(first)
    window, attempt = view(first).window, first.state.race.race
    secret = (await node.runner.open(WINDOW, window)).state.deal.seed

    async def check(may_see):
        for name, peer in {"Me": me, "Last": last, "Boss": boss, "Viv": viv}.items():
            # A second connection snoops, so that the first keeps its seat.
            heard = await snoop(await cluster.connect(name), window, [attempt], event) + peer.heard
            wire = b"".join(map(codec.encode, heard))
            assert secret not in wire and secret.hex().encode() not in wire
            assert bool(list(scores_and_cards_of_first(heard, attempt))) == (name in may_see), name
            assert name == "Me" or not peer.all(race.Board)

    await first.ask(race.Say("the ace is on top"))
    await check(())
    await first.score()
    await first.ask(race.Done())
    if event:
        await boss.organise("announce", text="Hello")
    await check(())
    await me.ask(windows.Begin(window))
    assert not me.all(race.Board) or kind == "round"
    await me.until(lambda state: state.board)
    await check(())
    await me.ask(race.Done())
    await check({"Me"})
    assert secret not in b"".join(map(codec.encode, await snoop(first, window, [attempt], event)))
    await cluster.skip((view(last).closes_at - node.runtime.clock.date() - 2) * SECOND)
    for peer in (me, last, boss, viv):
        assert (await until(peer, lambda it: it.phase == "over")).seed == secret
        assert ("First", 1, 1) in table(peer)
        assert (await peer.ask(lobby.GetReplay(window))).records[0].seed == secret.hex()
