"""What was typed for one deal must not land on the next."""

import asyncio

import pytest

from tests.support.races import refusal
from tests.support.servers import Proxy
from thieves_protocol.messages.events import EventView, OpenEvent, Organise
from thieves_protocol.messages.race import Done, Forfeit, Join, Options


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
