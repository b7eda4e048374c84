"""Links in place of invites, devices, and the commands for people who leave."""

import json

import psutil
import pytest
from msgspec.structs import replace

from tests.support.events import thieves
from tests.support.races import Script, a_win, finish, racing
from tests.support.servers import clean_environment, free_port, is_gone, local_server, wait_for
from tests.support.terminal import Terminal
from thieves_client.client import Client
from thieves_protocol.invites import parse_invite
from thieves_protocol.records import Record, spell_record
from thieves_server.rules.records import verify


async def test_a_race_is_joined_and_watched_by_its_links_and_a_seat_is_freed_by_name(home, server):
    async with Script("race", "--server", server.place, "--name", "Ana") as ana:
        invite = await ana.next("invite")
        assert invite["link"] == f"http://{server.place}/#{invite['join']}"
        async with Script("watch", invite["watch_link"], "--name", "Viv") as viv:
            await viv.next("progress")
        async with Script("join", invite["link"], "--name", "Bob Ray") as bob:
            await bob.next("seated")
        ana.say("ready")
        await ana.next("race", note="waiting for Bob Ray (away) to get ready", can_hurry=False)
        ana.say("free Cy", "free bob ray")
        await ana.next("refused", code="unknown")
        while len((await ana.next("progress"))["players"]) > 1:
            pass


async def test_a_replay_opens_by_its_link(server, connect):
    ana, bob = await racing(connect, server)
    link = f"{ana.welcome.site}/#/replay/{(await finish(ana, bob)).race}"
    assert len((await thieves("replay", link, "--json")).splitlines()) == 2


async def test_a_review_is_printed_as_json_with_a_line_that_the_rules_accept(home, server, tmp_path):
    number, moves = a_win()
    record = Record(game="forty-and-eight", number=number, player="Bo", moves=moves[:-8])
    file = tmp_path / "game.jsonl"
    file.write_text(f"{spell_record(replace(record, player='Ana', moves=[]))}\n{spell_record(record)}\n")
    flags = "--review", "--player", "bo", "--json", "--server", server.place, "--name", "Ana"
    *progress, review = map(json.loads, (await thieves("replay", str(file), *flags)).splitlines())
    assert {line["type"] for line in progress} == {"reviewing"}
    assert (review["player"], review["stages"][-1]["after"]) == ("Bo", len(record.moves))
    (slip,) = review["slips"]
    assert (
        verify(replace(record, moves=moves[: slip["after"]] + slip["line"]))["home"] == slip["found"] == 104
    )


async def test_a_linked_device_has_my_name_until_it_is_signed_out(home, server, tmp_path):
    me = "--server", server.place, "--name", "Ana", "--json"
    line = json.loads(await thieves("link-device", *me))
    assert parse_invite(line["link"]) == parse_invite(line["invite"])
    async with Script(
        "join", line["link"], env=clean_environment(THIEVES_HOME=str(tmp_path / "two"))
    ) as other:
        await other.next("welcome", name="Ana")
        mine, theirs = map(json.loads, (await thieves("devices", *me)).splitlines())
        assert (mine["this"], theirs["this"]) == (True, False)
        assert "no device" in await thieves("devices", "sign-out", "nonsense", *me, status=1)
        await thieves("devices", "sign-out", theirs["device"], *me)
        assert await other.process.wait() == 1
        assert b"signed out" in await other.process.stderr.read()


async def test_web_serves_until_it_is_stopped_and_at_the_same_address_next_time(home, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    browser.chmod(0o700)
    environment, port = {"BROWSER": str(browser), "THIEVES_LINGER": "1s"}, free_port()
    for flags in (["--port", port], []):
        with Terminal(home, "web", "--name", "Ana", *flags, env=environment, size=(200, 24)) as web:
            web.expect(f"bookmark http://127.0.0.1:{port}. Serving it until")
            link, server = (tmp_path / "opened").read_text().strip(), local_server(home)
            async with Client(invite=link, home=tmp_path / f"page{len(flags)}") as page:
                assert (page.welcome.name, page.welcome.mine) == ("Ana", True)
            # This connection is what keeps the server from its linger.
            assert [it for it in psutil.Process(web.process.pid).net_connections() if it.raddr]
            web.press("ctrl-c")
            assert web.exit_status() == 0
        wait_for(lambda server=server: is_gone(server))


async def test_a_port_that_is_taken_is_named(home, server):
    assert f"{server.port} is already in use" in await thieves(
        "host", "--json", "--port", str(server.port), status=1
    )


@pytest.mark.ci_only
async def test_an_event_has_links_behind_a_tunnel_and_its_invites_can_be_replaced(home):
    assert "has a path" in await thieves(
        "event", "new", "T", "--public-url", "https://club.example/x", status=1
    )
    old = json.loads(await thieves("event", "new", "T", "--public-url", "https://club.example", "--json"))
    assert old["link"] == f"https://club.example/#{old['join']}"
    assert old["port"]
    new = json.loads(await thieves("event", "rotate", old["event"], "--json"))
    assert all(new[field] != old[field] for field in ("join", "watch", "organise", "link", "watch_link"))
    assert json.loads(await thieves("event", "enter", old["event"], "Bo", "--json"))["link"].startswith(
        "https://club"
    )
