"""A personal server's shared games as time passes. tests/system/operation/test_sharing.py has its ports."""

import asyncio
from functools import partial

import pytest
from msgspec.structs import replace

from tests.support import cluster as simulation
from tests.support.cluster import simulated, start_racing
from tests.unit.server.service.club.test_members import refusal
from tests.unit.server.service.events.club import call, to_start
from thieves_protocol.address import Address
from thieves_protocol.messages import devices, events, lobby, race, windows
from thieves_protocol.messages.session import LookIn, Peek, Share, Shared, SignIn
from thieves_protocol.times import DAY, MINUTE
from thieves_server.service.accounts import names
from thieves_server.store import key_of, stored


class Ports:
    token = "the owner's token"
    by_tunnel = False

    async def share(self, request):
        return self.way_in(True)

    async def share_again(self):
        pass

    def way_in(self, shared):
        return Shared(Address("127.0.0.1", 4040 + shared, "plain"))


@pytest.fixture(autouse=True)
def personal(monkeypatch):
    monkeypatch.setattr(simulation, "Node", partial(simulation.Node, local=Ports()))


async def sharer(cluster):
    ana = await cluster.connect("Ana")
    await ana.ask(Share(Ports.token))
    return ana


async def visitor(cluster, name, code=b"", secret=bytes(32)):
    peer = await cluster.greeted()
    peer.shared = True
    peer.welcome = await peer.ask(SignIn(name, secret, code))
    return peer


@simulated
async def test_the_shared_port_shows_an_onlooker_only_the_game_of_their_invite(cluster):
    unshared, _ = await cluster.racing("Cy", "Di", public=True)
    ana = await sharer(cluster)
    await ana.ask(race.OpenRace(race.Options(public=True)))
    viewer = await cluster.greeted()
    viewer.shared = True
    for code in (b"", bytes(8), unshared.state.race.watch):
        assert await viewer.refused(LookIn(code)) == "private"
    await viewer.ask(LookIn(ana.state.race.watch))
    await viewer.ask(race.Watch(ana.state.race.watch))
    assert await viewer.refused(race.Watch(unshared.state.race.watch)) == "private"
    for request in (lobby.FollowLists(["featured"]), lobby.ListRaces(), lobby.GetProfile("Ana")):
        assert await viewer.refused(request) == "not-allowed"


@simulated
async def test_a_games_players_are_let_in_for_ten_minutes_after_it(cluster):
    ana, sharing = await sharer(cluster), cluster.nodes[0].sharing
    await ana.ask(race.OpenRace(race.Options(countdown=0)))
    code = ana.state.race.join
    bob = await visitor(cluster, "Bob", code)
    await bob.ask(race.Join(code))
    await start_racing(ana, bob)
    for peer in (ana, bob):
        await peer.ask(race.Done())
    await asyncio.sleep(2)
    assert await sharing.needs_port()
    assert (await visitor(cluster, "Bob")).welcome.role == "guest"

    await cluster.skip(11 * MINUTE)
    assert not await sharing.needs_port()
    assert await bob.refused(Peek(code)) == "private"
    await ana.ask(race.OpenRace())
    for name in ("Bob", "Eve"):
        assert await refusal(visitor(cluster, name, code)) == "private"


@simulated
async def test_the_next_event_of_a_series_is_shared_and_a_replaced_invite_admits_nobody(cluster):
    ana = await sharer(cluster)
    first = await call(ana, start="19:30", zone="UTC", every=7 * DAY)
    for name in ("Bob", "Cleo"):
        await (await visitor(cluster, name, first.join)).ask(race.Join(first.join))
    await to_start(cluster, first.starts_at)
    following = (await ana.until(lambda state: state.event.next_event and state.event)).next_event
    second = (await ana.ask(events.GetReport(following))).view
    await (await visitor(cluster, "Dan", second.join)).ask(race.Join(second.join))
    await ana.ask(events.RotateInvites(following))
    assert await refusal(visitor(cluster, "Eve", second.join)) == "private"


