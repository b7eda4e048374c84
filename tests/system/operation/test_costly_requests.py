"""Requests that are much work, or far too long, from someone who has signed in."""

import asyncio

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.races import a_win, racing
from tests.system.operation.tools import exchange, signed_in
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.lobby import Review, Reviewing, Trace
from thieves_protocol.messages.session import Ping, Pong
from thieves_protocol.records import Record, spell_record
from thieves_server.net.connection import LONGEST_REFUSED_BYTES


async def test_a_record_of_20000_moves_is_refused_with_its_id_and_the_link_stays(server):
    record = Record(game="forty-thieves", number=1, moves=["c10>c9"] * 20_000, times=[86_400_000] * 20_000)
    async with signed_in(server, "Ana") as socket:
        refused = await exchange(socket, Trace(spell_record(record), id=7))
        assert (refused.id, refused.code, "64 KiB" in refused.reason) == (7, "bad-frame", True)
        assert isinstance(await exchange(socket, Ping()), Pong)
    async with signed_in(server, "Ana") as socket:
        assert (await exchange(socket, b"\x81\xa1x" + b"\x91" * 100_000)).code == "bad-frame"
        with pytest.raises(ConnectionClosed):
            await exchange(socket, bytes(LONGEST_REFUSED_BYTES + 1))


# The solver has a low priority, so beside other tests it may get a tenth of a core.
@pytest.mark.timeout(600)
@pytest.mark.ci_only
async def test_nine_reviews_by_one_name_leave_others_served_and_a_winnable_race_starting(server, connect):
    lost = spell_record(Record(game="forty-thieves", number=1, moves=["draw"] * 60))
    greedy = [await connect(server, "Greedy") for _ in range(3)]
    # Each asks again as soon as it is answered, so the solver is never without them.
    reviewing = [asyncio.create_task(review_for_ever(client, lost)) for client in greedy * 3]
    await greedy[0].until(lambda state: state.latest(Reviewing))
    number, moves = a_win()
    nearly_won = spell_record(Record(game="forty-and-eight", number=number, moves=moves[:-8]))
    ana = await connect(server, "Ana")
    review, (bob, _) = await asyncio.gather(
        ana.send(Review(nearly_won)),
        racing(connect, server, ("Bob", "Cy"), game="forty-and-eight", winnable=True),
    )
    assert (bool(review.line), bool(bob.state.race.grade)) == (True, True)
    assert not any(task.done() for task in reviewing)
    for task in reviewing:
        task.cancel()


async def review_for_ever(client, record):
    while True:
        try:
            await client.send(Review(record))
        except Refusal as refusal:
            assert refusal.code == "busy"
            await asyncio.sleep(1)
