"""Every wait for someone ends, also when they have gone."""

import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from thieves_protocol.messages import lobby, race
from thieves_protocol.messages.session import Notice
from thieves_protocol.times import MINUTE


@pytest.mark.parametrize("reason", ["a card home", "a card that went back", "an ended game"])
@simulated
async def test_the_opener_cannot_call_off_a_race_that_has_a_score(cluster, reason):
    ana, bob = await cluster.racing("Ana", "Bob", deal="1")
    await (bob.ask(race.Done()) if reason == "an ended game" else bob.score())
    if reason == "a card that went back":
        await bob.play("undo")
    assert await ana.refused(race.Cancel()) == "started"


@simulated
async def test_the_opener_cannot_call_off_a_match_between_its_games(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", best_of=3)
    await ana.ask(race.Forfeit())
    await bob.ask(race.Done())
    await ana.until(lambda state: state.race.game_number == 2)
    assert await ana.refused(race.Cancel()) == "started"


@simulated
async def test_start_leaves_out_whoever_is_away_and_not_ready_and_names_whoever_else_it_waits_for(cluster):
    ana, bob, cy = await cluster.seated("Ana", "Bob", "Cy")
    cy.cut()
    await ana.ask(race.Ready())
    assert "Cy (away)" in await ana.until(lambda state: state.race.note)
    await ana.ask(race.Start())
    assert ana.state.latest(Notice).text == "waiting for Bob to get ready"
    await start_racing(bob)
    assert [racer.name for racer in bob.state.progress.players] == ["Ana", "Bob"]
    assert (await (await cluster.connect("Cy")).ask(lobby.ListRaces(mine=True))).races == []


@simulated
async def test_start_does_not_throw_out_the_only_rival(cluster):
    ana, bob = await cluster.seated("Ana", "Bob")
    bob.cut()
    await asyncio.sleep(1)
    assert await ana.refused(race.Start()) == "alone"
    assert len(ana.state.progress.players) == 2


@simulated
async def test_the_opener_frees_a_seat_and_its_player_is_told(cluster):
    ana, bob, cy = await cluster.seated("Ana", "Bob", "Cy")
    assert await bob.refused(race.FreeSeat(2)) == "not-opener"
    assert await ana.refused(race.FreeSeat(0)) == "not-allowed"
    await ana.ask(race.FreeSeat(1, "Bob"))
    assert await ana.refused(race.FreeSeat(1, "Bob")) == "stale"
    assert (bob.dismissal.code, cy.state.race.you) == ("no-seat", 1)
    await (await cluster.connect("Dee")).ask(race.Join(ana.state.race.join))


@simulated
async def test_the_next_player_takes_over_a_waiting_room_whose_opener_has_gone(cluster):
    ana, bob, cy = await cluster.seated("Ana", "Bob", "Cy")
    ana.cut()
    await asyncio.sleep(115)
    assert await bob.refused(race.Start()) == "not-opener"
    await bob.until(lambda state: state.race.opener)
    await bob.ask(race.Start())
    await start_racing(bob, cy)


@pytest.mark.parametrize("apart", [False, True], ids=["one node", "two nodes"])
@simulated
async def test_a_rematch_waits_and_says_why_if_whoever_asked_has_gone(cluster, apart):
    nodes = [await cluster.start(), await cluster.start()]
    ana, bob = await cluster.racing("Ana", "Bob", nodes=[nodes[0], nodes[apart]])
    for peer in (ana, bob):
        await peer.ask(race.Done())
    await ana.ask(race.Rematch())
    rematch = ana.state.race.race
    ana.cut()
    await asyncio.sleep(1)
    await bob.ask(race.Rematch())
    await asyncio.sleep(10)
    assert (bob.state.race.phase, bob.state.race.note) == ("waiting", "waiting for Ana (away) to get ready")
    ana = await cluster.connect("Ana")
    await ana.ask(race.Resume(rematch))
    await start_racing(ana)


@simulated
async def test_two_nodes_asked_for_a_rematch_at_once_start_it(cluster):
    pair = await cluster.racing("Ana", "Bob", nodes=[await cluster.start(), await cluster.start()])
    for peer in pair:
        await peer.ask(race.Done())
    await asyncio.sleep(1)
    for peer in pair:
        await peer.ask(race.Rematch())
    await pair[0].until(lambda state: state.race.phase == "racing")


@simulated
async def test_hurry_ends_the_games_of_those_away_for_two_minutes_as_they_stand(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", deal="1")
    await bob.score()
    await ana.ask(race.Done())
    for _ in range(2):
        bob.cut()
        await asyncio.sleep(110)
        assert (await ana.refused(race.Hurry()), ana.state.race.can_hurry) == ("not-over", False)
        bob = await cluster.connect("Bob")
        await bob.ask(race.Resume(ana.state.race.race))
    bob.cut()
    await ana.until(lambda state: state.race.can_hurry, 125)
    assert ana.state.latest(Notice).code == "can-hurry"
    await ana.ask(race.Hurry())
    assert [(it.name, it.home, it.status) for it in ana.state.result.places] == [
        ("Bob", 1, "done"),
        ("Ana", 0, "done"),
    ]


@simulated
async def test_a_hurried_bot_is_charted_and_replayed_at_the_times_that_it_would_have_taken(cluster):
    (ana,) = await cluster.racing("Ana", players=2, bots=("easy",), deal="1")
    await ana.ask(race.Done())
    await ana.ask(race.Hurry())
    await ana.until(lambda state: state.result, 5)
    times = ana.state.chart.seats[1]
    assert len(set(times)) == len(times) > 3
    assert MINUTE < times[-1] == ana.state.result.places[0].time <= ana.state.race.elapsed
    record = (await ana.ask(lobby.GetReplay(ana.state.race.race))).records[0]
    assert set(times) <= set(record.times)


@pytest.mark.parametrize("format", ["all-play", "knockout"])
@simulated
async def test_an_event_does_not_wait_for_bots_once_every_person_has_finished(cluster, format):
    olga = await cluster.connect("Olga")
    (ana,) = await cluster.event(olga, "Ana", format=format, rounds=2, break_time=0, bots=("easy",) * 3)
    await olga.organise("start")
    for round in ["round 1", "round 2"] if format == "all-play" else ["semi-finals"]:
        await ana.until(lambda state, at=round: state.board and at in state.race.title, 5)
        await ana.ask(race.Forfeit())
    await olga.until(lambda state: state.event.phase == "over", 10)


@simulated
async def test_each_in_a_waiting_room_is_told_what_it_waits_for(cluster):
    ana, bob, cy = await cluster.seated("Ana", "Bob", "Cy")
    await ana.ask(race.Ready())
    assert ana.state.race.waiting == race.Sentence("Waiting for Bob and Cy to get ready.")
    assert bob.state.race.waiting == race.Sentence("The race starts when everyone is ready.", code="ready")
    cy.cut()
    await ana.until(lambda state: state.race.note)
    assert ana.state.race.waiting == race.Sentence("Waiting for Bob, Cy (away) to get ready.", "warning")
    await ana.ask(race.FreeSeat(2))
    assert ana.state.race.waiting.text == "Waiting for 1 more player."
    await ana.ask(race.Start())
    await start_racing(bob)
    assert bob.state.race.waiting == race.Sentence()


@simulated
async def test_a_short_wait_is_worded_around_the_time_left(cluster):
    ana, bob = [await cluster.connect(name) for name in ("Ana", "Bob")]
    for peer in (ana, bob):
        await peer.ask(lobby.Queue())
    for peer in (ana, bob):
        await peer.until(lambda state: state.race)
    await ana.ask(race.Ready())
    assert ana.state.race.waiting == race.Sentence("The race is called off if they are not ready in {left}.")
    assert bob.state.race.waiting == race.Sentence("Time left to get ready: {left}.", code="ready")
