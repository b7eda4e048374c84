import asyncio

from tests.support.cluster import simulated
from thieves_protocol.errors import ThievesError
from thieves_server.app.backup_schedule import BackupSchedule

HOUR = 3600


class Nodes:
    """The schedules of two nodes, which note the hour of each backup that they try."""

    def __init__(self, node):
        self.tries, self.failing = [], False
        self._node, self._loop = node, asyncio.get_running_loop()
        self._began = node.runtime.clock.date()
        self.restart()

    def restart(self):
        node = self._node
        self.schedules = [BackupSchedule(node.store, node.runtime.clock, self._back_up) for _ in range(2)]

    async def run(self, hours):
        for _ in range(round(hours * 6)):
            await asyncio.gather(*(schedule.back_up_if_due() for schedule in self.schedules))
            self._loop.date_offset += HOUR / 6

    async def _back_up(self):
        self.tries.append(round((self._node.runtime.clock.date() - self._began) / HOUR, 1))
        await asyncio.sleep(0)
        if self.failing:
            raise ThievesError("the disk is full")
        return "saved"


@simulated
async def test_one_node_backs_up_daily_once_there_is_a_player(cluster):
    nodes = Nodes(await cluster.start())
    await nodes.run(2)
    await cluster.connect("Ana")
    await nodes.run(30)
    nodes.restart()
    await nodes.run(30)
    assert nodes.tries == [2, 26, 50]


@simulated
async def test_new_names_and_becoming_private_do_not_wait_for_tomorrow(cluster):
    nodes = Nodes(node := await cluster.start())
    await cluster.connect("Ana")
    await nodes.run(0.5)
    await cluster.connect("Bob")
    await nodes.run(1)
    await cluster.connect("Cy")
    nodes.restart()
    await nodes.run(0.5)
    await node.access.set_private(True)
    await nodes.run(3)
    assert nodes.tries == [0, 1, 1.5, 2]


@simulated
async def test_a_failure_is_tried_again_soon_but_not_at_once(cluster):
    nodes = Nodes(await cluster.start())
    await cluster.connect("Ana")
    nodes.failing = True
    await nodes.run(0.5)
    nodes.failing = False
    await nodes.run(3)
    assert nodes.tries == [0, 0.3, 0.7]
