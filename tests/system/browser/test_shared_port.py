"""A page as a guest on someone's own server."""

import pytest

from thieves_client.client import Client
from thieves_protocol.messages.race import Done, Options, Ready, Rematch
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
        await bob.go("/")
        await bob.sees("You are a guest here.")
        await bob.page.goto("about:blank")
