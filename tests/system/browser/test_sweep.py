"""The page's less travelled ways."""

import json
import random

import pytest
from playwright.async_api import expect

from tests.support.events import do, hold
from tests.system.browser.tour import invited
from tests.system.browser.visitors import LAPTOP
from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.messages.events import AddBots
from thieves_protocol.notation import DRAW, HOME, REDEAL, STOCK, WASTE, parse_move
from thieves_protocol.shuffle import numbered_deck
from thieves_server.domain.race.views import board_view
from thieves_server.rules.board import deal
from thieves_server.rules.games import GAMES
from thieves_server.rules.moves import shift
from thieves_server.rules.offers import legal_moves

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]

# A point on the index of the card that is so many from the top of a pile.
GRIP = """([pile, length]) => {
    const top = document.querySelector(`[data-pile="${pile}"]`).getBoundingClientRect();
    const cards = [...document.querySelectorAll(".card")].map(card => card.getBoundingClientRect())
        .filter(box => Math.abs(box.x - top.x) < 2 && box.y < top.y + 2)
        .sort((one, other) => other.y - one.y);
    return [top.x + top.width / 2, cards[length - 1].y + 4];
}"""


async def shows(me, board):
    """Wait until each pile's name lists as many cards, and as many face down, as it should."""
    view = board_view(board, 0, 0, 0)
    counts = [[len(cards), cards.count(FACE_DOWN)] for cards in (view.waste, *view.columns)]
    for _ in range(300):
        await me.settle()
        names = (await me.piles())[1 : 1 + len(counts)]
        if [[0 if "empty" in it else it.count(",") + 1, it.count("face down")] for it in names] == counts:
            return
    raise AssertionError((names, counts))


async def test_every_game_is_played_by_dragging_cards_and_runs(visit):
    me, runs = await visit(name="Player", size=LAPTOP), 0
    for name, game in GAMES.items():
        await me.practise(5, name)
        chance, board = random.Random(name), deal(game, numbered_deck(5))
        for _ in range(30):
            moves = [parse_move(it) for it in legal_moves(game, board)]
            move = chance.choice([it for it in moves if it.length > 1] * 3 + moves)
            runs += move.length > 1
            if move == DRAW:
                await me.tap(STOCK)
            else:
                grip = await me.page.evaluate(GRIP, [move.source, move.length])
                await me.stroke(grip, await me.centre(move.target))
            board = shift(board, move)
            await shows(me, board)
            await expect(me.page.locator(".status.warning")).to_have_count(0)
    assert runs


async def test_take_backs_auto_play_a_redeal_and_then_saving_and_retrying(visit):
    me = await visit("/new/practice", name="Player")
    await me.page.get_by_text("More options").click()
    await me.page.get_by_label("Cards may come back").check()
    await me.page.get_by_text("More options").click()
    await me.practise(98)
    await me.click("Auto")
    await me.has(7, "queen of diamonds")
    await me.stroke(await me.centre(HOME), await me.centre(1))
    await me.sees("A♣")

    await me.practise(98, "forty-and-eight")
    stock = await me.centre(STOCK)
    for _ in range(66):
        await me.stroke(stock, after=0.05)
    await me.has(STOCK, "empty, press to redeal")
    await me.page.wait_for_function("() => !document.querySelector('.card.back')")
    await me.tap(STOCK)
    await me.click("Redeal")
    await me.has(STOCK, "64 cards")
    await me.end_game()
    await me.click("Replay")
    await me.click("More")
    async with me.page.expect_download() as download:
        await me.click("Save to a file")
    assert json.loads((await (await download.value).path()).read_text())["moves"][-1] == str(REDEAL)
    await me.click("Retry this deal")
    await me.has(WASTE, "empty")


async def test_the_opener_frees_a_seat_and_starts_without_the_rest(visit, player):
    me = await visit("/new/friend", name="Host")
    await me.page.get_by_label("Players").select_option("4")
    await me.click("Open the race")
    link = await me.page.get_by_label("Send this link").input_value()
    unwanted, _ = await invited(player, "Tom", link), await invited(player, "Dee", link)
    await me.click(f"Free the seat of {unwanted.name}")
    await me.sees("Waiting for 2 more players")
    await me.click("Start without the rest")
    await me.sees("The race starts when everyone is ready.")
    await me.click("Cancel the race")
    await me.sees("called off")


async def test_a_large_event_is_paged_through_paused_and_withdrawn_from(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "swiss", watch="live")
    await organiser.send(AddBots(event.event, "easy", 40))
    me = await visit(organiser.invite(event.join), size=LAPTOP)
    await me.give_name("Entrant")
    await me.click("Withdraw")
    await me.page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    await me.sees("You are not being paired")
    await do(organiser, "start")
    await me.click("Watch")
    boards = me.page.get_by_role("img", name="Board:")
    await expect(boards).to_have_count(12)
    await me.click("Previous")
    await expect(boards).to_have_count(4)
    await do(organiser, "pause")
    await me.sees("hidden during the pause")
    await expect(boards).to_have_count(0)
