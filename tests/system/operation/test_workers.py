"""`--workers`: several processes behind one port."""

import asyncio
import os
import signal
import sys

import psutil
import pytest
from websockets.asyncio.client import connect as dial
from websockets.exceptions import InvalidStatus

from tests.support.races import racing, refusal
from tests.support.servers import Server, is_gone, wait_for
from tests.system.operation.tools import complaint
from thieves_protocol.messages.session import Peek


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if not is_gone(child) and "spawn_main" in " ".join(child.cmdline())]


def test_workers_are_refused_on_the_embedded_store(tmp_path):
    assert "needs --redis" in complaint("run", "--workers", 2, "--data", tmp_path)


def test_a_failure_to_start_is_one_line(redis):
    redis.kill()
    assert "cannot reach Redis" in complaint("run", "--workers", 2, "--port", 0, "--redis", redis.url)


@pytest.fixture
def starting(redis, tmp_path):
    """A server whose first worker cannot get ready until Redis flows again."""
    redis.stall()
    server = Server(tmp_path / "server", "--workers", 2, redis=redis)
    server.start(wait=False)
    yield server
    server.kill()


@pytest.mark.ci_only
def test_a_worker_that_gets_ready_after_the_server_was_stopped_prints_no_traceback(redis, starting):
    (worker,) = wait_for(lambda: workers_of(starting))
    wait_for(lambda: any(it.raddr for it in worker.net_connections()))
    starting.process.terminate()
    wait_for(lambda: not psutil.Process(starting.process.pid).net_connections())
    redis.flow()
    assert (starting.process.wait(), "Traceback" in starting.log) == (0, False)


@pytest.mark.ci_only
def test_ctrl_c_while_a_worker_loads_its_modules_prints_no_traceback(starting):
    (worker,) = wait_for(lambda: workers_of(starting))
    wait_for(lambda: is_gone(worker) or worker.cpu_times().user > 0.1)
    # The worker is first to act on it, as may happen on a busy machine.
    starting.stall()
    os.killpg(starting.process.pid, signal.SIGINT)
    wait_for(lambda: is_gone(worker))
    starting.flow()
    assert (starting.process.wait(), "Traceback" in starting.log) == (0, False)


async def test_races_outlast_every_worker_and_the_metrics_and_the_drain_cover_all(
    redis, start_server, connect
):
    server = start_server("--workers", 2, redis=redis)
    assert "in use" in complaint("run", "--workers", 2, "--port", server.port, "--redis", redis.url)
    racers = await racing(connect, server, [f"Racer {number}" for number in range(12)])
    for victim in [*workers_of(server), None]:
        await asyncio.gather(*(racer.play("draw") for racer in racers))
        assert await asyncio.to_thread(server.metric, "moves_total") == sum(
            racer.state.board.moves for racer in racers
        )
        if victim:
            victim.kill()
    assert (await asyncio.to_thread(server.metric, "connections"), racers[0].state.board.moves) == (12, 3)
    workers = workers_of(server)
    assert (len(workers), await asyncio.to_thread(server.terminate)) == (2, 0)
    assert all(map(is_gone, workers))
    assert sum(line["connections"] for line in server.events() if line["event"] == "draining") == 12


async def test_off_linux_the_workers_share_one_socket(redis, start_server, connect):
    pretend = (
        "import sys, thieves_server.app.workers as workers, thieves_server.cli as cli, types;"
        "workers.sys = types.SimpleNamespace(platform='darwin'); cli.main()"
    )
    server = start_server("--workers", 2, redis=redis, command=[sys.executable, "-c", pretend])
    held = psutil.Process(server.process.pid).net_connections()
    assert [it.laddr.port for it in held if it.status == psutil.CONN_LISTEN] == [server.port]
    for number, stalled in enumerate(workers_of(server)):
        stalled.suspend()
        try:
            await connect(server, f"Served by the other {number}")
        finally:
            stalled.resume()


@pytest.mark.ci_only
async def test_limits_are_for_the_whole_server_and_workers_end_with_it(redis, start_server, connect):
    server = start_server("--workers", 2, "--max-per-address", 12, redis=redis)
    guessers = [await connect(server, f"Guesser {number}") for number in range(12)]
    with pytest.raises(InvalidStatus, match="429"):
        await dial(f"ws://{server.place}", proxy=None)
    codes = [(await refusal(guesser.send(Peek(b"no such!")))).code for guesser in guessers * 4]
    assert codes[:30] == ["bad-invite"] * 30
    assert "too-fast" in codes[30:40]
    workers = workers_of(server)
    server.kill()
    await asyncio.to_thread(wait_for, lambda: all(map(is_gone, workers)))
