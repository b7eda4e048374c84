import asyncio

from tests.support.cluster import simulated


@simulated
async def test_an_idle_node_with_a_far_deadline_ticks_less_and_keeps_true_time(cluster, monkeypatch):
    store, ticks = (await cluster.start()).store, []
    cluster.memory.due["race:far"] = store.now() + 3_600_000
    await asyncio.sleep(5)
    tick, began = store.tick, store.now()
    monkeypatch.setattr(store, "tick", lambda *terms: ticks.append(terms) or tick(*terms))
    await asyncio.sleep(90)
    assert 99 <= len(ticks) <= 101
    assert abs(store.now() - began - 90_000) < 10
