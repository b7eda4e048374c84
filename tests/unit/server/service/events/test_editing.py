import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import at, call, listed, organiser, play_round
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import evenings, events, lobby, race
from thieves_protocol.times import DAY, MINUTE


def report(peer):
    return peer.ask(events.GetReport(peer.state.event.event))


@simulated
async def test_rounds_can_be_added_to_a_finished_event_and_taken_off_a_running_one(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1, break_time=0)
    peers = await at(cluster, view, "Ana", "Bob")
    await olga.organise("start")
    assert await olga.refused(evenings.EditEvent(view.event, options=race.Options(limit=MINUTE))) == "started"
    await play_round(peers)
    await olga.ask(evenings.EditEvent(view.event, rounds=5, name="Club"))
    await asyncio.sleep(1)
    await olga.ask(evenings.EditEvent(view.event, break_time=-1, name="Late night"))
    assert olga.state.event.round == 2
    await play_round(peers)
    assert await olga.refused(evenings.EditEvent(view.event, rounds=1)) == "too-late"
    assert await olga.refused(evenings.EditEvent(view.event, format="swiss")) == "started"
    await olga.ask(evenings.EditEvent(view.event, rounds=2))
    view = (await report(olga)).view
    assert (view.phase, view.name) == ("over", "Late night")
    assert [line.text for line in view.log[-2:]] == [
        "changed the title to Late night, the break to none",
        "changed rounds to 2",
    ]


@simulated
async def test_entrants_are_renamed_and_removed_and_results_stay(cluster):
    olga = await organiser(cluster)
    view = await call(olga, options={"players": 3})
    ana, bob, cy = await at(cluster, view, "Ana", "Bob", "Cy")
    assert await olga.refused(evenings.ChangeEntrant(view.event, "rename", "Ana", "BOB")) == "name-taken"
    await olga.ask(evenings.ChangeEntrant(view.event, "rename", "ana", "Anna"))
    await olga.ask(evenings.ChangeEntrant(view.event, "remove", "Cy"))
    assert cy.dismissal.code == "not-entered"
    (dee,) = await at(cluster, view, "Dee")
    await olga.organise("start")
    await play_round([ana, bob, dee], losers=["Dee"])
    await olga.ask(evenings.ChangeEntrant(view.event, "remove", "Dee"))
    rows = (await report(olga)).standings.rows
    assert [(row.name, row.attendance) for row in rows] == [
        ("Anna", "in"),
        ("Bob", "in"),
        ("Dee", "withdrawn"),
    ]
    assert set((await report(olga)).rounds[0].marks) == {row.entrant for row in rows}


@pytest.mark.parametrize("format", ["swiss", "round-robin", "knockout"])
@simulated
async def test_a_round_paired_by_hand_seats_everyone_once_and_the_event_still_ends(cluster, format):
    olga = await organiser(cluster)
    view = await call(olga, format=format, break_time=0)
    peers = await at(cluster, view, *"ABCDEF")
    assert await olga.refused(evenings.PairByHand(view.event, [["A", "B"], ["a", "C"]])) == "bad-input"
    await olga.ask(evenings.PairByHand(view.event, [["A", "B"]]))
    first = (await report(olga)).rounds[0].tables
    assert (first[0], sorted(sum(first, ()))) == ((0, 1), [*range(6)])
    for _ in range(10):
        await play_round(peers)
    final = await report(olga)
    met = [frozenset(table) for round in final.rounds for table in round.tables if len(table) == 2]
    assert (final.view.phase, len(met)) == ("over", len(set(met)))
    assert format != "round-robin" or len(met) == 15


@simulated
async def test_a_repeat_is_logged(cluster):
    olga = await organiser(cluster)
    view = await call(olga, format="swiss", rounds=2, break_time=0)
    peers = await at(cluster, view, "Ana", "Bob")
    await olga.organise("start")
    await play_round(peers)
    assert olga.state.event.log[-1].text == "started round 2, in which these meet again: Ana and Bob"


@pytest.mark.parametrize(("format", "pair"), [("swiss", "AC"), ("knockout", "AD")])
@simulated
async def test_two_are_kept_apart_and_only_organisers_know_who(cluster, format, pair):
    olga = await organiser(cluster)
    view = await call(olga, format=format)
    a, *_ = await at(cluster, view, *"ABCD")
    await olga.ask(evenings.ChangeEntrant(view.event, "keep-apart", *pair))
    await olga.organise("start")
    numbers = tuple("ABCD".index(name) for name in pair)
    assert numbers not in [tuple(sorted(table)) for table in (await report(olga)).rounds[0].tables]
    assert [(await report(peer)).view.apart for peer in (olga, a)] == [[numbers], []]


@pytest.mark.parametrize("third_place", [True, False])
@simulated
async def test_beaten_semi_finalists_play_for_third_place(cluster, third_place):
    olga = await organiser(cluster)
    view = await call(olga, format="knockout", break_time=0, third_place=third_place)
    peers = await at(cluster, view, *"ABCDEFGH")
    await olga.organise("start")
    for losers in ("EFGH", "CD", "BC"):
        await play_round(peers, losers)
    final = await report(olga)
    places = [("A", 1), ("B", 2), *([("D", 3), ("C", 4)] if third_place else [("C", 3), ("D", 3)])]
    assert [(row.name, row.place) for row in final.standings.rows[:4]] == places
    assert (final.view.phase, [it.third_place for it in final.rounds]) == (
        "over",
        [False, False, third_place],
    )


