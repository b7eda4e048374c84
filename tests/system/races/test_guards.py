"""Whatever is revoked beside a server, or on another node, stops working on open connections."""

import asyncio

import pytest

from tests.support.events import entered, hold, report
from tests.support.races import accept, refusal
from tests.support.servers import redis_in_ci_only
from thieves_protocol.messages.events import FollowEvent, Organise
from thieves_protocol.messages.session import Moderate, MoveIdentity


@pytest.fixture
def club(start_server, either_store):
    return start_server("--private", redis=either_store)


@redis_in_ci_only
async def test_a_rotation_and_a_ban_reach_those_who_are_connected(club, connect):
    invites = await asyncio.to_thread(lambda: club.invites)
    old, owner = [await connect(None, name, invite=invites["organiser"]) for name in ("Old", "Owner")]
    event = await hold(old, rounds=2)
    ana, *_ = await entered(connect, club, old, ("Ana", "Bob", "Cy"))
    await asyncio.to_thread(club.command, "invites", "--rotate", "all")
    assert (await refusal(old.send(Moderate("ban", "Owner")))).code == "not-allowed"
    assert (await refusal(accept(connect, club, "Ana 2", old.invite(event.join)))).code == "private"
    await asyncio.to_thread(club.command, "ban", "Ana")
    assert (await refusal(ana.until(lambda _: False))).code == "banned"
    await asyncio.to_thread(club.command, "ban", "Old")
    bob = await connect(club, "Bob")
    await bob.send(FollowEvent(event.event))
    await bob.until(lambda state: state.event.paused)
    assert (await refusal(owner.send(Organise(event.event, "resume")))).code == "not-allowed"
    rows = (await report(bob)).standings.rows
    assert [row.name for row in rows if row.attendance == "withdrawn"] == ["Ana"]


async def test_the_old_machine_is_signed_out_when_a_name_moves_by_another_node(
    start_server, redis, connect, tmp_path
):
    one, other = [start_server(redis=redis, folder=folder) for folder in ("one", "other")]
    old, asking = await connect(one, "Ana"), await connect(other, "Ana")
    invite = asking.invite((await asking.send(MoveIdentity())).code)
    await connect(None, None, invite=invite, home=tmp_path / "laptop")
    assert (await refusal(old.send(MoveIdentity()))).code == "signed-out"
    assert (await refusal(old.until(lambda _: False))).code == "signed-out"
