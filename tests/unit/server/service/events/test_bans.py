"""No code that a banned or removed person had lets them back, and other people's go on working."""

import asyncio

import pytest
from msgspec.structs import replace

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import (
    at,
    attendance,
    call,
    member,
    organiser,
    play_round,
    to_start,
)
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club, evenings, events, race, windows
from thieves_protocol.messages.session import Moderate
from thieves_protocol.times import DAY, WEEK
from thieves_server.app.migration import upgrade_from
from thieves_server.domain.event import facts
from thieves_server.store import key_of, stored


async def watches(cluster, name, code):
    """Whether someone of this name gets to the event with this code."""
    try:
        await (await cluster.connect(name, code=code)).ask(race.Watch(code))
    except Refusal:
        return False
    return True


async def event_of_format_2(cluster, olga):
    node = cluster.nodes[0]
    log = await node.events.find((await call(olga)).event)
    old = await node.events.find("0" * len(log.id))
    plan = replace(log.state.plan, id=old.id, join=b"join 123", watch=b"watch 12", organise=b"organise")
    begin = old.begin

    async def as_it_was(make, records):
        return facts.Created((await make(records)).plan)

    old.begin = lambda make: begin(lambda records: as_it_was(make, records))
    await node.events.create(old, plan)
    await asyncio.sleep(1)
    return plan


async def remove(olga, name):
    await olga.ask(club.RemoveMember(name))
    await asyncio.sleep(2)


@pytest.mark.parametrize("request_", [evenings.EnterEvent, events.FollowEvent])
@simulated
async def test_a_removed_members_watch_code_dies_and_no_other_code_does(cluster, request_):
    olga = await organiser(cluster, private=True)
    view = await call(olga)
    ana, ben = await member(cluster, olga, "Ana"), await member(cluster, olga, "Ben")
    for peer in (ana, ben):
        await peer.ask(request_(view.event))
    anas, bens = ana.state.event.watch, ben.state.event.watch
    alias = await cluster.connect("Alias", code=bens)
    await alias.ask(race.Watch(bens))
    await remove(olga, "Ben")

    assert alias.closed
    assert not await watches(cluster, "Not Ben", bens)
    assert not await watches(cluster, "Alias", alias.state.event.watch)
    assert await watches(cluster, "Friend", anas)
    assert await watches(cluster, "Wall", view.watch)
    await at(cluster, view, "Guest")


@pytest.mark.parametrize("private", [True, False])
@simulated
async def test_the_join_code_that_he_used_then_serves_only_members_and_entrants(cluster, private):
    olga = await organiser(cluster, private=private)
    view = await call(olga)
    cy = await member(cluster, olga, "Cy")
    await at(cluster, view, "Ana", "Ben")
    await olga.ask(Moderate("ban", "Ben"))
    await asyncio.sleep(2)

    with pytest.raises(Refusal):
        await at(cluster, view, "Not Ben")
    assert not await watches(cluster, "Not Ben", view.join)
    await cy.ask(race.Join(view.join))
    await at(cluster, view, "Ana")
    await at(cluster, olga.state.event, "Di")
    assert await attendance(olga, view.event) == {"Ana": "in", "Ben": "withdrawn", "Cy": "in", "Di": "in"}
    assert olga.state.event.watch == view.watch


@pytest.mark.parametrize("private", [True, False])
@simulated
async def test_a_banned_spectators_link_serves_only_those_who_have_used_it(cluster, private):
    olga = await organiser(cluster, private=private)
    view = await call(olga)
    assert await watches(cluster, "Viv", view.watch)
    assert await watches(cluster, "Mal", view.watch)
    await olga.ask(Moderate("ban", "Mal"))
    await asyncio.sleep(2)
    assert not await watches(cluster, "Not Mal", view.watch)
    assert await watches(cluster, "Viv", view.watch)
    assert await watches(cluster, "Wall", olga.state.event.watch)
    await olga.ask(events.RotateInvites(view.event))
    assert not await watches(cluster, "Viv", view.watch)


@pytest.mark.parametrize("withdrawn", [False, True])
@pytest.mark.parametrize("kind", ["roster", "seat"])
@simulated
async def test_his_personal_codes_die_with_his_membership(cluster, kind, withdrawn):
    olga = await organiser(cluster, private=True)
    ben, event = await member(cluster, olga, "Ben"), (await call(olga)).event
    anas, bens = (await olga.ask(events.AddEntrants(event, ["Ana", "Ben"]))).passes
    if kind == "seat":
        await ben.ask(evenings.EnterEvent(event))
        (bens,) = (await olga.ask(events.MoveSeat(event, "Ben"))).passes
    if withdrawn:
        await olga.organise("withdraw", "Ben")
    await remove(olga, "Ben")
    assert not await watches(cluster, "Not Ben", bens.code)
    assert await olga.refused(events.MoveSeat(event, "Ben")) == "not-allowed"
    assert await watches(cluster, "Ana", anas.code)


