"""Whatever is revoked stops working on open connections."""

import asyncio

import pytest

from tests.support.cluster import simulated, start_racing
from thieves_protocol.errors import Refusal
from thieves_protocol.invites import make_id
from thieves_protocol.messages import events, lobby, race
from thieves_protocol.messages.devices import LinkDevice, ListDevices, SignOutDevice
from thieves_protocol.messages.session import Moderate, MoveIdentity, Peek, Qr
from thieves_protocol.messages.windows import OpenChallenge, WindowView
from thieves_protocol.times import DAY
from thieves_server.store import stored


async def private_server(cluster, **settings):
    node = await cluster.start(private=True, **settings)
    return node, (await node.invites.server_codes())[0]


@simulated
async def test_every_node_follows_a_store_that_becomes_private_and_open_again(cluster):
    first = await cluster.start()
    stranger = await cluster.connect("Stranger", first)
    await private_server(cluster)
    await asyncio.sleep(2)
    assert stranger.dismissal.code == "private"
    for node in (first, await cluster.start()):
        with pytest.raises(Refusal, match="private"):
            await cluster.connect("Stranger", node)
    await cluster.start(open=True)
    assert not (await cluster.connect("Stranger", first)).welcome.private


@simulated
async def test_a_replaced_organiser_cannot_ban_even_at_once_and_stays_as_a_player(cluster):
    node, codes = await private_server(cluster)
    old, owner = [await cluster.connect(name, code=codes["organiser"]) for name in ("Old", "Owner")]
    await node.invites.server_codes(("organiser",))
    assert await old.refused(Moderate("ban", "Owner")) == "not-allowed"
    await old.ask(race.OpenRace())
    assert not owner.closed


@simulated
async def test_a_replaced_organiser_loses_the_events_of_others_and_their_invites(cluster):
    node = await cluster.start()
    codes, _ = await node.invites.server_codes()
    old, olga = await cluster.connect("Old", code=codes["organiser"]), await cluster.connect("Olga")
    await cluster.event(olga)
    await old.ask(events.FollowEvent(olga.state.event.event))
    seen = old.state.event.organise
    await node.invites.server_codes(("organiser",))
    await node.bans.replace_all_invites(organise_only=True)
    await asyncio.sleep(2)
    assert (old.dismissal.code, old.state.event.organise) == ("private", seen)
    assert await (await cluster.connect("Old")).refused(race.Join(seen)) == "bad-invite"
    assert olga.state.event.organise not in (b"", seen)


@simulated
async def test_after_a_move_the_old_machine_cannot_take_the_name_back(cluster):
    nodes = [await cluster.start() for _ in range(2)]
    old, idle = await cluster.connect("Ana"), await cluster.connect("Ana")
    kept = await old.ask(LinkDevice(keep=True))
    new = await cluster.connect("Ana", nodes[1], (await old.ask(MoveIdentity())).code, device="new")
    assert await old.refused(MoveIdentity()) == "signed-out"
    await asyncio.sleep(2)
    assert (idle.dismissal.code, new.closed) == ("signed-out", None)
    assert await new.refused(Peek(kept.code)) == "bad-invite"
    with pytest.raises(Refusal, match="signed out"):
        await cluster.connect("Ana")


@simulated
async def test_a_linked_device_joins_the_others_until_it_is_signed_out(cluster):
    laptop = await cluster.connect("Ana")
    first, second = [(await laptop.ask(LinkDevice())).code for _ in range(2)]
    assert (await laptop.ask(Peek(first))).name == "Ana"
    phone = await cluster.connect("Ana", code=first, device="phone")
    with pytest.raises(Refusal, match="used or expired"):
        await cluster.connect("Ana", code=first, device="thief")
    devices = (await laptop.ask(ListDevices())).devices
    assert [device.this for device in devices] == [True, False]
    await laptop.ask(SignOutDevice(devices[1].device))
    await asyncio.sleep(2)
    assert (phone.dismissal.code, laptop.closed) == ("signed-out", None)
    assert await laptop.refused(Peek(second)) == "bad-invite"
    assert await laptop.refused(SignOutDevice(devices[0].device)) == "not-allowed"


