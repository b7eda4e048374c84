import re

import pytest
from playwright.async_api import expect

from tests.support.races import start
from thieves_protocol.messages.lobby import GetReplay, Replay, Review, Reviewed
from thieves_protocol.messages.race import Done, Options
from thieves_protocol.notation import DRAW, HOME, STOCK, WASTE, parse_move
from thieves_protocol.records import spell_record

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.ci_only]
COLUMN_KEYS = "1234567890"


async def hana_beats_lena(player):
    """In Indian's first deal, columns 5 and 8 end in aces."""
    hana = await player("Hana")
    await hana.open_race(Options(game="indian", deal="1", countdown=0, public=True))
    lena = await player("Lena", invite=hana.invite(hana.state.race.join))
    await lena.accept()
    await start(hana, lena)
    for client, moves in ((lena, "c5 draw draw draw"), (hana, "draw draw c5 c8 draw")):
        for move in moves.split():
            await client.play(move)
        await client.send(Done())
    await hana.until(lambda state: state.result)
    return hana, lena


async def test_a_profile_leads_to_that_game_and_the_address_keeps_my_place(visit, player):
    hana, lena = await hana_beats_lena(player)
    me = await visit(f"/profile/{lena.name}", name="Viv")
    await me.click("Replay")
    await me.sees("move 0 of 4")
    await me.page.get_by_label("Compare with").select_option(index=1)
    await me.sees(f"The race turned at draw 2: {hana.name} led from there.")
    await me.click("Go there")
    await me.click("Review")
    await me.page.wait_for_url(re.compile("with=.*review=1&move=3"))
    await me.page.reload()
    await me.sees("In hindsight")
    await me.click("Close")
    for words in ("move 3 of 4", "move 4 of 5"):
        await me.sees(words)
    await me.page.wait_for_url(lambda url: "review" not in url)
    link = me.page.url
    await me.click("Back")
    await me.sees("races won")
    await me.page.go_forward()
    await me.sees("move 3 of 4")

    friend = await visit(f"{link.partition('#')[2]}.", name="Wes")
    await friend.sees("move 3 of 4")
    await friend.click("Back")
    await friend.page.wait_for_url("**/#/")


async def test_other_moves_by_tap_drag_and_key_leave_the_game_as_it_was(visit, player):
    hana, _ = await hana_beats_lena(player)
    me = await visit(f"/replay/{hana.state.race.race}?move=1", name="Viv")
    await me.sees("move 1 of 5")
    board = me.page.get_by_role("group", name="Your board")
    before, box = await me.piles(), await board.bounding_box()
    await me.tap(4)
    await me.sees("1 move of my own")
    await me.page.keyboard.type("m1f")
    await me.sees("cannot go home yet")
    assert await board.bounding_box() == box
    home = await me.page.get_by_role("button", name="Home, clubs").first.bounding_box()
    await me.stroke(await me.centre(7), (home["x"] + 10, home["y"] + 10))
    await me.sees("2 moves of my own")
    for key in " u" * 50 + "  ":
        await me.page.keyboard.press(key)
    await me.has(STOCK, "71 cards")
    await me.sees("4 moves of my own")
    await me.click("Undo")
    await me.has(STOCK, "72 cards")
    await me.page.keyboard.press("Escape")
    await me.sees("move 1 of 5")
    assert await me.piles() == before

    await me.page.keyboard.press("5")
    await me.sees("1 move of my own")
    mine = await me.piles()
    await me.click("Play from here")
    await me.page.wait_for_url("**/race/*")
    await expect(me.button("Hint")).to_be_visible()
    assert await me.piles() == mine


async def test_one_press_of_back_leads_from_a_retry_to_its_replay(visit, player):
    hana, _ = await hana_beats_lena(player)
    me = await visit(f"/replay/{hana.state.race.race}?move=1", name="Viv")
    for offer in ("Retry this deal", "Play from here"):
        await me.click("More")
        await me.click(offer)
        await expect(me.button("Hint")).to_be_visible()
        await me.page.go_back()
        await me.sees("move 1 of 5")


async def test_a_result_leads_to_a_lesson_that_i_fail_and_then_solve(visit, player):
    me = await (await visit("/", name="Viv")).practise(27)
    for _ in range(12):
        await me.tap(STOCK)
    await me.has(STOCK, "52 cards")
    await me.end_game()
    await me.click("Review my game")
    lesson = me.page.locator(".lesson").first
    await expect(lesson).to_contain_text("Can you find it?")
    await me.click("Try it")
    await me.sees("Find a better move")
    piles = await me.piles()
    await me.click("Done")
    await expect(me.page.locator(".task")).not_to_contain_text(re.compile("Find a|Weighing|lesson's line"))
    await me.click("Try again")
    await me.tap(STOCK)
    await me.sees("The next card stays unseen.")
    assert await me.piles() == piles

    coach = await player("Coach")
    record = (await coach.ask(GetReplay(re.search(r"replay/(\w+)", me.page.url)[1]), Replay)).records[0]
    line = (await coach.ask(Review(spell_record(record)), Reviewed)).lessons[0].line
    await me.click("Try again")
    await me.sees("Find a better move")
    for move in (it for it in map(parse_move, line) if it != DRAW):
        keys = [{WASTE: "w", HOME: "f"}.get(pile) or COLUMN_KEYS[pile] for pile in move[:2]]
        await me.page.keyboard.type("m" + keys[0] * move.length + keys[1])
    await me.click("Done")
    await me.sees("The lesson's line: ")
    await me.click("Lessons")
    await expect(lesson).to_contain_text("Step through it")


async def at_the_lessons(visit):
    me = await (await visit("/", name="Viv")).practise(27)
    for _ in range(30):
        await me.tap(STOCK)
    await me.has(STOCK, "34 cards")
    await me.end_game()
    await me.click("Review my game")
    await expect(me.page.locator(".lesson")).to_have_count(3)
    return me


async def test_a_try_has_an_address_and_every_way_back_leads_to_its_lesson(visit):
    me = await at_the_lessons(visit)
    third = me.page.locator(".lesson h3").last
    title = await third.inner_text()
    card = me.pile(0)
    replay_width = (await card.bounding_box())["width"]
    await me.button("Try it").last.click()
    for leave in (me.page.go_back, me.button("Lessons").click, me.button("Back").click):
        await me.sees("Find a better move")
        await me.settle()
        assert (await card.bounding_box())["width"] >= 0.9 * replay_width
        await leave()
        await expect(third).to_be_in_viewport()
        await me.page.go_forward()
    await me.sees("Find a better move")
    await me.page.reload()
    await me.sees("Find a better move")
    await me.sees(title)
    await me.click("Lessons")
    await expect(third).to_be_in_viewport()


async def test_a_refused_move_of_my_own_says_why_and_the_board_plays_on(visit):
    me = await at_the_lessons(visit)
    await me.click("Try it")
    status = me.page.locator("p.status")
    for then in ("The next card stays unseen.", "Drew "):
        await me.click("Undo")
        await expect(status).to_contain_text("othing to undo")
        piles = await me.piles()
        await me.tap(0)
        await expect(status).to_contain_text("nowhere to go")
        assert await me.piles() == piles
        await me.tap(STOCK)
        await expect(status).to_contain_text(then)
        if then != "Drew ":
            for name in ("Lessons", "Close", "Try moves"):
                await me.click(name)