@simulated
async def test_a_removed_organiser_keeps_no_code_of_the_event_or_of_the_next(cluster):
    olga = await organiser(cluster, private=True)
    view = await call(olga, rounds=2, start="tomorrow 19:30", every=WEEK)
    ben, peers = await member(cluster, olga, "Ben"), await at(cluster, view, "Ana", "Cy")
    await ben.ask(race.Join(view.organise))
    (listed,) = (await ben.ask(events.AddEntrants(view.event, ["Di"]))).passes
    await to_start(cluster, view.starts_at)
    await play_round(peers)
    following = (await ben.ask(events.GetReport(ben.state.event.next_event))).view
    await remove(olga, "Ben")
    for code in (
        listed.code,
        *(code for it in (view, following) for code in (it.join, it.watch, it.organise)),
    ):
        assert not await watches(cluster, "Not Ben", code)
    assert not any(peer.closed for peer in peers)


@simulated
async def test_his_codes_stay_dead_when_a_finished_event_is_reopened(cluster):
    olga = await organiser(cluster, private=True)
    view = await call(olga, rounds=1)
    ben, peers = await member(cluster, olga, "Ben"), await at(cluster, view, "Ana", "Cy")
    await ben.ask(events.FollowEvent(view.event))
    await olga.organise("start")
    await play_round(peers)
    await remove(olga, "Ben")
    await olga.ask(evenings.EditEvent(view.event, rounds=2))
    await asyncio.sleep(1)
    assert not await watches(cluster, "Not Ben", ben.state.event.watch)


@simulated
async def test_an_entrant_has_a_working_watch_code_after_a_rotation(cluster):
    olga = await organiser(cluster, private=True)
    (ana,) = await at(cluster, await call(olga), "Ana")
    old = ana.state.event.watch
    await olga.ask(events.RotateInvites(olga.state.event.event))
    await asyncio.sleep(1)
    assert not await watches(cluster, "Viv", old)
    assert await watches(cluster, "Viv", ana.state.event.watch)


@simulated
async def test_a_spectator_whom_a_rotation_shuts_out_is_shown_no_new_code(cluster):
    olga = await organiser(cluster, private=True)
    view = await call(olga)
    assert await watches(cluster, "Viv", view.join)
    await olga.ask(events.RotateInvites(view.event))
    assert not (await (await cluster.connect("Viv")).ask(events.GetReport(view.event))).view.watch


@simulated
async def test_an_event_of_an_earlier_release_counts_its_shared_codes_as_his(cluster):
    olga = await organiser(cluster, private=True)
    await member(cluster, olga, "Ben")
    plan = await event_of_format_2(cluster, olga)
    assert await watches(cluster, "Viv", plan.watch)
    await remove(olga, "Ben")
    assert not await watches(cluster, "Not Ben", plan.watch)
    assert await watches(cluster, "Viv", plan.watch)
    assert await watches(cluster, "Wall", (await olga.ask(events.GetReport(plan.id))).view.watch)


@simulated
async def test_someone_who_only_watches_cannot_write_to_the_entrants(cluster):
    olga = await organiser(cluster)
    view = await call(olga)
    ana, ben = await at(cluster, view, "Ana", "Ben")
    viv, wes = await cluster.connect("Viv"), await cluster.connect("Wes")
    for peer in (viv, wes):
        await peer.ask(race.Watch(view.watch))
    assert await viv.refused(race.Say("psst", event=True)) == "not-entered"
    for peer in (olga, ana):
        await peer.ask(race.Say("welcome", event=True))
    await olga.organise("start")
    await play_round([ana])
    await viv.ask(race.Say("psst"))
    await ana.ask(race.Say("a hard one"))
    await play_round([ben])
    assert [it.text for it in wes.all(race.Chat)] == ["psst", "a hard one"]
    assert [it.text for it in ana.all(race.Chat)] == [it.text for it in ben.all(race.Chat)] == ["a hard one"]


@simulated
async def test_an_upgrade_carries_earlier_removals_into_events_again(cluster):
    olga = await organiser(cluster, private=True)
    old = await event_of_format_2(cluster, olga)
    store, removed = cluster.nodes[0].store, {"ben": stored.Sanction("Ben", withdrawn=True, removed=True)}
    await store.commit({}, {key_of.SANCTIONS: stored.encode(removed)})
    await upgrade_from(2, store)
    await asyncio.sleep(2)
    assert not await watches(cluster, "Not Ben", old.watch)


@pytest.mark.parametrize("ben_is", ["playing", "watching as a guest"])
@pytest.mark.parametrize("game", ["race", "challenge"])
@simulated
async def test_the_codes_of_anothers_game_do_not_bring_him_back_as_a_guest(cluster, game, ben_is):
    olga, options = await organiser(cluster, private=True, guests=True), race.Options(players=8)
    cy, other = await member(cluster, olga, "Cy"), await member(cluster, olga, "Di")
    await other.ask(race.OpenRace(options))
    await olga.ask(race.OpenRace(options) if game == "race" else windows.OpenChallenge(options, within=DAY))
    view = olga.state.race or olga.state.latest(windows.WindowView)
    await at(cluster, view, "Friend")
    if ben_is == "playing":
        await (await member(cluster, olga, "Ben")).ask(race.Join(view.join))
    else:
        assert await watches(cluster, "Ben", view.watch)
    await olga.ask(Moderate("ban", "Ben"))

    assert not await watches(cluster, "Not Ben", view.watch)
    assert not await watches(cluster, "Not Ben", view.join)
    (elsewhere,) = await at(cluster, other.state.race, "Another's guest")
    assert await elsewhere.refused(race.Join(view.join)) == "not-allowed"
    await at(cluster, view, "Friend")
    await cy.ask(race.Join(view.join))