@simulated
async def test_a_kept_link_works_for_years_and_a_hundred_browsers_until_it_is_revoked(cluster):
    laptop = await cluster.connect("Ana")
    kept, once = [(await laptop.ask(LinkDevice(keep))).code for keep in (True, False)]
    await cluster.skip(800 * DAY)
    assert await laptop.refused(Peek(once)) == "bad-invite"
    for number in range(100):
        (await cluster.connect("Ana", code=kept, device=str(number))).cut()
    devices = (await laptop.ask(ListDevices())).devices
    assert (len(devices), devices[0].this, devices[1].link) == (51, True, True)
    await laptop.ask(SignOutDevice(devices[1].device))
    assert await laptop.refused(Peek(kept)) == "bad-invite"


@simulated
async def test_a_ban_withdraws_an_entrant_and_pauses_what_they_alone_organise(cluster):
    node = await cluster.start()
    olga, bad = await cluster.connect("Olga"), await cluster.connect("Bad")
    await cluster.event(olga, "Ana", "Bob", "Bad")
    (entrant,) = await cluster.event(bad, "Cy")
    known = bad.state.event.organise
    await node.sanctions.moderate("ban", "Bad")
    await asyncio.sleep(2)
    assert entrant.state.event.paused
    assert await (await cluster.connect("Bad 2")).refused(race.Join(known)) == "bad-invite"
    assert await olga.refused(events.Organise(olga.state.event.event, "check-in", "Bad")) == "not-allowed"
    await olga.organise("start")
    report = await olga.ask(events.GetReport(olga.state.event.event))
    assert report.rounds[0].tables == [(0, 1)]


@simulated
async def test_replaced_event_invites_admit_nobody_and_keep_the_entrants(cluster):
    _, codes = await private_server(cluster)
    olga = await cluster.connect("Olga", code=codes["player"])
    (ana,) = await cluster.event(olga, "Ana")
    old = olga.state.event
    (personal,) = (await olga.ask(events.AddEntrants(old.event, ["Bea"]))).passes
    viv, helper = [
        await cluster.connect(*it) for it in (("Viv", None, old.watch), ("Hal", None, old.organise))
    ]
    await viv.ask(race.Watch(old.watch))
    await helper.ask(race.Join(old.organise))
    await olga.ask(events.RotateInvites(old.event))
    await asyncio.sleep(1)
    assert (viv.dismissal.code, helper.dismissal.code, ana.closed) == ("bad-invite", "bad-invite", None)
    assert viv.state.event.watch == old.watch != ana.state.event.watch
    await (await cluster.connect("Ana", code=old.join)).ask(race.Join(old.join))
    for code in (old.join, old.watch, old.organise, personal.code):
        with pytest.raises(Refusal, match="admits nobody new"):
            await cluster.connect("New", code=code)
        assert await (await cluster.connect("Viv")).refused(race.Watch(code)) == "bad-invite"
    (personal,) = (await olga.ask(events.AddEntrants(old.event, ["Bea"]))).passes
    await (await cluster.connect("Bea", code=personal.code)).ask(race.Join(personal.code))


@simulated
async def test_a_used_personal_invite_and_a_finished_event_admit_nobody_new(cluster):
    _, codes = await private_server(cluster)
    olga = await cluster.connect("Olga", code=codes["player"])
    await cluster.event(olga)
    view = olga.state.event
    used, unused = (await olga.ask(events.AddEntrants(view.event, ["Bea", "Cy"]))).passes
    await (await cluster.connect("Bea", code=used.code)).ask(race.Join(used.code))
    with pytest.raises(Refusal, match="admits nobody new"):
        await cluster.connect("Bea 2", code=used.code)
    await olga.organise("finish")
    member = await cluster.connect("Member", code=codes["player"])
    for code in (view.join, view.organise, unused.code):
        with pytest.raises(Refusal, match="admits nobody new"):
            await cluster.connect("Late", code=code)
        assert await member.refused(race.Join(code)) == "over"


