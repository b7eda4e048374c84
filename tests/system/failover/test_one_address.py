"""Redis fails over behind one address, as hosted ones do."""

import asyncio

from tests.support.races import finish, racing
from tests.support.servers import Proxy
from tests.system.failover.replicated import Replicated
from tests.system.faults.snapshots import command
from tests.system.operation.tools import eventually


async def test_nodes_leave_the_demoted_redis_and_hear_each_other_on_the_new(
    needs_redis, start_server, connect, tmp_path
):
    with Replicated(tmp_path, sentinels=0) as replicated, Proxy(replicated.primary.port) as address:
        old, new = replicated.start().primary, replicated.replicas[0]
        url = old.url.replace(str(old.port), str(address.port))
        nodes = [start_server("--redis", url) for _ in range(2)]
        ana, bob = await racing(connect, nodes)
        await ana.play("draw")
        address.target = new.port
        command(old, "FAILOVER", "TO", "127.0.0.1", new.port)
        await asyncio.to_thread(replicated.wait_for_promotion)
        assert (await ana.play("draw")).stock == 62
        await bob.until(lambda state: min(player.stock for player in state.progress.players) == 62)
        await eventually(lambda: all(node.get("/healthz")[0] == 200 for node in nodes))
        await eventually(lambda: not command(old, "PUBSUB", "CHANNELS"))
        await finish(ana, bob)
