"""Finding a duel among few and many that wait, and a crowd on the home page."""

import asyncio
import time
from collections import defaultdict

from tests.support.servers import Redis, Server
from thieves_protocol.messages import lobby, news, windows
from thieves_protocol.messages.session import Ping
from thieves_server.store import key_of, make_store, stored

from .players import Player, close_all, in_waves
from .rig import cpu_seconds, node
from .windows import LARGE, SMALL, TURNS, Turns, summary

SEEKERS = 50
AT_HOME = 2000
_GAME = "forty-thieves"
# Each list is read again every two minutes, so a shorter time could miss that.
_AT_HOME_SECONDS = 124
_PING_SECONDS = 5  # as a page does away from a race


async def measure_duels() -> dict[str, float]:
    """The CPU is the node's and Redis's together."""
    turns: Turns = defaultdict(list)
    for _ in range(TURNS):
        for size in (SMALL, LARGE):
            with node("--pool", "0") as (server, redis):
                turns[f"ms_{size}"].append(await _finding_cost(server, redis, size))
        turns["ratio"].append(turns[f"ms_{LARGE}"][-1] / turns[f"ms_{SMALL}"][-1])
    return summary("duel", turns)


async def _finding_cost(server: Server, redis: Redis | None, size: int) -> float:
    """The oldest duels are real. The rest are never reached, and are only their offers."""
    store = make_store(server.folder / "data", redis and redis.url, serving=False)
    await store.open()
    hidden = {}
    for _ in range(SEEKERS):
        # With no solver for this game, no time goes on finding deals.
        await (opener := await Player.sign_in(server.port)).ask(windows.Duel("lucas"))
        opener.close()
        offers = dict(await store.scan(key_of.duel_offers("lucas", 15), 1))
        await store.commit({}, dict.fromkeys(offers))
        hidden |= offers
    date = int(time.time()) + 1
    for number in range(size - SEEKERS):
        offer = stored.DuelOffer(f"{number:012}", f"player {number}", b"", date)
        hidden[key_of.duel_offer("lucas", 13 + number % 5, date, offer.window)] = stored.encode(offer)
    await store.commit({}, hidden)
    await store.close()
    seekers = await in_waves(Player.sign_in(server.port) for _ in range(SEEKERS))
    before = cpu_seconds(server) + cpu_seconds(redis)
    for seeker in seekers:
        await seeker.ask(windows.Duel("lucas"))
    spent = cpu_seconds(server) + cpu_seconds(redis) - before
    close_all(seekers)
    return spent / SEEKERS * 1000


async def measure_home() -> dict[str, float]:
    """Everyone follows the home page's lists and news, and pings. The queue changes every 2 s."""
    turns: Turns = defaultdict(list)
    with node("--pool", "0") as (server, redis):

        async def arrive() -> Player:
            player = await Player.sign_in(server.port)
            await player.ask(news.FollowNews())
            await player.ask(lobby.FollowLists(["mine", "events", "turns", "live", "people"]))
            return player

        async def ping(player: Player, number: int) -> None:
            await asyncio.sleep(_PING_SECONDS * number / AT_HOME)
            while True:
                await player.ask(Ping())
                await asyncio.sleep(_PING_SECONDS)

        crowd = await in_waves(arrive() for _ in range(AT_HOME))
        pings = [asyncio.create_task(ping(it, number)) for number, it in enumerate(crowd)]
        for _ in range(TURNS):
            before, began = cpu_seconds(server) + cpu_seconds(redis), time.monotonic()
            for count in range(_AT_HOME_SECONDS // 2):
                await crowd[0].ask(lobby.Wait(_GAME * (count % 2)))
                await asyncio.sleep(2)
            spent = cpu_seconds(server) + cpu_seconds(redis) - before
            turns["core_percent"].append(100 * spent / (time.monotonic() - began))
        for it in pings:
            it.cancel()
        close_all(crowd)
    return summary("home", turns)
