"""`--internet`, through stand-ins for cloudflared and Cloudflare."""

import asyncio
import contextlib
import json
import os
import re
import secrets
import signal
import ssl

import psutil
import pytest
from websockets.asyncio.client import connect as open_socket

from tests.support.events import thieves
from tests.support.races import Script, accept, finish, refusal, score, start
from tests.support.servers import free_port, is_gone, local_server
from tests.system.operation.tools import eventually, exchange
from thieves_client.client import Client
from thieves_protocol import codec
from thieves_protocol.errors import ThievesError
from thieves_protocol.local import read_note
from thieves_protocol.messages.devices import AskIn, LetIn
from thieves_protocol.messages.events import OpenEvent
from thieves_protocol.messages.news import FollowNews, News
from thieves_protocol.messages.race import Cancel, Join, Leave, Options
from thieves_protocol.messages.session import Hello, Listen, Notice, Share
from thieves_protocol.messages.windows import OpenChallenge
from thieves_protocol.times import DAY


@pytest.fixture
def patience(monkeypatch):
    """For tests that wait for it to run out. A start that a busy machine fails is only tried again."""
    monkeypatch.setenv("THIEVES_TUNNEL_PATIENCE", "3s")


async def host(connect):
    ana = await connect(None, "Ana")
    await ana.share(internet=True)
    await ana.open_race(Options(countdown=0))
    return ana


def link(ana):
    return ana.link(ana.state.race.join)


def told(ana):
    return [it.text for it in ana.heard if isinstance(it, Notice)]


async def ended(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        await eventually(lambda: is_gone(psutil.Process(pid)))


async def test_one_command_gives_a_link_that_works_and_says_once_who_can_read(cloudflare, connect, tmp_path):
    async with Script("host", "--internet", "--name", "Ana", "--port", port := free_port()) as ana:
        invite = await ana.next("invite")
        assert re.fullmatch(r"https://[\w-]+\.trycloudflare\.test/#.+", invite["link"])
        assert [it["text"] for it in ana.lines if it["type"] == "notice"] == [
            "Starting cloudflared…",
            "The tunnel is connected. Waiting for its link to work…",
            "The link works. Cloudflare carries these games, and can read them.",
        ]
        assert f"http://127.0.0.1:{port}" in psutil.Process(cloudflare.pids[0]).cmdline()
    # The terminal has been killed.
    bob = await connect(None, "Bob", invite=invite["link"], home=tmp_path / "bob")
    await bob.accept()
    assert not bob.welcome.mine
    for request in (Share(), Share(internet=True), Listen(free_port())):
        assert (await refusal(bob.send(request))).code == "not-allowed"
    assert (await refusal(connect(bob.welcome.site, "Eve", home=tmp_path / "eve"))).code == "private"
    own = await refusal(connect(None, "Ana", invite=invite["link"], home=tmp_path / "eve"))
    assert own.code == "name-taken"


@pytest.mark.ci_only
async def test_a_room_of_20_with_one_address_enters_an_event_at_once(cloudflare, connect, tmp_path):
    async with Script("event", "new", "Night", "--internet", "--name", "Ana") as ana:
        url = json.loads(await ana.process.stdout.readline())["link"]
    room = [connect(None, f"P{it}", invite=url, home=tmp_path / str(it)) for it in range(20)]
    players = await asyncio.gather(*room)
    await asyncio.gather(*(it.accept() for it in players))
    assert [it.state.event.playing for it in players] == [True] * 20


@pytest.mark.ci_only
async def test_the_limits_tell_visitors_apart_whatever_they_claim(cloudflare, connect):
    url = (await host(connect)).welcome.site.replace("https", "wss")

    async def asking_is_refused(claimed):
        options = {"ssl": ssl.create_default_context(), "additional_headers": {"X-Forwarded-For": claimed}}
        async with open_socket(url, **options) as socket:
            await exchange(socket, Hello(codec.VERSION))
            answer = await exchange(socket, AskIn(f"N{secrets.token_hex(4)}", secrets.token_bytes(32)))
            return type(answer).__name__ == "Refused"

    assert [await asking_is_refused(f"198.51.100.{it}") for it in range(33)][::32] == [False, True]
    cloudflare.visitor = "203.0.113.2"
    assert not await asking_is_refused("203.0.113.1")


@pytest.mark.ci_only
async def test_the_tunnel_ends_with_the_last_shared_game(cloudflare, home, connect, monkeypatch):
    monkeypatch.setenv("THIEVES_LINGER", "1s")
    ana = await host(connect)
    await ana.send(Cancel())
    await ana.send(Leave())
    await ended(cloudflare.pids[0])
    assert not is_gone(local_server(home))
    await ana.open_race()
    assert (ana.welcome.address.trust, len(cloudflare.pids)) == ("plain", 1)


@pytest.mark.ci_only
async def test_a_killed_server_takes_its_tunnel_along_and_the_race_goes_on(cloudflare, home, connect):
    ana = await host(connect)
    await start(ana, await accept(connect, None, "Bob", old := link(ana)))
    local_server(home).kill()
    await ended(cloudflare.pids[0])
    await ana.until(lambda _: link(ana).startswith("https:") and link(ana) != old)
    assert len((await finish(ana, await accept(connect, None, "Bob", link(ana)))).places) == 2


@pytest.mark.parametrize(
    "how",
    ["dies", *(pytest.param(it, marks=pytest.mark.ci_only) for it in ("loses its connection", "freezes"))],
)
async def test_a_tunnel_that_breaks_mid_race_is_started_again(how, cloudflare, patience, connect):
    ana = await host(connect)
    bob = await accept(connect, None, "Bob", old := link(ana))
    await start(ana, bob)
    await score(bob)
    pid = cloudflare.pids[-1]
    if how == "loses its connection":
        cloudflare.lose_connection()
    else:
        os.kill(pid, signal.SIGKILL if how == "dies" else signal.SIGSTOP)
    await ana.until(lambda _: link(ana) != old)
    await ended(pid)
    assert [it for it in told(ana) if re.match("Cloudflared .*Starting it again; no game is lost", it)]
    assert told(ana)[-1].startswith("The tunnel is back, with a new link")
    assert sum("can read" in it for it in told(ana)) == 1
    again = await accept(connect, None, "Bob", link(ana))
    assert (await finish(ana, again)).places[0].name == "Bob"


@pytest.mark.ci_only
async def test_a_script_is_given_the_new_link(cloudflare):
    async with Script("host", "--internet", "--name", "Ana") as ana:
        old = await ana.next("invite")
        os.kill(cloudflare.pids[0], signal.SIGKILL)
        assert (await ana.next("invite"))["link"] != old["link"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("fails", "stopped (ERR failed to request a quick tunnel)"),
        pytest.param("hangs", "did not connect", marks=pytest.mark.ci_only),
        pytest.param("unknown", "gave a link that does not work", marks=pytest.mark.ci_only),
    ],
)
async def test_a_start_that_goes_wrong_is_named_and_tried_again(fault, words, cloudflare, patience, connect):
    cloudflare.faults = [fault]
    ana = await host(connect)
    assert f"Cloudflared {words}. Starting it again; no game is lost." in told(ana)
    await ended(cloudflare.pids[0])
    await accept(connect, None, "Bob", link(ana))