@simulated
async def test_chat_is_open_at_check_in_and_between_rounds(cluster):
    olga = await organiser(cluster)
    ana, bob = await at(cluster, await call(olga), "Ana", "Bob")
    await ana.ask(race.Say("hello"))
    await olga.organise("start")
    assert await olga.refused(race.Say("the ace is under the king")) == "chat-closed"
    await play_round([ana, bob])
    await bob.ask(race.Say("well played", event=True))
    await asyncio.sleep(1)
    for peer in (olga, ana, *await at(cluster, olga.state.event, "Late")):
        assert [(it.name, it.text) for it in peer.all(evenings.EventChat)] == [
            ("Ana", "hello"),
            ("Bob", "well played"),
        ]


@pytest.mark.parametrize("me", [True, False])
@simulated
async def test_a_name_like_a_listed_one_is_asked_about(cluster, me):
    olga = await organiser(cluster)
    view = await call(olga)
    await olga.ask(events.AddEntrants(view.event, ["Cleo Díaz"]))
    cleo = await cluster.connect("Cleo Diaz")
    with pytest.raises(Refusal, match="Cleo Díaz is on this event's list: is that you"):
        await cleo.ask(race.Join(view.join))
    for request in (race.Join(view.join, me=me), race.Join(view.join)):
        await cleo.ask(request)
    assert (cleo.state.event.you, len((await report(olga)).standings.rows)) == ((0, 1) if me else (1, 2))


@simulated
async def test_a_members_event_takes_members_with_no_invite_and_nobody_else_with_one(cluster):
    olga = await organiser(cluster, private=True)
    view = await call(olga, members=True)
    codes, _ = await cluster.nodes[0].invites.server_codes()
    visitor = await cluster.connect("Visitor", code=codes["player"])
    for request in (race.Join(view.join), evenings.EnterEvent(view.event)):
        assert await visitor.refused(request) == "not-allowed"
    with pytest.raises(Refusal, match="private"):
        await cluster.connect("Stranger", code=view.join)
    await olga.ask(evenings.EnterEvent(view.event))
    await olga.ask(events.Withdraw(view.event))
    await olga.ask(evenings.EnterEvent(view.event))
    assert olga.state.event.attendance == "withdrawn"


@simulated
async def test_only_the_servers_organisers_rate_an_event_and_a_correction_moves_no_rating(cluster):
    olga = await organiser(cluster)
    for fields in ({"rated": True}, {"season": "Spring"}):
        with pytest.raises(Refusal, match="organiser invite"):
            await call(await cluster.connect("Ana"), format="swiss", **fields)
    view = await call(olga, format="swiss", rounds=1, rated=True, options={"bots": ("easy",)})
    peers = await at(cluster, view, "Ana", "Bob", "Cy")
    await olga.organise("start")
    await play_round(peers, losers=["Cy"])
    await olga.until(lambda state: state.event.phase == "over")
    before = (await olga.ask(lobby.GetLeaderboard())).ratings
    assert [(row.name, row.rating > 1500) for row in before] == [("Ana", True), ("Cy", False)]
    void = events.Organise(view.event, "void", race=olga.state.event.race, text="to rate it twice")
    assert await olga.refused(void) == "too-late"
    await olga.organise("correct", "Ana", result="loss", text="a mix-up")
    assert (await olga.ask(lobby.GetLeaderboard())).ratings == before


@simulated
async def test_a_season_sums_points_or_the_best_few_and_follows_corrections(cluster):
    olga, ids = await organiser(cluster), []
    for losers, season in (("BC", "Spring"), ("AC", "spring"), ("BC", "")):
        view = await call(olga, rounds=1, season=season)
        peers = await at(cluster, view, *"ABC")
        await olga.organise("start")
        await play_round(peers, losers)
        ids.append(view.event)

    async def table(best=0):
        return [
            (row.name, row.place, row.points)
            for row in (await olga.ask(evenings.GetSeason("SPRING", best))).rows
        ]

    assert await table() == [("A", 1, 2), ("B", 1, 2), ("C", 3, 0)]
    await olga.ask(evenings.EditEvent(ids[2], season="Spring"))
    await olga.ask(events.Organise(ids[0], "correct", "C", result="1½", text="a mix-up"))
    assert await table() == [("A", 1, 4), ("B", 2, 2), ("C", 3, 1.5)]
    assert await table(best=1) == [("A", 1, 2), ("B", 1, 2), ("C", 3, 1.5)]
    await cluster.skip(61 * DAY)
    assert (await table())[0] == ("A", 1, 4)
    assert (await olga.ask(evenings.ListSeasons())).seasons == ["Spring"]
    assert await olga.refused(evenings.GetSeason("Autumn")) == "unknown"


@simulated
async def test_a_clubs_past_events_stay_listed_for_those_who_were_not_there(cluster):
    olga = await organiser(cluster, private=True, max_rate=100_000)
    for _ in range(60):
        await call(olga)
        await olga.organise("finish")
        await asyncio.sleep(1)
    codes, _ = await cluster.nodes[0].invites.server_codes()
    ana = await cluster.connect("Ana", code=codes["player"])
    pages = [await ana.ask(events.ListEvents(skip)) for skip in (0, 50)]
    assert [(len(page.events), page.more) for page in pages] == [(50, True), (10, False)]


@pytest.mark.parametrize("terms", [{"format": "knockout"}, {"options": {"players": 2}}])
@simulated
async def test_a_member_is_not_offered_an_event_that_takes_nobody_more(cluster, terms):
    olga = await organiser(cluster, private=True)
    view = await call(olga, **terms)
    assert view.may_enter and (await listed(olga))[0].may_enter
    await at(cluster, view, "A", "B")
    await olga.organise("start")
    await olga.until(lambda state: state.event.round)
    assert not olga.state.event.may_enter and not (await listed(olga))[0].may_enter
