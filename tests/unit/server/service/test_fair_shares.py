"""What is costly is paid for, by name and by address, and leaves room for everyone else."""

import asyncio
import json
import pickle

import pytest

from tests.support.cluster import InlinePool, simulated
from tests.unit.server.service.test_limits import refusal_within
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import events, lobby, race
from thieves_protocol.messages.session import Qr
from thieves_protocol.text import MAX_CHAT
from thieves_server.domain.profile_tables import leaderboard_table
from thieves_server.handlers import profiles
from thieves_server.service.limits import ALLOWANCE
from thieves_server.solver import review
from thieves_server.store import stored

CLUB, ELSEWHERE = "192.0.2.1", "192.0.2.2"
RECORD = json.dumps({"game": "forty-thieves", "number": 1, "moves": ["draw"]})
COSTLY = [Qr("https://club.example/"), lobby.Trace(RECORD), lobby.Review(RECORD)]


@pytest.fixture
def slow_solver(monkeypatch):
    """Each job takes a second of virtual time, and no search finds anything."""

    async def execute(self, work, *arguments):
        await asyncio.sleep(1)
        return work(*arguments)

    monkeypatch.setattr(InlinePool, "_execute", execute)
    monkeypatch.setattr(review, "most_home", lambda *_: [])


@pytest.fixture
def slow_leaderboard(monkeypatch):
    """Each holds the loop for a tenth of a second of virtual time. Gives the list of those that have run."""
    ran = []

    def table(ratings):
        ran.append(ratings)
        asyncio.get_running_loop()._skipping.now += 0.1
        return leaderboard_table(ratings)

    monkeypatch.setattr(profiles, "leaderboard_table", table)
    return ran


async def crowd(cluster, count):
    return [await cluster.connect(f"Name {number}", address=CLUB) for number in range(count)]


async def outcome(peer, request):
    try:
        await peer.ask(request)
    except Refusal as refusal:
        return refusal.code
    return "ok"


@pytest.mark.parametrize("costly", COSTLY)
@simulated
async def test_costly_work_is_paid_for_and_kept_off_the_serving_process(
    cluster, costly, slow_solver, monkeypatch
):
    monkeypatch.setattr(asyncio, "to_thread", None)
    ana = await cluster.connect("Ana")
    await ana.ask(costly)
    limits, player = cluster.nodes[0].limits, stored.player_id("Ana")
    for units in (ALLOWANCE // 2, *(1,) * ALLOWANCE):
        limits.spend_for(player, units)
    assert await ana.refused(costly) == "too-many"


@simulated
async def test_many_names_at_one_address_keep_nobody_else_from_a_review(cluster, slow_solver):
    reviews = [asyncio.create_task(outcome(it, lobby.Review(RECORD))) for it in await crowd(cluster, 40)]
    await asyncio.sleep(0.5)
    await (await cluster.connect("Ana", address=ELSEWHERE)).ask(lobby.Review(RECORD))
    assert {it.result() for it in reviews if it.done()} == {"busy"}
    assert (await asyncio.gather(*reviews)).count("ok") == 32


@pytest.mark.parametrize(("names", "part"), [(1, 0.2), (18, 0.5)])
@simulated
async def test_any_request_that_holds_the_loop_gets_only_a_share_of_it(
    cluster, slow_leaderboard, names, part
):
    ana, _ = await cluster.racing("Ana", "Bob")
    peers = [await cluster.connect(f"Name {number % names}", address=CLUB) for number in range(18)]

    async def flood(peer):
        while await outcome(peer, lobby.GetLeaderboard()) == "ok":
            pass

    floods = [asyncio.create_task(flood(peer)) for peer in peers]
    for _ in range(20):
        await asyncio.sleep(1)
        before = len(slow_leaderboard)
        await ana.play("draw")
        assert len(slow_leaderboard) - before <= 2
    before, began = len(slow_leaderboard), asyncio.get_running_loop().time()
    await asyncio.sleep(60)
    held = (len(slow_leaderboard) - before) * 0.1
    assert held / (asyncio.get_running_loop().time() - began) == pytest.approx(part, abs=0.02)
    for peer in peers:
        peer.cut()
    await asyncio.gather(*floods)


async def chatting(cluster, count):
    """A crowd at one address, in rooms of their own."""
    peers = await crowd(cluster, count)
    for peer in peers:
        await peer.ask(race.OpenRace())
    return peers


@simulated
async def test_many_names_at_one_address_cannot_fill_the_store_with_chat(cluster):
    peers = await chatting(cluster, 100)
    before, said = cluster.memory.size, set()
    for _ in range(30):
        said.update(await asyncio.gather(*(outcome(it, race.Say("\U0001f0a1" * MAX_CHAT)) for it in peers)))
        await asyncio.sleep(2)
    assert (said, cluster.memory.size - before < 250_000) == ({"ok", "chatty"}, True)
    ana = await cluster.connect("Ana", address=ELSEWHERE)
    await ana.ask(race.OpenRace())
    await ana.ask(race.Say("Hello"))


@simulated
async def test_announcements_count_as_their_addresss_chat(cluster):
    peers = await crowd(cluster, 20)
    for peer in peers:
        await peer.ask(events.OpenEvent("Club", race.Options()))

    def announce(count):
        return peers[count % 20].organise("announce", text="\U0001f0a1" * MAX_CHAT)

    assert (await refusal_within(160, announce))[1] == "chatty"


@simulated
async def test_a_club_at_one_address_chats_freely_beside_one_who_floods(cluster):
    pest, *members = await chatting(cluster, 101)
    for _ in range(12):
        for _ in range(100):
            await outcome(pest, race.Say("x" * MAX_CHAT))
        await asyncio.gather(*(it.ask(race.Say("Well played, that was a close one!")) for it in members))
        await asyncio.sleep(10)


@simulated
async def test_a_ghost_and_a_long_replay_are_kept_off_the_serving_process(cluster, monkeypatch):
    jobs = []

    async def execute(self, work, *arguments):
        jobs.append(work.__name__)
        return pickle.loads(pickle.dumps(work(*pickle.loads(pickle.dumps(arguments)))))

    monkeypatch.setattr(InlinePool, "_execute", execute)
    await cluster.start(max_rate=100_000)
    ana = await cluster.connect("Ana")
    await ana.ask(lobby.Retry(RECORD, ghost=True))
    await ana.until(lambda state: state.board)
    for move in ["draw", "undo"] * 600 + ["draw"]:
        await ana.play(move)
    await ana.ask(race.Done())
    await ana.until(lambda state: state.result)
    replay = await ana.ask(lobby.GetReplay(ana.state.race.race))
    assert (replay.records[0].moves, jobs) == (["draw"], ["ghost_of", "par_of", "_records"])
