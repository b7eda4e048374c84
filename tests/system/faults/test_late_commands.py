"""What was typed for one deal must not land on the next, nor an old connection's request on a new one."""

import asyncio

import pytest

from tests.support.races import refusal
from tests.support.servers import Proxy
from tests.system.operation.tools import exchange, websocket
from thieves_protocol import codec
from thieves_protocol.messages.events import EventView, OpenEvent, Organise
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Done, Forfeit, Join, Options, Resume


@pytest.mark.parametrize("ending", [Done(), Forfeit()], ids=["done", "forfeit"])
async def test_an_ending_whose_answer_was_lost_does_not_end_the_next_round_too(server, connect, ending):
    with Proxy(server.port) as link:
        ana, bob = await connect(link, "Ana"), await connect(server, "Bob")
        await bob.send(OpenEvent("Club", Options(countdown=0), rounds=2, break_time=0))
        event = bob.state.latest(EventView)
        for client in (ana, bob):
            await client.send(Join(event.join))
        await bob.send(Organise(event.event, "start"))
        await asyncio.gather(*(client.until(lambda state: state.board) for client in (ana, bob)))
        first = ana.state.race.race
        link.stall("down")
        ended = ana.send(ending)
        await bob.send(Done())
        await bob.until(lambda state: state.race.race != first and state.board)
        link.cut()
        assert (await refusal(ended)).code == "stale"
        await ana.until(lambda state: state.board)
        assert (await ana.play("draw")).moves == 1


@pytest.mark.parametrize("place", ["race", "event", "queue"])
async def test_a_request_held_up_on_an_abandoned_connection_throws_nobody_out(
    server, connect, place, monkeypatch
):
    sent, encode = [], codec.encode
    monkeypatch.setattr(codec, "encode", lambda request: sent.append(request) or encode(request))
    with Proxy(server.port) as link:
        ana = await connect(link, "Ana")
        hello, first_sign_in = sent[:2]
        link.cut()
        await ana.until(lambda state: state.link == "down")
        if place == "race":
            await ana.open_race()
            request = Resume(ana.state.race.race)
        elif place == "event":
            await ana.send(OpenEvent("Club", Options()))
            request = Join(ana.state.latest(EventView).join)
        else:
            request = Queue()
        await ana.send(request)
        async with websocket(server) as abandoned:
            await exchange(abandoned, hello)
            await exchange(abandoned, first_sign_in)
            assert (await exchange(abandoned, request)).code == "replaced"
        await ana.send(request)
        other_terminal = await connect(server, "Ana")
        await other_terminal.send(request)
        assert (await refusal(ana.until(lambda _: False))).code == "replaced"
