import asyncio
import pickle

import pytest

from tests.support.cluster import simulated
from thieves_protocol.errors import BadInput, Refusal
from thieves_server.rules.moves import IllegalMove
from thieves_server.runtime.process_pool import URGENT, ProcessPool


class SlowPool(ProcessPool):
    async def _execute(self, work, *arguments):
        await asyncio.sleep(1)
        return work(*arguments)


@simulated
async def test_owners_take_turns_and_a_deal_goes_first(cluster):
    pool, done = SlowPool(0, 10), []
    owners = ["greedy"] * 5 + ["other", URGENT]
    await asyncio.gather(*(pool.run(owner, done.append, owner) for owner in owners))
    assert done[:4] == ["greedy", URGENT, "other", "greedy"]


@simulated
async def test_only_a_new_owner_is_turned_away_and_a_cancelled_job_holds_nobody_up(cluster):
    pool = SlowPool(0, 3)
    jobs = [asyncio.create_task(pool.run(owner, str, owner)) for owner in ("a", "b", "c", "b", URGENT)]
    await asyncio.sleep(0)
    with pytest.raises(Refusal, match="too much to work out"):
        await pool.run("d", str)
    for job in jobs[:2]:
        job.cancel()
    assert await asyncio.gather(*jobs[2:]) == ["c", "b", URGENT]


@simulated
async def test_addresses_take_turns_however_many_owners_each_has(cluster):
    pool, done = SlowPool(0, 10), []
    jobs = [("crowd", f"name {count}") for count in range(10)] + [("home", "Ana")] * 2
    await asyncio.gather(*(pool.run_for(address, owner, done.append, address) for address, owner in jobs))
    assert done[:4] == ["crowd", "home", "crowd", "home"]


@pytest.mark.parametrize(
    "error", [IllegalMove("{card} is stuck", card="5H"), Refusal("a", "b"), BadInput("c")]
)
def test_an_error_comes_back_from_another_process_as_it_was(error):
    back = pickle.loads(pickle.dumps(error))
    assert (type(back), str(back), vars(back)) == (type(error), str(error), vars(error))
