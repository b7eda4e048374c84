"""A move skips its connection's task. It must still keep its place in line, and count towards the limits."""

import asyncio

from tests.support.cluster import simulated
from tests.unit.server.service.live.scenes import answer_late, kinds, settle
from thieves_protocol import codec
from thieves_protocol.messages.base import Refused
from thieves_protocol.messages.race import Board, Done, Play, Resume


def send(peer, *requests):
    for id, request in enumerate(requests, 100):
        request.id = id
        peer.arrive(codec.encode(request))


@simulated
async def test_requests_behind_a_slow_move_are_answered_in_order(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    await settle(ana, bob)
    answer_late(cluster.nodes[0])
    send(ana, Play("draw", 0), Play("draw", 1), Play("draw", 1), Done())
    await asyncio.sleep(2)
    answers = [(reply.id, type(reply).__name__) for reply in ana.heard if reply.id]
    assert answers == [(100, "Board"), (101, "Board"), (102, "Refused"), (103, "Ok")]


@simulated
async def test_a_move_whose_player_leaves_midway_is_kept(cluster):
    ana, bob = await cluster.racing("Ana", "Bob")
    answer_late(cluster.nodes[0])
    send(ana, Play("draw", 0))
    ana.cut()
    await settle(bob)
    back = await cluster.connect("Ana")
    await back.ask(Resume(bob.state.race.race))
    assert (await back.until(lambda state: state.board)).step == 1


@simulated
async def test_each_move_counts_once_towards_the_rate_and_too_many_end_the_connection(cluster):
    await cluster.start(max_rate=5)
    ana, bob = await cluster.racing("Ana", "Bob")
    await asyncio.sleep(60)
    ana.heard.clear()
    while not ana.closed:
        await ana.refused(Play("undo", 0))
        await asyncio.sleep(0)
    codes = [refused.code for refused in ana.all(Refused)]
    allowed = codes.index("too-fast")
    assert allowed >= 50
    assert codes[allowed:] == ["too-fast"] * allowed
    assert isinstance(await bob.play("draw"), Board)


@simulated
async def test_a_move_before_sign_in_or_outside_a_race_is_refused(cluster):
    stranger, idler = await cluster.greeted(), await cluster.connect("Ana")
    for peer in (stranger, idler):
        peer.heard.clear()
        await peer.refused(Play("draw", 0))
        assert kinds(peer) == ["Refused"]
