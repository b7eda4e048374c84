import asyncio

import pytest

from thieves_server.runtime.turn import Turn


async def lined_up(turn, names):
    order = []

    async def take(name):
        async with turn:
            order.append(name)
            await asyncio.sleep(0)
            order.append(name)

    tasks = [asyncio.create_task(take(name)) for name in names]
    await asyncio.sleep(0)
    return order, tasks


async def test_coroutines_wait_for_a_callback_and_then_go_one_by_one():
    turn = Turn()
    turn.taken = True
    order, tasks = await lined_up(turn, "abc")
    assert order == []
    turn.release()
    assert turn.taken, "a callback could jump the line"
    await asyncio.gather(*tasks)
    assert ("".join(order), turn.taken) == ("aabbcc", False)


@pytest.mark.parametrize("had_come", [False, True])
async def test_the_turn_goes_past_a_cancelled_waiter(had_come):
    turn = Turn()
    turn.taken = True
    order, (first, second) = await lined_up(turn, "ab")
    for step in (turn.release, first.cancel) if had_come else (first.cancel, turn.release):
        step()
    await second
    assert ("".join(order), turn.taken) == ("bb", False)
