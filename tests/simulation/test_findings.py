"""Faults that the simulation has found, each in its smallest form."""

import asyncio

from tests.support.cluster import simulated


@simulated
async def test_an_event_that_a_rollback_removes_drops_its_followers_and_logs_no_bug(cluster):
    olga = await cluster.connect("Olga")
    saved = cluster.memory.saved()
    await cluster.event(olga)
    await asyncio.sleep(1)
    cluster.memory.go_back(saved)
    await asyncio.sleep(3)
    assert (olga.closed, cluster.bugs) == ("store lost facts", [])
