"""Windows under crashes, clocks that disagree, and players who ask a hundred times."""

import asyncio
import contextlib
import itertools

import pytest

from tests.support.cluster import simulated
from tests.unit.server.service.windows.players import begin, challenge, play, table, until, view
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import lobby, race, windows
from thieves_protocol.times import DAY, MINUTE
from thieves_server.service.races import bots
from thieves_server.store import key_of


def die_at(cluster, node, number, counts=lambda *_: True):
    """The node stops dead just before this write, counted from 0. Returns the tasks that stop it."""
    writes, stopping = itertools.count(), []

    def mortal(write):
        async def call(*arguments, **more):
            if not stopping and counts(*arguments) and next(writes) == number:
                stopping.append(asyncio.create_task(cluster.stop(node)))
            if stopping:
                await asyncio.Future()
            return await write(*arguments, **more)

        return call

    for name in ("commit", "append", "begin", "pack"):
        setattr(node.store, name, mortal(getattr(node.store, name)))
    return stopping


async def insist(cluster, name, *requests):
    """As a client does: all of it again, on a new connection, if the node dies."""
    while True:
        try:
            peer = await cluster.connect(name)
            for request in requests:
                if peer.closed:
                    raise Refusal("link-lost", "")
                await peer.ask(request)
                await asyncio.sleep(0.1)
            return peer
        except Refusal as refusal:
            if refusal.code in ("ended", "over"):
                return peer
            assert refusal.code in ("link-lost", "not-started")
            await asyncio.sleep(1)


def attempts_at(cluster, window):
    firsts = [log[0] for logs in (cluster.memory.logs, cluster.memory.packed) for log in logs.values()]
    return sum(window.encode() in first for first in firsts) - 1


@simulated
async def test_a_challenge_is_finished_with_one_attempt_each_wherever_its_node_dies(cluster):
    for number in itertools.count():
        stopping = die_at(cluster, await cluster.start(), number)
        request = windows.OpenChallenge(race.Options(countdown=0), key=b"%d" % number)
        ana = await insist(cluster, "Ana", request)
        id, code = view(ana).window, view(ana).join
        for name in ("Ana", "Bob"):
            await insist(cluster, name, race.Join(code), windows.Begin(id), race.Done())
        await asyncio.sleep(0.5)
        if not cluster.nodes:
            await cluster.start()
        await asyncio.sleep(5)
        assert f"window:{id}" in cluster.memory.packed, number
        assert attempts_at(cluster, id) == 2, number
        assert sum(key.startswith("history/") and id in key for key in cluster.memory.records) == 2, number
        assert not [key for key in cluster.memory.records if key.startswith(("challenge/", "racing/"))]
        if not stopping:
            break
        await cluster.stop(cluster.nodes[0])
        cluster.memory.__init__()
    assert number > 20


@simulated
async def test_a_crash_while_a_challenge_opens_leaves_it_whole_or_not_there(cluster):
    for calls in range(4):
        node = await cluster.start()
        ana = await cluster.connect("Ana", node)
        die_at(cluster, node, calls)
        with contextlib.suppress(Refusal):
            await ana.ask(windows.OpenChallenge())
    listed = {key.rpartition("/")[2] for key in cluster.memory.records if key.startswith("challenge/")}
    assert {f"window:{id}" for id in listed} == cluster.memory.logs.keys() != set()


@simulated
async def test_a_bot_whose_race_a_crash_left_unopened_does_not_hold_up_the_round(cluster, monkeypatch):
    monkeypatch.setattr(bots, "plan", lambda *_: [])
    olga = await cluster.connect("Olga")
    await cluster.event(olga, "Ana", rounds=1, window=DAY, bots=("easy",))
    stopping = die_at(cluster, cluster.nodes[0], 0, lambda write, *_: "race:" in getattr(write, "log", ""))
    with contextlib.suppress(Refusal):
        await olga.organise("start")
    await olga.until(lambda _: stopping and stopping[0].done())
    ana = await cluster.connect("Ana")
    await ana.ask(race.Join(olga.state.event.join))
    await play(ana)
    await ana.until(lambda state: state.event.phase == "over")


