"""Links that drop or stall, and servers that die."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from tests.support.races import accept, finish, racing, refusal, start, watching
from tests.support.servers import Proxy, wait_for
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Rematch, Resume
from thieves_protocol.messages.session import Pong


def piles(board):
    return board.columns, board.waste, board.stock, board.foundations, board.moves


async def test_after_kill_9_both_resume_with_every_acknowledged_move(start_server, either_store, connect):
    server = start_server(redis=either_store)
    ana, bob = await racing(connect, server)
    acknowledged = [await ana.play("draw") for _ in range(9)][-1], await bob.play("draw")
    race = ana.state.race.race
    server.kill()
    await ana.until(lambda state: state.link == "down")
    await bob.close()
    typed_meanwhile = ana.play("draw")
    await asyncio.to_thread(server.start)
    assert (await typed_meanwhile).waste[:-1] == acknowledged[0].waste
    bob = await connect(server, "Bob")
    await bob.send(Resume(race))
    assert piles(bob.state.board) == piles(acknowledged[1])
    await finish(ana, bob)
    assert ana.state.verified


@pytest.mark.parametrize("held", ["up", "down"], ids=["before it is stored", "before it is acknowledged"])
async def test_a_link_cut_around_an_acknowledgement_draws_once(server, connect, held):
    with Proxy(server.port) as link:
        ana, bob = await racing(connect, [link, server])
        link.stall(held)
        drawing = ana.play("draw")
        if held == "down":
            await bob.until(lambda state: min(racer.stock for racer in state.progress.players) == 63)
        else:
            await bob.play("draw")
        link.cut()
        assert (await drawing).stock == 63
        assert (await ana.play("draw")).stock == 62


async def test_a_silent_stall_is_shown_and_the_whole_state_follows(server, connect):
    with Proxy(server.port) as link:
        ana, bob = await racing(connect, [link, server])
        link.stall()
        await bob.play("draw")
        await ana.until(lambda state: state.link == "stalled")
        link.cut()
        await ana.until(lambda state: state.link == "ok")
        assert {racer.name: racer.stock for racer in ana.state.progress.players} == {"Ana": 64, "Bob": 63}


async def test_a_client_that_was_held_up_for_seconds_keeps_a_good_link(server, connect, monkeypatch):
    ana = await connect(server, "Ana")
    await ana.until(lambda state: state.latest(Pong))
    last = ana.state.latest(Pong)
    monkeypatch.setattr(
        "thieves_client.connection.link.time", SimpleNamespace(monotonic=lambda: time.monotonic() + 3)
    )
    await ana.until(lambda state: state.link == "down" or state.latest(Pong) is not last)
    assert ana.state.link == "ok"


async def test_my_secret_replaces_my_old_connection_and_my_name_alone_does_not(
    start_server, redis, connect, tmp_path
):
    one, other = start_server(redis=redis), start_server(redis=redis)
    old, _ = await racing(connect, one)
    assert (await refusal(connect(other, "Ana", home=tmp_path / "impostor"))).code == "name-taken"
    board = await old.play("draw")
    new = await connect(other, "Ana")
    await new.send(Resume(old.state.race.race))
    assert piles(new.state.board) == piles(board)
    assert (await refusal(old.until(lambda _: False))).code == "replaced"
    assert (await new.play("draw")).moves == 2


async def test_everyone_drops_and_resumes_and_rivals_see_who_is_away(start_server, redis, connect):
    nodes = [start_server(redis=redis), start_server(redis=redis)]
    ana, bob = await racing(connect, nodes)
    viv, race = await watching(connect, nodes[1], ana), ana.state.race.race
    boards = {client.name: piles(await client.play("draw")) for client in (ana, bob)}

    def away(*names):
        return lambda state: {racer.name for racer in state.progress.players if racer.away} == set(names)

    await viv.until(away())
    await ana.close()
    await viv.until(away("Ana"))
    await bob.close()
    await viv.until(away("Ana", "Bob"))
    for name, node in zip(boards, reversed(nodes), strict=True):
        client = await connect(node, name)
        await client.send(Resume(race))
        assert piles(client.state.board) == boards[name]
    await viv.until(away())


async def test_the_first_invites_lead_to_the_rematch(server, connect):
    ana, bob = await racing(connect, server)
    join, watch = ana.invite(ana.state.race.join), ana.invite(ana.state.race.watch)
    for _ in range(2):
        await finish(ana, bob)
        for client in (ana, bob):
            await client.send(Rematch())
        await start(ana, bob)
    played = await bob.play("draw")
    await bob.close()
    bob, viv = await accept(connect, server, "Bob", join), await accept(connect, server, "Viv", watch)
    assert piles(bob.state.board) == piles(played) == piles(viv.state.boards[1])
    assert (await refusal(accept(connect, server, "Cy", join))).code == "over"


async def test_a_dropped_link_in_a_quick_matchs_rematch_does_not_queue_me(server, connect):
    with Proxy(server.port) as link:
        ana, bob = await connect(link, "Ana"), await connect(server, "Bob")
        for client in (ana, bob):
            await client.send(Queue())
        for client in (ana, bob):
            await client.until(lambda state: state.race)
        await start(ana, bob)
        await finish(ana, bob)
        await ana.send(Rematch())
        link.cut()
        await ana.until(lambda state: state.link == "down")
        await ana.until(lambda state: state.link == "ok")
        assert ana.state.queued is None
        await bob.send(Rematch())
        assert (await ana.until(lambda state: state.board)).moves == 0


async def test_a_client_that_is_closed_at_once_hangs_up(server, connect):
    client = await connect(server, "Ana")
    await client.close()
    await asyncio.to_thread(wait_for, lambda: server.metric("connections") == 0)
    assert client.state.link == "closed"
