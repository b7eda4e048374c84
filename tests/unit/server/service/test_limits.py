"""Nothing that one name can ask for grows without bound."""

import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events, lobby, race
from thieves_protocol.times import DAY, SECOND
from thieves_server.store import stored


async def refusal_within(times, action):
    """Repeat the action until it is refused. Returns how often it was allowed, and the refusal's code."""
    for count in range(times):
        try:
            await action(count)
        except Refusal as refusal:
            return count, refusal.code
    raise AssertionError(f"it was allowed {times} times")


async def hasty(cluster, name="Ana"):
    await cluster.start(max_rate=100_000)
    return await cluster.connect(name)


@simulated
async def test_changes_of_mind_in_a_waiting_room_end_but_getting_ready_does_not(cluster):
    await hasty(cluster)
    ana, bob, cy = await cluster.seated("Ana", "Bob", "Cy")

    async def dither(_):
        await bob.ask(race.Ready())
        await bob.ask(race.Ready(False))

    async def come_and_go(_):
        await cy.ask(race.Leave())
        await cy.ask(race.Join(ana.state.race.join))

    assert await refusal_within(100, dither) == (48, "too-many")
    assert await refusal_within(100, come_and_go) == (49, "too-many")
    await ana.ask(race.Start())
    await start_racing(ana, bob)


