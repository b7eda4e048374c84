"""Push, calendars, news on a screen, and getting back in, through real servers and commands."""

import asyncio
import json
import urllib.request

import pytest
import vobject

from tests.support.events import do, entered, hold, thieves
from tests.support.push import PushService
from tests.support.servers import CLIENT, clean_environment
from tests.support.terminal import Terminal
from thieves_protocol.errors import Refusal
from thieves_protocol.messages import club, events
from thieves_protocol.messages.actions import Act, CreateEvent
from thieves_protocol.messages.devices import LetIn
from thieves_protocol.messages.evenings import ChangeSeries, EditEvent, EnterEvent
from thieves_protocol.messages.lobby import FollowLists
from thieves_protocol.messages.news import Push, SetPush
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.session import Moderate


async def club_of_two(start_server, connect):
    server = start_server("--private")
    olga = await connect(server, "Olga", invite=server.invites["organiser"])
    invite = olga.invite((await olga.ask(club.AddMembers(["Ben"]), club.MemberInvites)).invites[0].code)
    return server, olga, await connect(server, "Ben", invite=invite), invite


async def test_a_plain_member_is_refused_all_that_the_organiser_does(start_server, connect):
    _, olga, ben, _ = await club_of_two(start_server, connect)
    await olga.send(events.OpenEvent("Club", Options(players=8), start="tomorrow 19:30", every=86_400_000))
    await ben.send(EnterEvent(event := olga.state.event.event))
    for request in (
        club.GetClub(),
        club.NameClub("Ben's"),
        club.RosterPiece(0, b"Eve"),
        club.ReadRoster(3),
        club.AddMembers(["Eve"]),
        club.ListMembers(),
        FollowLists(["members"]),
        club.ResetName("Ben"),
        club.RenameMember("Ben", "Bo"),
        club.RemoveMember("Ben"),
        Moderate("mute", "Olga"),
        CreateEvent({"name": "Mine", "season": "Winter"}),
        *(Act(event, it, "Ben") for it in ("start", "enter", "no-show", "correct", "finish")),
        EditEvent(event, rounds=1),
        ChangeSeries(event, "end"),
    ):
        with pytest.raises(Refusal) as refused:
            await ben.send(request)
        assert refused.value.code == "not-allowed", request


@pytest.mark.ci_only
async def test_two_nodes_push_once_with_no_secret_and_follow_no_redirect(start_server, connect, redis):
    async with PushService() as service:
        service.answer = f"307 Temporary Redirect\r\nLocation: {service.origin}/elsewhere"
        nodes = [start_server("--push-service", service.origin, redis=redis, folder=it) for it in "ab"]
        olga = await connect(nodes[0], "Olga")
        view = await hold(olga)
        ana, _ = await entered(connect, nodes[1], olga, ["Ana", "Ben"])
        push = await ana.ask(SetPush(["turn", "club"], service.endpoint, service.p256dh, service.auth), Push)
        await ana.close()
        await do(olga, "start")
        assert await service.next(push.key) == {
            "title": "Thieves",
            "text": "Tuesday Club: round 1 has begun.",
            "route": f"/enter/{view.event}",
            "tag": f"{view.event} turn",
        }
        await do(olga, "announce", text="Tea")
        assert (await service.next(push.key))["text"] == "Tuesday Club, from Olga: Tea"
    assert service.paths == ["/send/one?token=a%2Bb"] * 2


@pytest.mark.ci_only
async def test_the_calendars_address_is_printed_served_and_replaced(start_server, connect):
    server, olga, _, invite = await club_of_two(start_server, connect)
    await olga.send(events.OpenEvent("Club", Options(), start="tomorrow 19:30"))
    url = json.loads(await thieves("calendar", "--json", "--server", invite))["url"]
    with await asyncio.to_thread(urllib.request.urlopen, url) as answer:
        assert answer.headers["Content-Type"] == "text/calendar; charset=utf-8"
        assert vobject.readOne(answer.read().decode()).vevent.summary.value == "Club"
    assert url not in await thieves("calendar", "--replace", "--server", invite)
    with pytest.raises(urllib.error.HTTPError, match="404"):
        await asyncio.to_thread(urllib.request.urlopen, url)
    assert url.rpartition("/")[2] not in server.log


