import asyncio

import pytest

from thieves_server.runtime.lock import Lock


async def lined_up(lock, names):
    order = []

    async def take(name):
        async with lock:
            order.append(name)
            await asyncio.sleep(0)
            order.append(name)

    tasks = [asyncio.create_task(take(name)) for name in names]
    await asyncio.sleep(0)
    return order, tasks


async def test_coroutines_wait_for_a_callback_and_then_go_one_by_one():
    lock = Lock()
    lock.taken = True
    order, tasks = await lined_up(lock, "abc")
    assert order == []
    lock.release()
    assert lock.taken, "a callback could jump the line"
    await asyncio.gather(*tasks)
    assert ("".join(order), lock.taken) == ("aabbcc", False)


@pytest.mark.parametrize("had_come", [False, True])
async def test_the_turn_goes_past_a_cancelled_waiter(had_come):
    lock = Lock()
    lock.taken = True
    order, (first, second) = await lined_up(lock, "ab")
    for step in (lock.release, first.cancel) if had_come else (first.cancel, lock.release):
        step()
    await second
    assert ("".join(order), lock.taken) == ("bb", False)
