import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import organiser
from tests.unit.server.service.windows.players import (
    begin,
    challenge,
    play,
    table,
    until,
    view,
)
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import lobby, race, windows
from thieves_protocol.messages.club import RenameMember
from thieves_protocol.messages.session import Moderate
from thieves_protocol.records import spell_record
from thieves_protocol.shuffle import commitment
from thieves_protocol.times import DAY, MINUTE, SECOND
from thieves_server.store.base import Unavailable


@simulated
async def test_two_play_days_apart_on_their_own_clocks_and_the_seed_comes_last(cluster):
    await cluster.start()
    ana, bob = await challenge(cluster, "Ana", "Bob", node=await cluster.start(), deal="1")
    await play(ana, 2, think=60)
    assert (view(ana).phase, table(ana)[0], ana.state.result.secret) == ("open", ("Ana", 1, 2), True)
    assert await ana.refused(windows.Begin(view(ana).window)) == "ended"
    await cluster.skip(3 * DAY)
    await play(bob, 2, think=10)
    for peer in (ana, bob):
        assert (await until(peer, lambda it: it.phase == "over")).number == "1"
        assert table(peer) == [("Bob", 1, 2), ("Ana", 2, 2)]
        profile = await peer.ask(lobby.GetProfile())
        assert ([place.name for place in profile.history[0].places], profile.ratings) == (["Bob", "Ana"], [])
    records = (await ana.ask(lobby.GetReplay(profile.history[0].race))).records
    assert [(record.player, record.place) for record in records] == [("Bob", 1), ("Ana", 2)]


