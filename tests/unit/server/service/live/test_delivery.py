import asyncio

from tests.support.cluster import simulated
from thieves_protocol.messages.session import Notice
from thieves_server.runtime.clock import Clock
from thieves_server.service.live.delivery import Throttle, owed


def test_only_new_and_changed_frames_are_owed_in_the_order_that_they_are_due():
    sent = {"a": b"1", "b": b"2", "c": b"3", "gone": b"4"}
    assert owed(sent, {"new": b"5", "c": b"6", "b": b"2", "a": b"7"}) == [b"5", b"6", b"7"]


def test_an_equal_message_is_not_owed_again_unless_it_is_for_another_slot():
    assert owed({1: Notice("hi")}, {1: Notice("hi")}) == []
    assert owed({1: Notice("hi")}, {2: Notice("hi")}) == [Notice("hi")]


class Served:
    """Notes when a throttle serves each of some connections, which takes `cost` seconds of CPU."""

    def __init__(self, connections=1, cost=0.0, give_way=None):
        self.times, self.spent, self.error = [], 0.0, None
        self._loop = asyncio.get_running_loop()
        self._connections, self._cost, self._give_way = connections, cost, give_way
        self.throttle = Throttle(Clock(lambda: self.spent), self._serve, lambda: 1)

    def _serve(self):
        if self.error:
            raise self.error
        for _ in range(self._connections):
            self.times.append(round(self._loop.time(), 4))
            self.spent += self._cost
            yield self._give_way


@simulated
async def test_the_first_change_is_served_at_once_and_those_in_the_rest_share_a_pass(cluster):
    served = Served()
    for _ in range(5):
        served.throttle.changed()
        await asyncio.sleep(0.125)
    await asyncio.sleep(9.375)
    assert served.times == [0, 1]
    served.throttle.changed()
    await asyncio.sleep(5)
    assert served.times == [0, 1, 10]


@simulated
async def test_a_change_during_a_pass_gets_a_pass_of_its_own(cluster):
    served = Served(connections=2, cost=0.125)
    served.throttle.changed()
    await asyncio.sleep(0.1)
    assert len(served.times) == 1
    served.throttle.changed()
    await asyncio.sleep(10)
    assert len(served.times) == 4


@simulated
async def test_a_long_pass_leaves_three_quarters_of_the_time_to_other_work(cluster):
    served = Served(connections=5, cost=0.0006)
    served.throttle.changed()
    await asyncio.sleep(5)
    assert served.times == [0, 0, 0.0036, 0.0036, 0.0072]


@simulated
async def test_a_pass_gives_way_when_asked_however_little_it_has_cost(cluster):
    served = Served(connections=3, give_way=True)
    served.throttle.changed()
    await asyncio.sleep(5)
    assert len(set(served.times)) == 3


@simulated
async def test_a_pass_that_crashes_is_logged_and_the_next_change_is_served(cluster):
    served = Served()
    served.error = error = ValueError()
    served.throttle.changed()
    await asyncio.sleep(2)
    assert cluster.bugs.pop().exc_info[1] is error
    served.error = None
    served.throttle.changed()
    await asyncio.sleep(2)
    assert served.times == [2]


@simulated
async def test_a_stopped_throttle_starts_no_pass(cluster):
    served = Served()
    served.throttle.changed()
    served.throttle.stop()
    await asyncio.sleep(5)
    assert served.times == []
