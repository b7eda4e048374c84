"""A page as a guest on someone's own server."""

import pytest
from playwright.async_api import expect

from thieves_client.client import Client
from thieves_protocol.messages.events import OpenEvent
from thieves_protocol.messages.race import Done, Options, Ready, Rematch
from thieves_protocol.messages.windows import Begin, OpenChallenge
from thieves_protocol.notation import STOCK

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_guests_page_races_reloads_and_has_a_rematch(visit, home):
    async with Client(None, "Ana") as ana:
        await ana.share()
        await ana.open_race(Options(countdown=0))
        first = ana.state.race.race
        bob = await visit(ana.invite(ana.state.race.join), server=ana.welcome.address)
        await bob.give_name("Bob")
        await bob.click("Ready")
        await ana.send(Ready())
        await bob.has(STOCK, "64 cards")
        await bob.page.reload()
        await bob.has(STOCK, "64 cards")
        await ana.send(Done())
        await bob.end_game()
        await ana.until(lambda state: state.result)
        await ana.send(Rematch())
        await bob.click("Rematch")
        await ana.until(lambda state: state.race.race != first and state.board)
        # A page that has not yet heard of the start would be taken back to the table.
        await bob.has(STOCK, "64 cards")
        await bob.go("/")
        await bob.sees("You are a guest here.")
        await bob.page.goto("about:blank")


async def test_someone_with_no_invite_is_told_which_kind_admits(visit, home):
    async with Client(None, "Ana") as ana:
        await ana.share()
        await ana.open_race()
        eve = await visit(server=ana.welcome.address)
        await eve.give_name("Eve")
        await eve.sees("it takes only the invite of a shared game")
        await eve.page.goto("about:blank")


async def test_a_guest_is_offered_no_practice_and_no_leaderboard(visit, home):
    async with Client(None, "Ana") as ana:
        await ana.share()
        await ana.send(OpenChallenge(Options(countdown=0)))
        await ana.send(Begin(ana.state.window.window))
        await ana.until(lambda state: state.board)
        await ana.send(Done())
        bob = await visit(ana.invite(ana.state.window.join), server=ana.welcome.address)
        await bob.give_name("Bob")
        await bob.click("Ready")
        await bob.end_game()
        await expect(bob.page.get_by_role("link", name="Replay")).to_be_visible()
        assert not await bob.button("Practise this deal").count()
        await bob.click("Replay")
        await bob.click("More")
        await bob.sees("Save to a file")
        for offer in ("Retry this deal", "Play from here"):
            assert not await bob.button(offer).count()
        await bob.go(f"/profile/{bob.name}")
        await bob.sees("races won")
        assert not await bob.page.get_by_role("link", name="Leaderboard").count()
        await bob.page.goto("about:blank")


async def test_only_an_entrant_is_given_a_box_to_write_in_an_events_chat(visit, home):
    async with Client(None, "Ana") as ana:
        await ana.share()
        await ana.send(OpenEvent("Night", Options(players=8)))
        for name, code, boxes in (("Bob", ana.state.event.join, 1), ("", ana.state.event.watch, 0)):
            guest = await visit(ana.invite(code), server=ana.welcome.address)
            if name:
                await guest.give_name(name)
            await expect(guest.page.get_by_role("log", name="Chat")).to_be_attached()
            assert await guest.page.get_by_label("Say something").count() == boxes
            await guest.page.goto("about:blank")