@pytest.mark.ci_only
@pytest.mark.parametrize("by", ["club", "devices"])
async def test_a_new_machine_asks_and_is_allowed_by_a_command(start_server, connect, tmp_path, by):
    server, _, _, invite = await club_of_two(start_server, connect)
    elsewhere = clean_environment(THIEVES_HOME=str(tmp_path / "elsewhere"))
    asking = await asyncio.create_subprocess_exec(
        *CLIENT, "join", invite, "--ask", "--json", stdout=-1, env=elsewhere
    )
    asked = json.loads(await asking.stdout.readline())
    assert (asked["type"], asked["name"]) == ("asked", "Ben")
    where = ["--server", server.place, "--name", "Olga" if by == "club" else "Ben"]
    assert "is let in as Ben" in await thieves(by, "allow", asked["code"][:3], asked["code"][3:], *where)
    assert (json.loads(await asking.stdout.readline())["name"], await asking.wait()) == ("Ben", 0)


@pytest.mark.ci_only
async def test_asking_with_an_events_link_asks_on_that_links_server(start_server, connect, tmp_path):
    server, olga, _, _ = await club_of_two(start_server, connect)
    link = f"http://{server.place}/#/event/{(await hold(olga)).event}"
    elsewhere = clean_environment(THIEVES_HOME=str(tmp_path / "elsewhere"))
    asking = await asyncio.create_subprocess_exec(
        *CLIENT, "join", link, "--name", "Ben", "--ask", "--json", stdout=-1, env=elsewhere
    )
    asked = json.loads(await asking.stdout.readline())
    assert asked["type"] == "asked"
    await thieves("club", "allow", asked["code"], "--server", server.place, "--name", "Olga")
    assert (json.loads(await asking.stdout.readline())["name"], await asking.wait()) == ("Ben", 0)


@pytest.mark.ci_only
async def test_a_terminal_is_told_on_any_screen_and_one_key_leads_there(server, connect, home):
    olga = await connect(server, "Olga")
    await hold(olga)
    ana, _ = await entered(connect, server, olga, ["Ana", "Ben"])
    await ana.close()
    with Terminal(home, "solo", "--server", server.place, "--name", "Ana") as terminal:
        await asyncio.to_thread(terminal.expect, "STOCK")
        await do(olga, "start")
        await asyncio.to_thread(terminal.expect, r"(?s)STOCK.*Tuesday Club: round 1 has begun. +Ctrl-G go")
        assert b"\a" in terminal.output
        terminal.type("\x07")
        await asyncio.to_thread(terminal.expect, r"(?s)Tuesday Club, round 1.*STOCK")
        assert "Ctrl-G" not in terminal.text


@pytest.mark.ci_only
async def test_a_terminal_whose_name_is_taken_asks_and_another_lets_it_in(server, connect, home, tmp_path):
    ana = await connect(server, "Ana")
    with (
        Terminal(home, "--server", server.place, "--name", "Ana") as old,
        Terminal(tmp_path / "new", "--server", server.place, env={"LOGNAME": "Ana"}) as new,
    ):

        def get_in():
            new.expect("What shall we call you on")
            new.press("enter")
            new.expect("If it is yours")
            new.press("enter")
            digits = new.expect(r"Your code is (\d+ \d+)")[1]
            old.expect("Someone asks to be let in as Ana")
            old.press("\x07", digits, "enter")
            old.expect("in as Ana\\? Only if")
            old.press("y")
            new.expect("Ana on 127")
            return digits

        assert (await ana.send(LetIn(await asyncio.to_thread(get_in)))).name == "Ana"
