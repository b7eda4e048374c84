import asyncio
import contextlib

from tests.support.cluster import simulated
from thieves_server.runtime.tasks import PassingError, Tasks, nap


def now():
    return asyncio.get_running_loop().time()


def take_bugs(cluster):
    bugs, cluster.bugs = cluster.bugs, []
    return [type(bug.exc_info[1]) for bug in bugs]


def scripted(times, *errors):
    """Work that notes when it runs, raises each of these errors in turn, and from then on returns."""
    errors = list(errors)

    async def work():
        times.append(now())
        if errors:
            raise errors.pop(0)

    return work


@simulated
async def test_a_tasks_failure_is_logged_unless_it_will_pass(cluster):
    tasks = Tasks()
    for error in (ValueError(), PassingError("the store is down")):
        tasks.start(scripted([], error)())
    tasks.start(asyncio.sleep(5)).cancel()
    await asyncio.sleep(1)
    assert take_bugs(cluster) == [ValueError]


@simulated
async def test_a_crashed_service_is_logged_counted_as_failed_and_restarted_until_it_returns(cluster):
    tasks, times = Tasks(), []
    tasks.supervise("feed", scripted(times, ValueError(), KeyError()))
    await asyncio.sleep(0.5)
    assert tasks.failed == {"feed"}
    await asyncio.sleep(10)
    assert (times, tasks.failed) == ([0, 1, 2], set())
    assert take_bugs(cluster) == [ValueError, KeyError]


@simulated
async def test_a_node_is_unhealthy_while_a_service_is_down(cluster):
    node = await cluster.start()
    node.runtime.tasks.supervise("feed", scripted([], ValueError()))
    await asyncio.sleep(0.5)
    assert await node.backend.health.problem() == "the feed has failed"
    await asyncio.sleep(1)
    assert await node.backend.health.problem() == ""
    assert take_bugs(cluster) == [ValueError]


@simulated
async def test_a_chore_keeps_its_pace_through_a_passing_error_and_outlives_a_bug(cluster):
    tasks, times = Tasks(), []
    tasks.repeat("sweep", 10, scripted(times, PassingError("the store is down"), ValueError()))
    await asyncio.sleep(25)
    await tasks.stop()
    assert times == [0, 10, 11, 21]
    assert take_bugs(cluster) == [ValueError]


@simulated
async def test_stopping_ends_a_task_that_swallows_a_cancellation_and_what_it_starts(cluster):
    tasks, started = Tasks(), []

    async def stubborn():
        with contextlib.suppress(asyncio.CancelledError):
            await asyncio.sleep(100)
        started.append(tasks.start(asyncio.sleep(100)))
        await asyncio.sleep(100)

    started.append(tasks.supervise("stubborn", stubborn))
    await asyncio.sleep(1)
    await tasks.stop()
    assert [task.cancelled() for task in started] == [True, True]


@simulated
async def test_a_nap_ends_at_the_alarm_or_in_time_and_leaves_nothing_to_end_the_next(cluster):
    alarm = asyncio.Event()
    asyncio.get_running_loop().call_later(1, alarm.set)
    await nap(alarm, 5)
    assert now() == 1
    await nap(alarm, 10)
    assert now() == 11
