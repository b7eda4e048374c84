"""A node on the system's clock, while the machine's date goes wrong."""

import asyncio
import runpy
import time

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import at, call, listed, organiser
from thieves_protocol.messages import race, windows
from thieves_protocol.messages.devices import LinkDevice
from thieves_protocol.messages.session import Peek
from thieves_protocol.times import DAY, WEEK

DAY_SECONDS = 24 * 3600


class Machine:
    """The system's clocks on virtual time. Nodes that start afterwards read them as a real one does."""

    def __init__(self, monkeypatch):
        loop = asyncio.get_running_loop()
        self.wrong_by = self.slept = 0
        self.true_date = lambda: loop.date_offset + loop.time() + self.slept
        monkeypatch.setattr(time, "time", lambda: self.true_date() + self.wrong_by)
        monkeypatch.setattr(time, "clock_gettime", lambda _: loop.time() + self.slept)
        module = runpy.run_module("thieves_server.runtime.clock")
        self.clock = loop.clock = module["SYSTEM_CLOCK"]._replace(monotonic=loop.time)

    async def be_wrong(self, by, seconds):
        self.wrong_by = by
        await asyncio.sleep(seconds)
        self.wrong_by = 0
        await asyncio.sleep(3)

    @property
    def error(self):
        return self.clock.unix() - self.true_date()


pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")


@pytest.mark.parametrize("days", [365, 2, 0.5, -2, -365])
@simulated
async def test_a_date_that_is_wrong_for_a_minute_is_logged_and_changes_nothing(
    cluster, days, monkeypatch, caplog
):
    machine = Machine(monkeypatch)
    olga = await organiser(cluster)
    evening = await call(olga, start="19:30", every=WEEK)
    ana, ben = await at(cluster, await call(olga, window=DAY), "Ana", "Ben")
    await olga.organise("start")
    await olga.ask(windows.Daily("forty-thieves"))
    link = await ana.ask(LinkDevice())
    await asyncio.sleep(2)
    before = [it.state.latest(windows.WindowView).closes_at for it in (ana, olga)]

    wrong = asyncio.create_task(machine.be_wrong(days * DAY_SECONDS, 60))
    await asyncio.sleep(30)
    await ben.ask(Peek(link.code))
    await ben.ask(windows.OpenChallenge(race.Options(), within=DAY))
    await wrong

    views = [it.state.latest(windows.WindowView) for it in (ana, olga)]
    assert [(it.phase, it.closes_at, it.seed) for it in views] == [("open", it, b"") for it in before]
    assert 0 < ben.state.latest(windows.WindowView).closes_at - machine.true_date() < DAY_SECONDS
    assert [(it.event, it.notice) for it in await listed(olga) if it.every] == [(evening.event, "")]
    assert sum("leapt" in it.message for it in caplog.records) == 1


@pytest.mark.parametrize("leap", [30 * DAY_SECONDS, -30 * DAY_SECONDS])
@simulated
async def test_a_leap_is_believed_once_it_has_stood_five_minutes(cluster, leap, monkeypatch):
    machine = Machine(monkeypatch)
    await cluster.start()
    machine.wrong_by = leap
    await asyncio.sleep(295)
    assert machine.error == pytest.approx(0, abs=1)
    await asyncio.sleep(10)
    assert machine.error == pytest.approx(leap, abs=1)


@simulated
async def test_several_short_leaps_do_not_add_up_to_one_that_has_stood(cluster, monkeypatch):
    machine = Machine(monkeypatch)
    await cluster.start()
    await machine.be_wrong(DAY_SECONDS, 200)
    for machine.wrong_by in (DAY_SECONDS, 9 * DAY_SECONDS):
        await asyncio.sleep(200)
        assert machine.error == pytest.approx(0, abs=1)


@simulated
async def test_a_small_correction_and_a_sleep_of_days_are_believed_at_once(cluster, monkeypatch):
    machine = Machine(monkeypatch)
    await cluster.start()
    machine.wrong_by = -90
    assert machine.error == pytest.approx(-90, abs=1)
    machine.slept = 3 * DAY_SECONDS
    assert machine.error == pytest.approx(-90, abs=1)
