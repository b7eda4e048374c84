import asyncio
from types import SimpleNamespace

import pytest

from tests.support.cluster import simulated
from thieves_server.service.live.audience import Audience, Follower
from thieves_server.store.base import Unavailable

LARGE = 100_000


class Counter(Audience):
    """Its one frame has `size` bytes, which all hold its value. Each follower notes when it got which."""

    def __init__(self, node, size, followers=20, every=0):
        super().__init__(node.runtime)
        self.value, self.loads, self.down = 0, 0, False
        self._frame_size, self._every = size, every
        self._began = asyncio.get_running_loop().time()
        self.people = [self.join() for _ in range(followers)]

    def join(self):
        def push(frame):
            follower.got.append((round(asyncio.get_running_loop().time() - self._began, 1), frame[0]))

        follower = Follower(self, SimpleNamespace(peer=SimpleNamespace(push=push, flush=lambda: None)))
        follower.got = []
        return follower

    async def load(self):
        self.loads += 1
        if self.down:
            raise Unavailable
        self._frame = bytes([self.value]) * self._frame_size

    def due(self, follower):
        return {0: self._frame}

    def every(self):
        return self._every

    async def count(self, times, announce):
        """Change twice a second, and then be still."""
        for _ in range(times):
            self.value += 1
            announce()
            await asyncio.sleep(0.5)
        await asyncio.sleep(60)


@simulated
async def test_a_pass_loads_once_for_everybody(cluster):
    counter = Counter(await cluster.start(), 10)
    await counter.count(1, counter.changed)
    assert counter.loads == 1
    assert all(follower.got == [(0, 1)] for follower in counter.people)


@pytest.mark.parametrize(("size", "announce"), [(10, "changed_slightly"), (LARGE, "changed")])
@simulated
async def test_small_views_and_urgent_changes_are_sent_at_once(cluster, size, announce):
    counter = Counter(await cluster.start(), size)
    await counter.count(3, getattr(counter, announce))
    assert counter.people[0].got == [(0, 1), (0.5, 2), (1, 3)]


@simulated
async def test_slight_changes_to_a_large_view_wait_for_a_lull_but_not_for_ever(cluster):
    counter = Counter(await cluster.start(), LARGE)
    await counter.count(81, counter.changed_slightly)
    assert [at for at, _ in counter.people[0].got] == [0, 30, 43]
    assert all(follower.got[-1] == (43, 81) for follower in counter.people)


@simulated
async def test_a_hurried_follower_is_served_alone(cluster):
    counter = Counter(await cluster.start(), LARGE)
    await counter.count(2, lambda: counter.hurry(counter.people[0]))
    assert [follower.got for follower in counter.people[:2]] == [[(0, 1), (0.5, 2)], []]


@simulated
async def test_a_pass_that_cannot_load_is_tried_again(cluster):
    counter = Counter(await cluster.start(), 10)
    counter.down = True
    counter.changed()
    await asyncio.sleep(1.5)
    counter.down = False
    await asyncio.sleep(5)
    assert counter.people[0].got == [(2, 0)]


@simulated
async def test_unannounced_changes_are_looked_for_until_the_last_follower_has_gone(cluster):
    counter = Counter(await cluster.start(), 10, followers=1, every=2)
    (follower,), ended = counter.people, []
    counter.on_empty.callback(ended.append, True)
    await counter.update(follower)
    await counter.count(1, lambda: None)
    assert follower.got == [(0, 0), (2, 1)]
    follower.stop()
    loads = counter.loads
    await asyncio.sleep(10)
    assert (ended, counter.loads) == ([True], loads)
