"""Whom news is pushed to, and how often."""

import asyncio
import json

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.cluster import simulated
from tests.unit.server.service.events.club import at, call, member, organiser, play_round
from tests.unit.server.service.news.readers import following, news
from thieves_protocol.messages.club import ResetName
from thieves_protocol.messages.news import GetPush, News, SeeNews, SetPush
from thieves_protocol.messages.session import Moderate

POINT = (
    ec.derive_private_key(7, ec.SECP256R1())
    .public_key()
    .public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
)


def subscribing(*kinds, endpoint="https://fcm.googleapis.com/fcm/send/1", p256dh=POINT, auth=bytes(16)):
    return SetPush(list(kinds), endpoint, p256dh, auth)


async def pushed(cluster):
    await asyncio.sleep(10)
    letters, cluster.letters = cluster.letters, []
    return [json.loads(it.content)["text"] for it in letters]


@simulated
async def test_three_nodes_push_once_and_only_the_chosen_kinds(cluster):
    olga = await organiser(cluster)
    view = await call(olga, rounds=1)
    peers = await at(cluster, view, "Ana", "Ben")
    others = [await following(await cluster.connect("Ana", await cluster.start())) for _ in range(2)]
    assert len({(await it.ask(GetPush())).key for it in (*others, olga)}) == 1
    await peers[0].ask(subscribing("turn", "result"))
    await olga.organise("start")
    await olga.organise("announce", text="Tea")
    for node in cluster.nodes:
        await node.scheduler._tenders["event"](await node.events.find(view.event))
    assert await pushed(cluster) == ["Club: round 1 has begun."]
    await play_round(peers)
    assert await pushed(cluster) == ["Club is over: the results are in."]


@simulated
async def test_what_an_open_page_has_seen_is_not_pushed(cluster):
    olga = await organiser(cluster)
    ana, _ = await at(cluster, await call(olga), "Ana", "Ben")
    await (await following(ana)).ask(subscribing("turn"))
    await olga.organise("start")
    assert await news(ana)
    await ana.ask(SeeNews(ana.state.latest(News).items[0].item))
    assert await pushed(cluster) == []


@pytest.mark.parametrize("ending", ["gone", "reset", "ban", "off"])
@simulated
async def test_pushes_stop(cluster, ending):
    olga = await organiser(cluster, private=True)
    ben, view = await member(cluster, olga, "Ben"), await call(olga)
    await at(cluster, view, "Ben")
    await ben.ask(subscribing("club"))
    cluster.push_status = 410 if ending == "gone" else 500
    await olga.organise("announce", text="One")
    assert await pushed(cluster) == ["Club, from Olga: One"]
    if ending != "gone":
        await (
            ben.ask(SetPush([]))
            if ending == "off"
            else olga.ask(ResetName("Ben") if ending == "reset" else Moderate("ban", "Ben"))
        )
    await olga.organise("announce", text="Two")
    assert await pushed(cluster) == []


@simulated
async def test_only_the_browsers_services_are_taken(cluster):
    ana = await cluster.connect("Ana")
    for host in ("updates.push.services.mozilla.com", "web.push.apple.com", "wns2-db5p.notify.windows.com"):
        assert (await ana.ask(subscribing("soon", endpoint=f"https://{host}/w/?token=a%2b"))).kinds == [
            "soon"
        ]
    for endpoint in (
        "http://fcm.googleapis.com/x",
        "https://fcm.googleapis.com:8443/x",
        "https://fcm.googleapis.com.example/x",
        "https://fcm.googleapis.com@club.example/x",
        "https://club.example/.push.apple.com/x",
        "https://notpush.apple.com/x",
        "https://fcm.googleapis.com/x\r\nHost: club.example",
        "http://127.0.0.1:9/x",
        "",
    ):
        assert await ana.refused(subscribing("soon", endpoint=endpoint)) == "bad-input"
    assert await ana.refused(subscribing("soon", p256dh=bytes(65))) == "bad-input"
    assert await ana.refused(subscribing("soon", auth=b"")) == "bad-input"


@simulated
async def test_an_organiser_is_pushed_that_someone_asks_to_be_let_in(cluster):
    olga = await organiser(cluster, private=True)
    await member(cluster, olga, "Ben")
    await olga.ask(subscribing("club"))
    await cluster.asking("Ben")
    assert await pushed(cluster) == ["Someone asks to be let in as Ben."]