@simulated
async def test_neither_the_owners_token_nor_a_refusal_gives_a_visitor_anything(cluster):
    ana = await sharer(cluster)
    await ana.ask(race.OpenRace())
    for code in (b"", Ports.token.encode()):
        assert await refusal(visitor(cluster, "Ana", code)) == "private"
    assert await refusal(visitor(cluster, "Ana", ana.state.race.join)) == "name-taken"


@simulated
async def test_a_player_of_an_earlier_release_returns_as_a_guest_and_the_owner_as_herself(cluster):
    ana, _ = await cluster.racing("Ana", "Bob")
    await cluster.connect("Eve")
    node = cluster.nodes[0]
    for holder, account in await names.everyone(node.store):
        await node.store.commit({}, {key_of.account(holder.id): stored.encode(replace(account, role=None))})
    await node.sharing.games.load(share_all=True)
    await cluster.connect("Ana")

    async def by_the_shared_port(name):
        return await visitor(cluster, name, secret=simulation._secret(name, ""))

    bob = await by_the_shared_port("Bob")
    await bob.ask(race.Resume(ana.state.race.race))
    assert (bob.welcome.role, (await by_the_shared_port("Ana")).welcome.role) == ("guest", "player")
    assert await refusal(by_the_shared_port("Eve")) == "private"


@simulated
async def test_the_port_stays_open_for_my_device_only_while_it_is_expected_or_in_use(cluster):
    ana, sharing = await sharer(cluster), cluster.nodes[0].sharing
    code = (await ana.ask(devices.LinkDevice())).code
    await cluster.skip(14 * MINUTE)
    assert await sharing.needs_port()
    phone = await visitor(cluster, "Ana", code)
    await cluster.skip(60 * MINUTE)
    assert await sharing.needs_port()

    phone.cut()
    await cluster.skip(10 * MINUTE)
    assert await sharing.needs_port()
    await cluster.skip(7 * MINUTE)
    assert not await sharing.needs_port()


async def attempt(peer, window):
    await peer.ask(windows.Begin(window))
    await peer.until(lambda state: state.board)
    await peer.ask(race.Done())
    await asyncio.sleep(2)


@simulated
async def test_a_guest_returns_only_a_challenge_that_the_owner_has_a_part_in(cluster):
    ana = await sharer(cluster)
    await ana.ask(windows.OpenChallenge(race.Options(countdown=0)))
    first = ana.state.window
    bob = await visitor(cluster, "Bob", first.join)
    await bob.ask(race.Join(first.join))
    await attempt(bob, first.window)
    await bob.ask(windows.ChallengeBack(first.window))
    second = bob.state.window.window
    await attempt(bob, second)
    assert await bob.refused(windows.ChallengeBack(second)) == "not-allowed"

    await attempt(ana, second)
    await ana.ask(race.Leave())
    await bob.ask(windows.ChallengeBack(second))
    assert bob.state.window.window != second


@simulated
async def test_guests_have_one_rematch_without_the_owner_and_more_while_she_watches(cluster):
    ana = await sharer(cluster)
    await ana.ask(race.OpenRace(race.Options(countdown=0)))
    first = ana.state.race
    guests = [await visitor(cluster, name, first.join) for name in ("Bob", "Cleo")]
    await guests[0].ask(race.Join(first.join))
    await ana.ask(race.Leave())
    await guests[1].ask(race.Join(first.join))

    async def play_out():
        for guest in guests:
            await guest.ask(race.Done())
        await asyncio.sleep(2)

    await start_racing(*guests)
    await play_out()
    for guest in guests:
        await guest.ask(race.Rematch())
    await asyncio.sleep(2)
    await play_out()
    assert await guests[0].refused(race.Rematch()) == "not-allowed"

    second = guests[0].state.race
    await ana.ask(race.Watch(second.watch))
    await guests[0].ask(race.Rematch())
    await ana.ask(race.Leave())
    await guests[1].ask(race.Rematch())
    assert guests[0].state.race.race == guests[1].state.race.race != second.race
