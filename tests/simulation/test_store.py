import asyncio
import inspect
from random import Random

import pytest

from tests.simulation.store import SimulatedStore
from tests.support.memory_store import Memory
from tests.support.virtual_time import VirtualLoop
from tests.system.store import test_contract

# The others start a second store, or work a real Redis.
CONTRACT = [
    test
    for name, test in vars(test_contract).items()
    if name.startswith("test_")
    and list(inspect.signature(test).parameters) == ["store"]
    and not hasattr(test, "pytestmark")
]


@pytest.mark.parametrize("test", CONTRACT)
def test_the_simulated_store_keeps_the_contract(test):
    async def run():
        store = SimulatedStore(Memory(), asyncio.get_running_loop().clock, Random(1))
        await store.open()
        await test(store)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(run())
