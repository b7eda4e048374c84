"""Whom a server's codes let in: after others' guesses, and after someone who knows them is shut out."""

import asyncio

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.club.test_members import add, member, organiser, refusal, reset
from thieves_protocol.messages import club, race
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.session import Moderate, Peek


@simulated
async def test_good_codes_work_at_once_at_an_address_whose_guesses_are_slowed(cluster):
    olga = await organiser(cluster)
    await cluster.event(olga)
    personal, link = (await add(olga, "Ben")).code, (await olga.ask(LinkDevice())).code
    outsider, now = await cluster.greeted(), asyncio.get_running_loop().time
    codes = [await outsider.refused(Peek(bytes([number]) * 8)) for number in range(1, 31)]
    assert set(codes) == {"bad-invite"}

    began = now()
    await cluster.connect("Ben", code=personal)
    await cluster.connect("Pia", code=cluster.codes["player"])
    await cluster.connect("Olga", code=link, device="phone")
    gus = await cluster.connect("Gus", code=olga.state.event.join)
    await gus.ask(race.Join(olga.state.event.join))
    assert now() - began < 0.5
    assert await outsider.refused(Peek(b"guessing")) == "too-fast"
    assert now() - began >= 0.5


@pytest.mark.parametrize("role", ["player", "watcher"])
@pytest.mark.parametrize(
    "request_", [club.RemoveMember("Ben"), Moderate("ban", "Ben")], ids=["remove", "ban"]
)
@simulated
async def test_a_server_invite_that_someone_shut_out_has_used_admits_nobody_new(cluster, role, request_):
    olga = await organiser(cluster)
    old = cluster.codes[role]
    await member(cluster, olga, "Ben")
    for name in ("Ben", "Pia"):
        await cluster.connect(name, code=old)
    await olga.ask(request_)
    assert await refusal(cluster.connect("Not Ben", code=old)) == "private"

    codes, _ = await cluster.nodes[0].invites.server_codes()
    assert {it for it in codes if codes[it] != cluster.codes[it]} == {role}
    assert await refusal(cluster.connect("Not Ben", code=old)) == "private"
    for name, code in (("Pia", old), ("New", codes[role])):
        assert (await cluster.connect(name, code=code)).welcome.role == role
    assert await cluster.nodes[0].invites.server_codes() == (codes, False)


@simulated
async def test_a_banned_organiser_can_use_no_invite_that_they_were_shown_and_the_others_stay(cluster):
    olga = await organiser(cluster)
    old = cluster.codes["organiser"]
    oscar = await cluster.connect("Oscar", code=old)
    await cluster.connect("Pia", code=cluster.codes["player"])
    await add(olga, "Ben")
    seen = {
        "Ben": await add(oscar, "Ben"),
        "Cleo": await add(oscar, "Cleo"),
        "Pia": await reset(oscar, "Pia"),
    }
    unseen = await add(olga, "Dan")
    await olga.ask(Moderate("ban", "Oscar"))
    assert await refusal(cluster.connect("Not Oscar", code=old)) == "private"
    for name, invite in seen.items():
        assert await refusal(cluster.connect(name, code=invite.code, device="Oscar's")) == "bad-invite"

    assert (await cluster.nodes[0].invites.server_codes())[0]["organiser"] != old
    assert (await cluster.connect("Olga", code=old)).welcome.role == "organiser"
    await cluster.connect("Dan", code=unseen.code)
    await member(cluster, olga, "Ben")
