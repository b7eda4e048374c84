import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import (
    begin,
    play,
    until,
    view,
)
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events, race, windows
from thieves_protocol.times import DAY, HOUR, MINUTE, SECOND
from thieves_server.service.windows.windows import Windows


async def follow(cluster, name, event):
    peer = await cluster.connect(name)
    await peer.ask(events.FollowEvent(event, seat=True))
    return peer


@pytest.mark.parametrize("format", ["all-play", "swiss", "round-robin", "knockout"])
@simulated
async def test_a_week_long_league_across_restarts_and_an_outage_at_a_windows_end(cluster, format):
    olga, names = await cluster.connect("Olga"), ["Ana", "Bob", "Cy", "Dee"]
    await cluster.event(olga, *names, format=format, rounds=3, break_time=0, window=3 * DAY, deal="1")
    event = olga.state.event.event
    await olga.organise("start")
    for round in range(1, 3 if format == "knockout" else 4):
        # Ana is always the quickest, and Dee never comes.
        for think, name in enumerate(names[:3], 1):
            await cluster.stop(cluster.nodes[0])
            await cluster.skip(23 * HOUR, outage=True)
            peer = await follow(cluster, name, event)
            title = (", semi-finals", ", final")[round - 1] if format == "knockout" else f"round {round}"
            await until(peer, lambda it, title=title: title in it.title)
            if view(peer).turn:
                await play(peer, 1, think)
                assert not any(racer.ghost for it in peer.all(race.Progress) for racer in it.players)
        if peer.state.event.round == round and peer.state.event.phase == "playing":
            await cluster.stop(cluster.nodes[0])
            await cluster.skip(5 * HOUR, outage=True)
            peer = await follow(cluster, "Ana", event)
            await until(peer, lambda it: "server was down" in it.note)
            await cluster.skip(DAY - 10 * SECOND)
            await asyncio.sleep(15)
    report = await peer.ask(events.GetReport(event))
    assert (report.standings.final, report.standings.rows[0].name) == (True, "Ana")
    assert {round.marks[3].outcome for round in report.rounds} <= {"absent", "out"}
    assert all(deal.over for round in report.rounds for deal in round.deals)


@simulated
async def test_a_round_closes_early_once_people_and_bots_have_played_or_been_withdrawn(cluster):
    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob", rounds=1, window=DAY, bots=("easy",))
    await olga.organise("start")
    await play(ana)
    await until(olga, lambda it: [row.name for row in it.rows if row.turn != "played"] == ["Bob"])
    assert await olga.refused(events.Organise(olga.state.event.event, "no-show", "Ana")) == "playing"
    await olga.organise("withdraw", "Bob")
    await olga.until(lambda state: state.event.phase == "over", 5)
    assert [row.name for row in olga.state.latest(events.Standings).rows] == ["Easy 1 (bot)", "Ana", "Bob"]
    assert await bob.refused(windows.Begin(view(bob).window)) == "ended"


@simulated
async def test_the_organiser_extends_a_window_and_voids_its_deal(cluster):
    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob", window=MINUTE)
    event = olga.state.event.event
    await olga.organise("start")
    first = await until(ana, lambda it: it.turn)
    assert await ana.refused(events.ExtendWindow(event, HOUR)) == "not-allowed"
    assert await olga.refused(events.ExtendWindow(event, 32 * DAY)) == "bad-input"
    await olga.ask(events.ExtendWindow(event, HOUR))
    await asyncio.sleep(90)
    assert (view(ana).closes_at - first.closes_at, olga.state.event.log[-1].text) == (
        3600,
        "extended round 1 by 1h",
    )
    await begin(ana)
    await olga.organise("void", race=first.window, text="a mistake")
    await until(ana, lambda it: it.window != first.window)
    assert ana.all(race.RaceView)[-1].phase == "cancelled"
    voided = [it for it in ana.all(windows.WindowView) if it.window == first.window][-1]
    assert voided.void and not any(row.place for row in voided.rows)
    for peer in (ana, bob):
        await play(peer)
    await olga.until(lambda state: state.event.phase == "break")


@simulated
async def test_a_listed_name_can_be_claimed_mid_window_and_a_moved_seat_gets_no_second_attempt(cluster):
    olga = await cluster.connect("Olga")
    await cluster.event(olga, "Ana", window=DAY)
    event = olga.state.event.event
    (listed,) = (await olga.ask(events.AddEntrants(event, ["Bea"], check_in=True))).passes
    await olga.organise("start")
    bea = await cluster.connect("Bea")
    await bea.ask(race.Join(listed.code))
    assert [turn.kind for turn in (await bea.ask(windows.GetTurns())).turns] == ["round"]
    await play(bea)
    (moved,) = (await olga.ask(events.MoveSeat(event, "Bea"))).passes
    laptop = await cluster.connect("Bea 2")
    await laptop.ask(race.Join(moved.code))
    assert await laptop.refused(windows.Begin(view(laptop).window)) == "ended"
    assert len(view(laptop).rows) == 2