@pytest.mark.ci_only
async def test_one_that_never_works_is_given_up_and_can_be_asked_for_again(cloudflare, patience, connect):
    cloudflare.faults = ["fails"] * 3
    ana = await connect(None, "Ana")
    with pytest.raises(ThievesError, match=r"there is no link: cloudflared stopped .*Its log is "):
        await ana.share(internet=True)
    await ana.share(internet=True)
    assert ana.welcome.site.startswith("https:")


async def test_without_cloudflared_the_line_that_installs_it_is_given(home, tmp_path, monkeypatch):
    (tmp_path / "dpkg").touch(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    said = await thieves("event", "new", "Night", "--internet", status=1)
    assert re.search("needs cloudflared. Install it.*(sudo dpkg -i|brew install) cloudflared", said)
    assert not read_note(home / "server").shared


@pytest.mark.parametrize(
    ("command", "what"),
    [
        (["challenge", "--json"], "a challenge"),
        (["event", "new", "T", "--start", "19:00", "--every", "week"], "a series"),
    ],
)
async def test_what_would_outlive_its_link_is_refused_at_once(command, what, cloudflare):
    said = await thieves(*command, "--internet", status=1)
    assert (f"{what} would outlive" in said, "Tailscale Funnel" in said, cloudflare.pids) == (True, True, [])


async def test_nor_can_it_be_opened_through_a_running_tunnel_or_shared_afterwards(cloudflare, connect):
    ana = await connect(None, "Ana")
    await ana.send(OpenChallenge(Options()))
    assert "a challenge would outlive" in (await refusal(ana.share(internet=True))).reason
    await ana.send(Leave())
    await ana.share(internet=True)
    assert "a challenge would outlive" in (await refusal(ana.send(OpenChallenge(Options())))).reason
    assert "a league would outlive" in (await refusal(ana.send(OpenEvent("T", Options(), window=DAY)))).reason
    later = OpenEvent("T", Options(players=4), start="in 3d")
    assert "an event on another day would outlive" in (await refusal(ana.send(later))).reason


async def test_no_other_way_in_ends_a_link_that_is_in_use(cloudflare, connect):
    ana = await host(connect)
    for way in ({}, {"internet": True, "port": free_port()}):
        assert "would end its link" in (await refusal(ana.share(**way))).reason
    await accept(connect, None, "Bob", link(ana))


@pytest.mark.ci_only
async def test_a_host_who_was_away_is_told_of_the_new_link(cloudflare, connect):
    await (await host(connect)).close()
    os.kill(cloudflare.pids[0], signal.SIGKILL)
    ana = await connect(None, "Ana")
    await ana.send(FollowNews())
    await ana.until(lambda state: (news := state.latest(News)) and "link has changed" in str(news.items))


async def test_a_friend_is_let_back_in_by_a_code_and_nobody_under_my_name(cloudflare, connect, tmp_path):
    ana = await host(connect)
    await accept(connect, None, "Bob", link(ana))
    await ana.send(FollowNews())
    lost = {name: Client(None, name, invite=link(ana), home=tmp_path / name) for name in ("Ana", "Bob")}
    asking, digits, codes = {}, {}, asyncio.Queue()
    for name, client in lost.items():
        asking[name] = asyncio.create_task(client.ask_in(codes.put_nowait))
        digits[name] = (await codes.get()).digits
    await ana.until(lambda state: (news := state.latest(News)) and "let in as Bob" in str(news.items))
    assert (await refusal(ana.send(LetIn(digits["Ana"])))).code == "unknown"
    asking["Ana"].cancel()
    assert (await ana.send(LetIn(digits["Bob"]))).name == "Bob"
    await asking["Bob"]
    await lost["Bob"].send(Join(ana.state.race.join))
    assert lost["Bob"].state.race.you == 1
    await lost["Bob"].close()