@simulated
async def test_opening_and_cancelling_uses_up_an_allowance_that_comes_back(cluster):
    ana = await hasty(cluster)

    async def open_and_cancel(_):
        await ana.ask(race.OpenRace())
        await ana.ask(race.Cancel())

    count, code = await refusal_within(400, open_and_cancel)
    assert (count // 10, code) == (30, "too-many")
    await (await cluster.connect("Bob")).ask(race.OpenRace())
    await asyncio.sleep(6)
    await open_and_cancel(0)


@simulated
async def test_pausing_ends_and_leaves_the_event_running(cluster):
    olga = await hasty(cluster)
    await cluster.event(olga)

    async def pause_and_resume(_):
        await olga.organise("pause")
        await olga.organise("resume")

    assert await refusal_within(300, pause_and_resume) == (200, "too-many")
    await olga.organise("finish")


@simulated
async def test_bots_are_counted_over_all_of_an_organisers_events(cluster):
    olga = await hasty(cluster)
    for allowed in (True, False):
        await cluster.event(olga)
        request = events.AddBots(olga.state.event.event, "easy", 512 if allowed else 0)
        assert await olga.ask(request) if allowed else await olga.refused(request) == "too-many"
    assert await olga.refused(events.OpenEvent("More", race.Options(bots=("easy",)))) == "too-many"


@simulated
async def test_an_address_makes_only_so_many_names_and_a_name_has_only_so_many_connections(cluster):
    await cluster.start(max_per_address=30)
    assert await refusal_within(99, lambda count: cluster.connect(f"Name {count}")) == (30, "too-many")
    await cluster.connect("Elsewhere", address="127.0.0.2")
    assert await refusal_within(300, lambda _: cluster.connect("Name 0")) == (199, "too-many")


@pytest.mark.parametrize("what", ["open", "join", "event"])
@simulated
async def test_the_limit_on_open_races_holds_against_many_connections_at_once(cluster, what):
    nodes = [await cluster.start(max_open_races=5) for _ in range(2)]
    peers = [await cluster.connect("Ana", nodes[count % 2]) for count in range(15)]
    requests = [race.OpenRace() if what == "open" else events.OpenEvent("E", race.Options()) for _ in peers]
    if what == "join":
        hosts = [(await cluster.seated(f"Host {count}", players=2))[0] for count in range(15)]
        requests = [race.Join(host.state.race.join) for host in hosts]
    asks = [peer.ask(request) for peer, request in zip(peers, requests, strict=True)]
    answers = await asyncio.gather(*asks, return_exceptions=True)
    assert [it.code for it in answers if isinstance(it, Refusal)] == ["too-many"] * 10


@simulated
async def test_listed_names_that_nobody_claims_get_one_round_and_no_history(cluster):
    olga = await hasty(cluster)
    await cluster.event(olga, rounds=100, break_time=0, limit=SECOND)
    await olga.ask(events.AddEntrants(olga.state.event.event, [f"Name {n}" for n in range(40)], True))
    await olga.organise("start")
    await asyncio.sleep(60)
    assert (olga.state.event.round, olga.state.event.note[:22]) == (1, "nobody came to round 1")
    assert not [key for key in cluster.memory.records if key.startswith(("history/", "career/", "seat/"))]
    await (await cluster.connect("Late")).ask(race.Join(olga.state.event.join))
    await olga.until(lambda state: state.event.round > 3)


@simulated
async def test_large_rounds_in_quick_succession_wait_for_the_organiser(cluster):
    olga = await hasty(cluster, "Olga")
    await cluster.event(olga, "Ana", rounds=100, break_time=0, limit=SECOND)
    await olga.ask(events.AddEntrants(olga.state.event.event, [f"Name {n}" for n in range(30)], True))
    cluster.nodes[0].limits.spend_for(stored.player_id("Olga"), 11_800)
    await olga.organise("start")
    assert "too many large rounds" in await olga.until(lambda state: state.event.note, 60)
    assert olga.state.event.round < 10


@pytest.mark.parametrize("stage", ["check-in", "paused", "finished"])
@simulated
async def test_an_event_idle_for_sixty_days_is_finished_and_packed_with_its_results(cluster, stage):
    olga = await cluster.connect("Olga")
    pair = await cluster.event(olga, "Ana", "Bob", rounds=3, deal="1")
    id = olga.state.event.event
    if stage != "check-in":
        await olga.organise("start")
        await pair[0].until(lambda state: state.board)
        await pair[0].score()
        for peer in pair:
            await peer.ask(race.Done())
        await olga.until(lambda state: state.event.phase == "break")
        for action in ("start", "pause") if stage == "paused" else ("finish",):
            await olga.organise(action)
    await cluster.skip(59 * DAY)
    assert f"event:{id}" in cluster.memory.logs
    await cluster.skip(DAY)
    assert f"event:{id}" in cluster.memory.packed
    assert not [key for key in cluster.memory.records if key.startswith(("live", "seat/"))]
    ana = await cluster.connect("Ana")
    await ana.ask(events.FollowEvent(id, seat=True))
    standings = ana.state.latest(events.Standings)
    assert (standings.final, standings.rows[0].points) == (True, int(stage != "check-in"))
    assert await olga.refused(events.Organise(id, "announce", text="Hello")) == "too-late"


@simulated
async def test_abandoned_rooms_and_events_hide_nothing_live_and_a_cut_list_says_so(cluster):
    await cluster.start(max_rate=100_000, max_open_races=200)
    ana, bob = await cluster.racing("Ana", "Bob", public=True)
    olga, idle = await cluster.connect("Olga"), await cluster.connect("Idle")
    await cluster.event(olga, "Cy", "Dee", public=True)
    await olga.organise("start")
    assert not (await bob.ask(lobby.ListRaces())).more
    await asyncio.sleep(2)
    for count in range(105):
        await idle.ask(race.OpenRace(race.Options(public=True)))
        if count < 60:
            await asyncio.sleep(0.01)
            await idle.ask(events.OpenEvent(f"Event {count}", race.Options(public=True)))
    races, listed = await bob.ask(lobby.ListRaces()), await bob.ask(events.ListEvents())
    assert (races.races[1].race, races.races[2].phase, races.more) == (ana.state.race.race, "waiting", True)
    assert ([event.name for event in listed.events[:2]], listed.more) == (["Club", "Event 59"], True)


async def duel(cluster, winner, loser, loser_moves):
    pair = [await cluster.connect(name) for name in (winner, loser)]
    for peer in pair:
        await peer.ask(lobby.Queue())
    for peer in pair:
        await peer.until(lambda state: state.race, 120)
    await start_racing(*pair)
    for peer in pair[: 1 + loser_moves]:
        await peer.play("draw")
    await pair[1].ask(race.Forfeit())
    await pair[0].ask(race.Done())
    return await pair[0].until(lambda state: state.result)


@simulated
async def test_a_duel_without_a_move_is_unrated_and_provisional_ratings_rank_last(cluster):
    assert [place.rating for place in (await duel(cluster, "Cheat", "Fresh", False)).places] == [None, None]
    viv = await cluster.connect("Viv")
    assert (await viv.ask(lobby.GetLeaderboard())).ratings == []
    for count in range(10):
        await cluster.skip(DAY)
        await duel(cluster, *("Ana", "Bob")[:: 1 if count % 2 else -1], True)
    for count in range(3):
        await duel(cluster, "Cheat", f"Fresh {count}", True)
    ratings = (await viv.ask(lobby.GetLeaderboard())).ratings
    assert ([row.name for row in ratings[:3]], len(ratings)) == (["Ana", "Bob", "Cheat"], 6)
    assert ratings[2].rating > ratings[0].rating


@simulated
async def test_two_connections_cannot_pass_a_place_in_an_event_back_and_forth_for_ever(cluster):
    olga = await hasty(cluster, "Olga")
    pair = [*await cluster.event(olga, "Ana"), await cluster.connect("Ana")]

    async def take_over(count):
        await pair[count % 2].ask(race.Leave())
        await pair[1 - count % 2].ask(events.FollowEvent(olga.state.event.event, seat=True))

    assert (await refusal_within(100, take_over))[0] > 20