@simulated
async def test_an_abandoned_league_is_closed_in_the_end(cluster):
    olga = await cluster.connect("Olga")
    peers = await cluster.event(olga, "Ana", "Bob", window=31 * DAY, break_time=0)
    for peer in peers:
        peer.cut()
    await olga.organise("start")
    await cluster.skip(31 * DAY - 2 * SECOND)
    assert "nobody came" in await olga.until(lambda state: state.event.note)
    await olga.organise("start")
    await cluster.skip(61 * DAY)
    await asyncio.sleep(5)
    assert not cluster.memory.logs


@simulated
async def test_a_void_pays_for_the_deal_that_replaces_it(cluster):
    olga = await cluster.connect("Olga")
    await cluster.event(olga, "Ana", players=512, window=DAY)
    event = olga.state.event.event
    await olga.ask(events.AddEntrants(event, [f"Player {number}" for number in range(511)], check_in=True))
    await olga.organise("start")
    voided = []
    with pytest.raises(Refusal, match="too much lately"):
        while True:
            voided.append((await until(olga, lambda it: it.window not in voided)).window)
            await olga.organise("void", race=voided[-1], text="again")
    assert len(voided) < 25


@simulated
async def test_an_earlier_rounds_result_can_be_seen_while_the_next_is_open(cluster):
    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob", rounds=3, break_time=0, window=DAY)
    await olga.organise("start")
    await play(ana)
    first = view(ana).window
    ana.cut()
    await play(bob)
    await until(bob, lambda it: it.window != first and it.turn)
    ana = await cluster.connect("Ana")
    await ana.ask(windows.FollowWindow(first, seat=False))
    assert (view(ana).window, len(view(ana).seed)) == (first, 32)
    assert [turn.phase for turn in (await ana.ask(windows.GetTurns())).turns] == ["open"]


@pytest.mark.parametrize("how", ["own wish", "withdraw", "no-show"])
@simulated
async def test_someone_who_is_back_in_has_their_one_attempt_at_the_open_round(cluster, how):
    olga = await cluster.connect("Olga")
    ana, _ = await cluster.event(olga, "Ana", "Bob", window=DAY)
    event = olga.state.event.event
    await olga.organise("start")
    await until(ana, lambda it: it.turn)
    await (ana.ask(events.Withdraw(event, True)) if how == "own wish" else olga.organise(how, "Ana"))
    assert await ana.refused(windows.Begin(view(ana).window)) == "ended"
    await (ana.ask(events.Withdraw(event, False)) if how == "own wish" else olga.organise("check-in", "Ana"))
    await play(ana)
    await until(ana, lambda it: it.turn == "played")
    await olga.organise("withdraw", "Ana")
    await olga.organise("check-in", "Ana")
    assert await ana.refused(windows.Begin(view(ana).window)) == "ended"


@simulated
async def test_a_seat_does_not_move_during_its_attempt(cluster):
    olga = await cluster.connect("Olga")
    ana, _ = await cluster.event(olga, "Ana", "Bob", window=DAY)
    move = events.MoveSeat(olga.state.event.event, "Ana")
    await olga.organise("start")
    (earlier,) = (await olga.ask(move)).passes
    await begin(ana)
    laptop = await cluster.connect("Ana 2")
    assert await olga.refused(move) == "playing"
    assert await laptop.refused(race.Join(earlier.code)) == "playing"
    await ana.ask(race.Done())
    await until(ana, lambda it: it.turn == "played")
    await laptop.ask(race.Join(earlier.code))
    await until(laptop, lambda it: it.turn == "played")


@simulated
async def test_followers_share_the_rows_but_each_has_their_own_marked_and_only_scores_they_may_see(cluster):
    olga, names = await cluster.connect("Olga"), ["Ana", "Bob", "Cy", "Dee"]
    peers = await cluster.event(olga, *names, window=DAY, deal="1")
    await olga.organise("start")
    for peer in peers[:2]:
        await play(peer, 1)
    for name, peer in zip(names, peers, strict=True):
        rows = (await until(peer, lambda it: it.played == 2)).rows
        assert sorted(row.name for row in rows) == names
        assert [row.name for row in rows if row.you] == [name]
        assert sum(row.home for row in rows) == (2 if peer in peers[:2] else 0)
    assert not any(row.you or row.home for row in view(olga).rows)


@simulated
async def test_the_last_rounds_result_comes_before_the_final_standings(cluster, monkeypatch):
    sheet = Windows.sheet

    async def slow_sheet(*arguments):
        await asyncio.sleep(1)
        return await sheet(*arguments)

    olga = await cluster.connect("Olga")
    ana, bob = await cluster.event(olga, "Ana", "Bob", format="swiss", rounds=1, window=DAY)
    await olga.organise("start")
    for peer in (ana, bob):
        await peer.until(lambda state: state.window)
    await play(ana)
    monkeypatch.setattr(Windows, "sheet", slow_sheet)
    await play(bob)
    await asyncio.sleep(10)
    result = next(it for it in ana.all(windows.WindowView) if it.phase == "over")
    assert ana.heard.index(result) < ana.heard.index(next(it for it in ana.all(events.Standings) if it.final))