@simulated
async def test_a_guest_sees_the_replays_of_their_own_event_only(cluster):
    _, codes = await private_server(cluster)
    played = []
    for name in ("One", "Two"):
        organiser = await cluster.connect(name, code=codes["player"])
        pair = await cluster.event(organiser, f"{name} A", f"{name} B")
        await organiser.organise("start")
        for peer in pair:
            await peer.until(lambda state: state.board)
            await peer.ask(race.Done())
        played.append(
            (await cluster.connect(f"{name} V", code=organiser.state.event.watch), peer.state.race.race)
        )
    (guest, own), (_, other) = played
    assert len((await guest.ask(lobby.GetReplay(own))).records) == 2
    assert await guest.refused(lobby.GetReplay(other)) == "not-allowed"


@pytest.mark.parametrize("guests", [True, False])
@simulated
async def test_a_race_invite_admits_a_guest_to_that_race_alone_or_says_whom_to_ask(cluster, guests):
    _, codes = await private_server(cluster, guests=guests)
    ana = await cluster.connect("Ana", code=codes["player"])
    await ana.ask(race.OpenRace(race.Options(countdown=0)))
    code = ana.state.race.join
    seen = await (await cluster.greeted()).ask(Peek(code))
    assert (seen.title, seen.host) == ("Forty Thieves race with Ana", "Ana")
    if not guests:
        with pytest.raises(Refusal, match="private"):
            await cluster.connect("Gus", code=code)
        return
    gus = await cluster.connect("Gus", code=code)
    await gus.ask(race.Join(code))
    await start_racing(ana, gus)
    for request in (race.OpenRace(), lobby.ListRaces(), lobby.GetProfile("Ana"), lobby.Queue()):
        assert await gus.refused(request) == "not-allowed"
    for peer in (ana, gus):
        await peer.ask(race.Done())
    await gus.ask(lobby.GetReplay(gus.state.race.race))
    with pytest.raises(Refusal, match="private"):
        await cluster.connect("Late", code=code)


@simulated
async def test_no_id_can_be_worked_out_from_what_a_stranger_knows(cluster):
    pair, viv = [await cluster.connect(name) for name in ("Ana", "Bob")], await cluster.connect("Viv")
    for peer in pair:
        await peer.ask(lobby.Queue())
    public = (await pair[0].until(lambda state: state.race)).race
    await start_racing(*pair)
    await viv.ask(race.Watch(race=public))
    for request in (race.Done, race.Rematch):
        for peer in pair:
            await peer.ask(request())
    await asyncio.sleep(1)
    assert pair[0].state.race.race not in (public, make_id(f"{public} rematch".encode()))
    await viv.ask(race.OpenRace(key=b"1"))
    assert viv.state.race.race != make_id(stored.player_id("Viv").encode() + b"1")


@simulated
async def test_a_qr_code_is_square_and_has_its_corner_marks(cluster):
    ana = await cluster.connect("Ana")
    rows = (await ana.ask(Qr("https://club.example/#invite"))).rows
    assert {len(row) for row in rows} == {len(rows)}
    assert rows[0][:8] == rows[0][::-1][:8] == rows[-1][:8] == "11111110"
    assert await ana.refused(Qr("x" * 601)) == "bad-input"


@simulated
async def test_a_banned_members_own_links_do_not_bring_them_back_as_a_guest(cluster):
    node, codes = await private_server(cluster, guests=True)
    bad = await cluster.connect("Bad", code=codes["player"])
    await bad.ask(race.OpenRace())
    links = [bad.state.race.join]
    await bad.ask(OpenChallenge())
    links.append(bad.state.latest(WindowView).join)
    await cluster.connect("Friend", code=links[1])
    await node.sanctions.moderate("ban", "Bad")
    for code in links:
        with pytest.raises(Refusal, match="private"):
            await cluster.connect("Bad 2", code=code)
