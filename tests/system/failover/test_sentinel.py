"""The primary is killed or frozen in the middle of races, and Sentinels put a replica in its place."""

import asyncio
import contextlib
import itertools
import statistics
import time
from random import Random

import pytest

from tests.support.races import racing
from tests.support.servers import Server
from tests.system.failover.replicated import SERVICE, Replicated
from tests.system.faults.checker import check, gather_evidence
from tests.system.faults.links import Link
from tests.system.faults.players import Player, friendly_races
from tests.system.operation.tools import complaint, eventually

FAULTS = ("kill", "freeze", "wake at once")


@pytest.fixture
def replicated(needs_redis, tmp_path):
    with Replicated(tmp_path) as replicated:
        yield replicated.start()


async def fail_over(replicated, nodes, home, faults):
    """Four players race on through each fault. Returns how long after each promotion all had played."""
    random, pauses = Random(1), []
    async with contextlib.AsyncExitStack() as stack:
        links = [await stack.enter_async_context(Link([node.port], random)) for node in nodes * 2]
        players = [Player(f"Player {n}", link, home, Random(n)) for n, link in enumerate(links)]
        for player in players:
            await stack.enter_async_context(player.client)
        playing = asyncio.gather(
            *(
                friendly_races(pair, random, lambda: len(pauses) < len(faults))
                for pair in (players[:2], players[2:])
            )
        )
        stack.callback(playing.cancel)

        async def everyone_plays():
            # One move each may have been acknowledged already, and be on its way.
            wanted = [player.acknowledged + 2 for player in players]
            async with asyncio.timeout(60):
                while any(player.acknowledged < count for player, count in zip(players, wanted, strict=True)):
                    assert not playing.done(), playing.result()
                    await asyncio.sleep(0.01)

        for fault in faults:
            await asyncio.to_thread(replicated.wait_until_whole)
            await everyone_plays()
            (replicated.primary.kill if fault == "kill" else replicated.primary.stall)()
            old = await asyncio.to_thread(replicated.wait_for_promotion)
            promoted = time.monotonic()
            if fault == "wake at once":
                # The other replica still follows it, and would vouch for the writes that wait in its sockets.
                old.flow()
            await everyone_plays()
            pauses.append(time.monotonic() - promoted)
            if fault == "freeze":
                old.flow()
            # Sentinels would do this too, after ten seconds or so.
            await asyncio.to_thread(old.follow, replicated.primary)
        await playing
    evidence = await gather_evidence(replicated, {player.name: player.diary for player in players})
    assert check(evidence) == []
    for node in nodes:
        assert "gone back" not in node.log
        assert node.log.count("new primary") == len(faults)
    return pauses


@pytest.fixture
def nodes(replicated, start_server):
    return [start_server("--redis-replicas", 1, "--max-rate", 1000, redis=replicated) for _ in range(2)]


@pytest.mark.timeout(180)
@pytest.mark.ci_only
async def test_no_move_is_lost_to_a_primary_that_freezes_and_wakes_as_it_is_replaced(replicated, nodes, home):
    await fail_over(replicated, nodes, home, ["wake at once"])
    replicated.sentinels[0].kill()
    assert "Player 0" in nodes[0].command("ban", "--redis-replicas", 1, "player 0").stdout


@pytest.mark.ci_only
@pytest.mark.timeout(600)
async def test_no_move_is_lost_to_one_failover_of_each_kind(replicated, nodes, home):
    assert len(await fail_over(replicated, nodes, home, FAULTS)) == len(FAULTS)


@pytest.mark.soak
@pytest.mark.timeout(1800)
async def test_thirty_failovers_lose_no_move_and_play_soon_resumes(replicated, nodes, home, capsys):
    faults = list(itertools.islice(itertools.cycle(FAULTS), 30))
    pauses = await fail_over(replicated, nodes, home, faults)
    with capsys.disabled():
        middle, least, most = statistics.median(pauses), min(pauses), max(pauses)
        print(f"\nplay resumed {middle:.1f} s after a promotion ({least:.1f} to {most:.1f})")
    assert max(pauses) < 10


@pytest.mark.ci_only
async def test_a_mistake_in_the_url_is_named_and_no_password_is(replicated, tmp_path):
    mistakes = {
        "wants another sentinel_password": replicated.url.replace("watch+word", "secret"),
        "watches no such service": replicated.url.replace(SERVICE, "other"),
        "wants another password": replicated.url.replace("p%2Fss", "secret"),
    }
    lines = await asyncio.gather(
        *(asyncio.to_thread(complaint, "invites", "--redis", url) for url in mistakes.values())
    )
    for words, line in zip(mistakes, lines, strict=True):
        assert words in line
        assert not any(password in line for password in ("secret", "watch+word", "p%2Fss", "p/ss"))


async def test_with_sentinels_nothing_is_acknowledged_until_a_replica_has_it(replicated, connect, tmp_path):
    with Server(tmp_path / "server", redis=replicated) as node:
        ana, _ = await racing(connect, node)
        assert node.command("backup").stdout.startswith("Saved 2 players")
        for replica in replicated.replicas:
            replica.stall()
        drawing = ana.play("draw")
        await eventually(lambda: "too few replicas" in node.log)
        assert not drawing.done()
        replicated.replicas[0].flow()
        assert (await drawing).stock == 63