@simulated
async def test_a_ghost_sends_its_cards_home_at_the_times_that_it_did(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob", deal="1")
    await play(ana, 1, think=60)
    await begin(bob)
    seen = []
    for _ in range(2):
        await asyncio.sleep(32)
        seen.append([(it.name, it.home, it.place, it.ghost) for it in bob.state.progress.players])
    assert seen[0] == [("Bob", 0, 1, False), ("Ana (ghost)", 0, 1, True)]
    assert seen[1] == [("Ana (ghost)", 1, 1, True), ("Bob", 0, 2, False)]


@simulated
async def test_any_replay_can_be_raced_as_a_ghost_in_practice(cluster):
    ana, bob = await cluster.racing("Ana", "Bob", deal="1")
    await asyncio.sleep(20)
    await ana.score()
    for peer in (ana, bob):
        await peer.ask(race.Done())
    record = (await bob.ask(lobby.GetReplay(bob.state.race.race))).records[0]
    await bob.ask(lobby.Retry(spell_record(record), ghost=True))
    await bob.until(lambda state: state.board)
    await bob.score()
    await bob.ask(race.Done())
    assert [(it.name, it.place, it.home) for it in bob.state.result.places] == [
        ("Bob", 1, 1),
        ("Ana (ghost)", 2, 1),
    ]
    assert bob.state.chart.seats[1] == (record.times[-1],)


@simulated
async def test_my_clock_runs_when_i_leave_and_an_attempt_begun_in_time_is_played_out(cluster):
    ana, bob, cy = await challenge(cluster, "Ana", "Bob", "Cy", within=MINUTE, limit=5 * MINUTE, deal="1")
    id = view(ana).window
    await begin(ana)
    await ana.score()
    ana.cut()
    await until(bob, lambda it: it.phase == "closing", 70)
    assert await bob.refused(windows.Begin(id)) == "over"
    ana = await cluster.connect("Ana")
    await ana.ask(windows.FollowWindow(id))
    assert (ana.state.board.home, view(ana).seed) == (1, b"")
    ana.cut()
    await until(cy, lambda it: it.phase == "over", 250)
    assert [(row.name, row.place, row.turn) for row in view(cy).rows] == [
        ("Ana", 1, "played"),
        ("Bob", 2, "absent"),
        ("Cy", 2, "absent"),
    ]


@pytest.mark.parametrize("outage", ["node", "store", "none"])
@simulated
async def test_a_window_that_closes_during_an_outage_is_extended_and_says_so(cluster, outage):
    (ana,) = await challenge(cluster, "Ana", within=20 * SECOND)
    await play(ana)
    code, closes_at = view(ana).join, view(ana).closes_at
    if outage == "node":
        await cluster.stop(cluster.nodes[0])
    cluster.memory.failure = Unavailable("down") if outage == "store" else None
    await asyncio.sleep(19)
    cluster.memory.failure = None
    bob = await cluster.connect("Bob")
    if outage == "none":
        assert await bob.refused(race.Join(code)) == "over"
        return
    await bob.ask(race.Join(code))
    assert (view(bob).closes_at - closes_at > 20, "server was down" in view(bob).note) == (True, True)
    await play(bob)
    await until(bob, lambda it: it.phase == "over" and commitment(it.seed) == it.commitment)


@simulated
async def test_both_who_challenge_back_meet_on_one_fresh_deal(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob")
    first = view(ana)
    assert await bob.refused(windows.ChallengeBack(first.window)) == "not-over"
    for peer in (ana, bob):
        await play(peer)
    await bob.ask(windows.ChallengeBack(first.window))
    assert [(it.title, it.turn) for it in (await ana.ask(windows.GetTurns())).turns] == [
        ("Bob's challenge", "waiting")
    ]
    await ana.ask(windows.ChallengeBack(first.window))
    assert view(ana).commitment == view(bob).commitment != first.commitment


@simulated
async def test_turns_lead_with_what_i_can_play_and_keep_a_result_until_i_have_seen_it(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob")
    done = view(ana).window
    await play(ana)
    await challenge(cluster, "Cy", "Ana", within=3 * DAY)
    await challenge(cluster, "Dee", "Ana", within=DAY)
    await ana.ask(race.Leave())
    await play(bob)
    await asyncio.sleep(1)
    turns = (await ana.ask(windows.GetTurns())).turns
    assert [(it.title[:3], it.phase) for it in turns] == [("Dee", "open"), ("Cy'", "open"), ("Ana", "over")]
    await ana.ask(windows.FollowWindow(done))
    assert len((await ana.ask(windows.GetTurns())).turns) == 2


@simulated
async def test_an_opener_can_give_up_on_empty_places_but_not_on_a_rival(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob", players=65)
    await play(ana)
    close = windows.CloseChallenge(view(ana).window)
    assert [await peer.refused(close) for peer in (ana, bob)] == ["not-over", "not-opener"]
    await begin(bob)
    await ana.ask(close)
    await bob.play("draw")
    await ana.until(lambda _: view(ana).phase == "closing")


@pytest.mark.parametrize(
    ("options", "within"),
    [({"players": 66}, DAY), ({"players": 1}, DAY), ({"bots": ("easy",)}, DAY), ({}, 32 * DAY), ({}, SECOND)],
)
@simulated
async def test_bad_terms_are_refused(cluster, options, within):
    ana = await cluster.connect("Ana")
    assert await ana.refused(windows.OpenChallenge(race.Options(**options), within)) == "bad-input"


@simulated
async def test_places_and_open_challenges_are_limited_and_idle_ones_are_neither_due_nor_in_memory(cluster):
    node = await cluster.start(max_open_races=3)
    (ana,) = await challenge(cluster, "Ana")
    rivals = [await cluster.connect(f"Rival {number}") for number in range(5)]
    asks = [rival.ask(race.Join(view(ana).join)) for rival in rivals]
    answers = await asyncio.gather(*asks, return_exceptions=True)
    assert [it.code for it in answers if isinstance(it, Refusal)] == ["full"] * 4
    for _ in range(2):
        await ana.ask(windows.OpenChallenge())
    assert await ana.refused(windows.OpenChallenge()) == "too-many"
    for peer in (ana, *rivals):
        peer.cut()
    answers.clear()
    await asyncio.sleep(10)
    assert (cluster.memory.due, len(node.runner) <= 1) == ({}, True)


@simulated
async def test_two_connections_that_begin_at_once_get_one_attempt(cluster):
    await cluster.start()
    (ana,) = await challenge(cluster, "Ana")
    again = await cluster.connect("Ana", await cluster.start())
    await asyncio.gather(
        *(it.ask(windows.Begin(view(ana).window)) for it in (ana, again)), return_exceptions=True
    )
    assert sum(log.startswith("race:") for log in cluster.memory.logs) == 1


@simulated
async def test_a_banned_player_holds_no_challenge_open_and_is_left_out_of_its_return(cluster):
    olga = await organiser(cluster)
    ana, _, cy = await challenge(cluster, "Ana", "Bob", "Cy")
    await play(ana)
    await play(cy)
    await olga.ask(Moderate("ban", "Bob"))
    await olga.ask(RenameMember("Cy", "Cyrus"))
    await ana.ask(windows.CloseChallenge(view(ana).window))
    await ana.ask(windows.ChallengeBack(view(ana).window))
    assert [row.name for row in view(ana).rows] == ["Ana", "Cyrus"]


@simulated
async def test_a_guest_challenges_back_with_no_places_to_hand_out(cluster):
    olga = await organiser(cluster, private=True, guests=True)
    await olga.ask(windows.OpenChallenge(race.Options(players=5)))
    bob = await cluster.connect("Bob", code=view(olga).join)
    await bob.ask(race.Join(view(olga).join))
    await play(bob)
    await bob.ask(windows.ChallengeBack(view(bob).window))
    assert (view(bob).title, view(bob).seats, view(bob).entered) == ("Bob's challenge", 2, 2)


@simulated
async def test_challenging_back_is_offered_once_i_have_played_and_there_is_someone_to_answer(cluster):
    (ana,) = await challenge(cluster, "Ana")
    await play(ana)
    assert (view(ana).may_challenge_back, view(ana).attendance.text) == (
        False,
        "Open until {date} · 1 of 2 played",
    )
    bob = await cluster.connect("Bob")
    await bob.ask(race.Join(view(ana).join))
    await until(ana, lambda it: it.may_challenge_back)
    assert not view(bob).may_challenge_back
