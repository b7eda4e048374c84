"""Two runners on one real store, with replies lost and no feed between them."""

import asyncio

import pytest

from thieves_protocol.errors import Refusal
from thieves_server.domain.deal import Deal
from thieves_server.domain.race import commands
from thieves_server.domain.race import facts as f
from thieves_server.eventlog.kinds import RACE
from thieves_server.eventlog.runner import Runner
from thieves_server.runtime.context import Runtime
from thieves_server.store import make_store
from thieves_server.store.base import Unavailable


@pytest.fixture
async def stores(tmp_path, either_store):
    stores = [make_store(tmp_path / "data", either_store and either_store.url, False) for _ in range(2)]
    for store in stores:
        await store.open()
    yield stores
    for store in stores:
        await store.close()


@pytest.fixture
async def logs(stores):
    one, other = [await Runner(store, Runtime()).open(RACE, "race") for store in stores]
    setup = f.Setup(
        id="race", options=f.Terms(), date=0, occupants=(f.Occupant("A", "A"), f.Occupant("B", "B"))
    )
    await one.begin(lambda _: asyncio.sleep(0, f.Opened(setup, Deal(number="1"))))
    for fact in (f.CountedDown(), f.Began(), f.Arrived(0, b"old")):
        await one.submit(lambda *_, fact=fact: fact)
    await other.refresh()
    return one, other


def draw(seat):
    return lambda race, now: commands.play(race, seat, "draw", race.seats[seat].step, False, now)


@pytest.mark.parametrize("lands", [True, False], ids=["the reply is lost", "the write is lost"])
async def test_a_write_that_fails_is_stored_exactly_once(stores, logs, monkeypatch, lands):
    real = stores[0].append

    async def failing(write):
        monkeypatch.undo()
        if lands:
            await real(write)
        raise Unavailable("gone")

    monkeypatch.setattr(stores[0], "append", failing)
    await logs[0].submit(draw(0))
    await logs[1].refresh()
    assert [log.state.seats[0].step for log in logs] == [1, 1]


async def test_both_runners_agree_after_writing_at_once(logs):
    async def play(log, seat):
        for _ in range(10):
            await log.submit(draw(seat))
            await log.submit(lambda race, _: commands.say(race, "A", "A", "hello"))

    await asyncio.gather(*(play(log, seat) for log in logs for seat in (0, 1)))
    for log in logs:
        await log.refresh()
    assert logs[0].state == logs[1].state
    assert ([seat.step for seat in logs[0].state.seats], logs[0].state.chat_count) == ([20, 20], 40)


async def test_a_node_that_missed_a_takeover_cannot_write_for_the_old_connection(logs):
    await logs[1].submit(lambda race, _: commands.arrive(race, "A", b"new"))
    with pytest.raises(Refusal, match="moved to another device"):
        await logs[0].submit(lambda race, now: draw(commands.held_seat(race, "A", b"old"))(race, now))


async def test_a_store_that_lost_facts_is_believed_and_listeners_are_told(stores, logs):
    heard = []
    logs[0].listeners.append(heard.append)
    await stores[0].pack(logs[0].name, await stores[0].read(logs[0].name))
    await stores[0].drop(logs[0].name)
    with pytest.raises(Refusal, match="no longer has"):
        await logs[0].submit(draw(0))
    assert (heard, logs[0].exists) == ([None], False)
