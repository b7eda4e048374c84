"""Challenges, the daily race, leagues and ghosts."""

import itertools
import re
import secrets

import pytest
from playwright.async_api import expect

from tests.support.events import do, hold
from tests.support.terminal import winning_game
from tests.system.browser.tour import DEAL
from thieves_protocol.messages.evenings import EditEvent
from thieves_protocol.messages.events import AddBots, OpenEvent
from thieves_protocol.messages.race import Options
from thieves_protocol.notation import STOCK
from thieves_protocol.times import DAY

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.ci_only
async def test_a_challenge_is_played_apart_checked_after_reloads_and_answered(visit):
    ana = await visit("/new/challenge", name="Ana")
    await ana.click("Open the challenge")
    link = await ana.page.get_by_label("Send this link").input_value()
    await ana.click("Ready")
    await ana.has(STOCK, "64 cards")
    await ana.tap(STOCK)
    await ana.sees("Drew")
    await ana.page.reload()
    await ana.end_game()
    await ana.sees("You have played: 0 cards home")
    await ana.click("Thieves")
    await ana.sees("Waiting for others")
    await ana.page.goto("about:blank")

    bo = await visit(link.partition("#")[2])
    await bo.sees("You are challenged")
    await bo.give_name("Bo")
    await bo.sees("Scores show once your own game has ended")
    await expect(bo.page.locator(".card")).to_have_count(0)
    await bo.click("Thieves")
    await bo.click(f"{ana.name}'s challenge")
    await bo.click("Ready")
    await bo.has(STOCK, "64 cards")
    await bo.sees(f"{ana.name} (ghost)")
    await bo.end_game()
    await bo.sees("The 40 cards that you saw dealt match it")
    await bo.click("Challenge back")
    await bo.sees(f"{bo.name}'s challenge")

    await ana.go("/")
    await ana.sees(f"{bo.name}'s challenge")
    await ana.click("The result is in")
    await ana.sees("The 41 cards that you saw dealt match it")
    await ana.click("Practise this deal")
    await ana.sees("Practice")
    await expect(ana.page).to_have_url(re.compile("#/race/"))
    await ana.has(STOCK, "64 cards")
    await ana.page.go_back()
    await expect(ana.button("Practise this deal")).to_be_visible()


@pytest.mark.ci_only
async def test_a_league_round_is_played_and_another_attempt_watched(visit, player):
    organiser = await player("Olga")
    options = Options(players=8, countdown=0, deal=str(DEAL))
    await organiser.send(
        OpenEvent("Winter League", options, rounds=2, key=secrets.token_bytes(16), window=DAY)
    )
    event = organiser.state.event
    await organiser.send(AddBots(event.event, "easy"))
    me, rival = [await visit(organiser.invite(event.join)) for _ in range(2)]
    for visitor in (me, rival):
        await visitor.give_name("Entrant")
        await visitor.sees("You are in.")
    await do(organiser, "start")
    for visitor in (me, rival):
        await visitor.sees("Your turn")
        await visitor.click("Ready")
        await visitor.has(STOCK, "64 cards")
    await me.play(itertools.islice(winning_game(DEAL), 14))
    await me.end_game()
    await me.sees("3 cards home")
    await me.click("This deal")
    await me.click(f"Watch {rival.name}")
    await expect(me.page.get_by_role("img", name="Board: 0 cards home, 64 in the stock")).to_be_visible()
    await me.page.evaluate("sockets.at(-1).close()")
    await rival.tap(STOCK)
    await expect(me.page.get_by_role("img", name="Board: 0 cards home, 63 in the stock")).to_be_visible()
    await me.click("Back")
    await rival.end_game()
    await me.sees("Round 2 starts when")

    await me.click("Replay")
    await me.click("More")
    await me.click("Race this game as a ghost")
    await expect(me.page.get_by_role("listitem").filter(has_text="(ghost)").locator("b")).to_have_text("3")


@pytest.mark.ci_only
async def test_an_event_that_becomes_a_league_while_its_page_is_open_can_be_played(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser)
    await organiser.send(AddBots(event.event, "easy"))
    me = await visit(organiser.invite(event.join))
    await me.give_name("Entrant")
    await me.sees("You will be told when the round starts.")
    await organiser.send(EditEvent(event.event, window=DAY))
    await do(organiser, "start")
    await me.sees("Your turn")
    await me.click("Ready")
    await me.has(STOCK, "64 cards")