@simulated
async def test_a_window_that_a_node_with_a_fast_clock_woke_too_soon_still_closes(cluster):
    (ana,) = await challenge(cluster, "Ana", within=DAY)
    await asyncio.sleep(1)
    await cluster.skip(DAY - MINUTE)
    await cluster.nodes[0].windows.wake(view(ana).window)
    await asyncio.sleep(1)
    del cluster.memory.records[key_of.calendar(view(ana).closes_at, f"window:{view(ana).window}")]
    await until(ana, lambda it: it.phase == "over", 70)


@simulated
async def test_beginning_again_and_again_stores_nothing(cluster):
    (ana,) = await challenge(cluster, "Ana")
    await begin(ana)
    before = cluster.memory.size
    for _ in range(20):
        await ana.ask(windows.Begin(view(ana).window))
    assert cluster.memory.size == before


@simulated
async def test_returns_stop_coming_to_someone_who_ignores_them(cluster):
    ana, bob = await challenge(cluster, "Ana", "Bob")
    await play(bob)
    for _ in range(4):
        await play(ana)
        await ana.ask(windows.ChallengeBack(view(ana).window))
    assert [it.turn for it in (await bob.ask(windows.GetTurns())).turns] == ["waiting"]
    assert [name for name, _, _ in table(ana)] == ["Ana"]


@simulated
async def test_a_challenge_takes_its_place_in_my_history_on_a_server_that_is_often_off(cluster):
    await cluster.start()
    await cluster.skip(30 * DAY, outage=True)
    for peer in await challenge(cluster, "Ana", "Bob"):
        await play(peer)
    await asyncio.sleep(2)
    for peer in await cluster.racing("Ana", "Bob"):
        await peer.ask(race.Done())
    await asyncio.sleep(1)
    assert [past.title for past in (await peer.ask(lobby.GetProfile())).history] == ["", "Ana's challenge"]


@simulated
async def test_a_guest_cannot_watch_the_attempts_of_another_event(cluster):
    codes, _ = await (await cluster.start(private=True)).invites.server_codes()
    guests = []
    for name in ("One", "Two"):
        organiser = await cluster.connect(name, code=codes["player"])
        pair = await cluster.event(organiser, f"{name} A", f"{name} B", rounds=1, window=DAY)
        guests.append(await cluster.connect(f"{name} V", code=organiser.state.event.watch))
    await organiser.organise("start")
    for peer in pair:
        await play(peer)
    await asyncio.sleep(1)
    watch = race.Watch(race=view(pair[0]).race)
    assert await guests[0].refused(watch) == "not-allowed"
    await guests[1].ask(watch)


@simulated
async def test_a_daily_that_is_closing_is_woken_by_its_last_result_only(cluster):
    peers = [await cluster.connect(f"Name {number}") for number in range(5)]
    await peers[0].ask(windows.Daily())
    await cluster.skip((view(peers[0]).closes_at - cluster.nodes[0].runtime.clock.date() - 30) * 1000)
    for peer in peers:
        await peer.ask(windows.Daily())
        await begin(peer)
    await until(peers[0], lambda it: it.phase == "closing")
    log = cluster.memory.logs[f"window:{view(peers[0]).window}"]
    before = len(log)
    for peer in peers:
        assert len(log) == before
        await peer.ask(race.Done())
        await asyncio.sleep(1)
    await until(peers[0], lambda it: it.phase == "over")


@pytest.mark.parametrize("request_of", [race.OpenRace, windows.OpenChallenge])
@simulated
async def test_one_name_cannot_keep_the_solver_dealing_for_it(cluster, request_of):
    await cluster.start(max_rate=100_000, max_open_races=1000)
    ana = await cluster.connect("Ana")
    asks = [ana.ask(request_of(race.Options(winnable=True))) for _ in range(70)]
    answers = await asyncio.gather(*asks, return_exceptions=True)
    assert 55 < sum(not isinstance(it, Refusal) for it in answers) <= 60


@simulated
async def test_an_idle_device_that_comes_back_leaves_my_attempt_where_it_is(cluster):
    (phone,) = await challenge(cluster, "Ana")
    await begin(phone)
    terminal = await cluster.connect("Ana")
    await terminal.ask(windows.FollowWindow(view(phone).window, seat=False))
    await phone.play("draw")
    assert (view(terminal).turn, terminal.state.board) == ("playing", None)
