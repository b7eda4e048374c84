"""Watching with no name, in the page and in the terminal."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.terminal import Terminal
from tests.system.browser.test_every_page import faults
from thieves_protocol.messages.events import OpenEvent
from thieves_protocol.messages.race import Done, Join, Options, Ready
from thieves_protocol.notation import STOCK
from thieves_server.store import key_of

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]


async def duel(player, server, **options):
    pair = [await player(name, server) for name in ("Ana", "Bo")]
    await pair[0].open_race(Options(countdown=0, deal="1", **options))
    await pair[1].send(Join(pair[0].state.race.join))
    for racer in pair:
        await racer.send(Ready())
    await pair[0].until(lambda state: state.board)
    await pair[0].play("draw")
    return pair


async def accounts(server):
    async with server.store() as store:
        return len(await store.scan(key_of.ACCOUNTS, 100))


async def test_the_front_page_shows_a_race_and_then_its_replay_from_which_a_newcomer_plays(
    visit, player, start_server, axe
):
    server = start_server()
    me = await visit("/", server=server)
    await me.sees("No public race")
    await me.page.get_by_label("Name").fill("Half typed")
    ana, bo = await duel(player, server, public=True)
    await expect(me.page.locator(".featured .badge")).to_have_text("Live")
    await expect(me.page.get_by_label("Name")).to_have_value("Half typed")
    await expect(me.page.get_by_label("Name")).to_be_focused()
    assert await faults(me, axe) == []
    for route in ("/events", "/daily", "/new/practice"):
        await me.go(route)
        await me.sees(bo.name)
        await expect(me.page.get_by_label("Name")).to_be_in_viewport()
    await me.click("Watch this race")
    await me.sees("1 watching")
    await me.go("/")
    for racer in (ana, bo):
        await racer.send(Done())
    await expect(me.page.locator(".featured .badge")).to_have_text("Replay")
    await me.click("Step through this race")
    await me.click("Next")
    await me.click("More")
    assert await accounts(server) == 2
    await me.click("Play from here")
    await me.give_name("Nina")
    await me.has(STOCK, "63")
    assert await accounts(server) == 3


async def test_a_watch_link_asks_for_a_name_only_to_speak(visit, player, start_server):
    server = start_server()
    ana, _ = await duel(player, server)
    me = await visit(ana.invite(ana.state.race.watch), server=server)
    await me.sees("1 watching")
    await me.page.reload()
    await me.click("Chat")
    await me.page.get_by_label("Say something").fill("good luck")
    await me.page.keyboard.press("Enter")
    await me.page.get_by_label("Name").fill(ana.name)
    await me.page.keyboard.press("Enter")
    await me.sees("is taken")
    assert await accounts(server) == 2
    await me.give_name("Viv")
    await expect(me.page.get_by_role("log")).to_have_text(f"{me.name} good luck")


async def test_a_private_server_shows_only_what_a_link_opens_and_keeps_no_viewer(visit, player, start_server):
    server = start_server("--private")
    invite = server.invites["player"]
    ana, _ = await duel(lambda name, server: player(name, server, invite=invite), server, public=True)
    olga = await player("Olga", server, invite=invite)
    await olga.send(OpenEvent("Tuesday Club", Options(players=8)))
    me = await visit("/", server=server)
    await me.sees("This server is private")
    await expect(me.page.get_by_text("no sign-up")).to_have_count(0)
    await expect(me.page.get_by_label("Name")).to_be_visible()
    await expect(me.page.get_by_text(ana.name)).to_have_count(0)
    await me.go(ana.invite(ana.state.race.watch))
    await me.sees("You need an invite")
    for view in ("", "?view=wall", "?view=scoreboard"):
        await me.go("/")
        await me.go(olga.invite(olga.state.event.watch) + view)
        await me.sees("Tuesday Club")
    assert await accounts(server) == 3


async def test_the_terminal_shows_the_race_and_asks_for_a_name_only_to_speak_or_play(
    player, start_server, tmp_path
):
    server = start_server()
    ana, bo = await duel(player, server, public=True)
    with Terminal(tmp_path / "viv", "watch", "--server", server.place) as viv:
        await asyncio.to_thread(viv.expect, r"Live +Forty Thieves[\s\S]*STOCK 63")
        viv.type("f")
        await asyncio.to_thread(viv.expect, "1 watching")
        viv.type("tgood luck\r")
        await asyncio.to_thread(viv.expect, "What shall we call you")
        assert await accounts(server) == 2
        viv.type("Viv\r")
        await asyncio.to_thread(viv.expect, r"Viv \(watching\): good[\s\S]*luck")
        for racer in (ana, bo):
            await racer.send(Done())
    with Terminal(tmp_path / "wes", "watch", "--server", server.place) as wes:
        await asyncio.to_thread(wes.expect, "Replay +Forty Thieves")
        wes.press("enter")
        await asyncio.to_thread(wes.expect, "move 0/1")
        assert await accounts(server) == 3
        wes.type("p")
        await asyncio.to_thread(wes.expect, "What shall we call you")
        wes.type("Wes\r")
        await asyncio.to_thread(wes.expect, r"(?i)practice[\s\S]*STOCK 64")
