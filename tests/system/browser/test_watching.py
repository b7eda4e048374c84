"""A race as someone who arrives in its middle sees it."""

import re

import pytest
from playwright.async_api import expect

from tests.support.events import all_done, do, hold, seated_in, standings_after
from tests.system.browser.tour import DEAL, invited, play_some
from thieves_protocol.messages.race import Done, Options, Ready

pytestmark = [pytest.mark.ci_only, pytest.mark.asyncio(loop_scope="session")]


async def test_a_phone_starts_on_the_leader_who_has_finished_and_swipes_down_the_ranking(visit, player):
    ana = await player("Ana")
    await ana.open_race(Options(deal=str(DEAL), countdown=0, players=4, watch="fair"))
    invite = ana.invite(ana.state.race.join)
    _, bo, cy, di = racers = [ana, *[await invited(player, name, invite) for name in ("Bo", "Cy", "Di")]]
    for client in racers:
        await client.send(Ready())
    for client, moves in ((bo, 10), (cy, 30), (di, 50)):
        await client.until(lambda state: state.board)
        await play_some(client, moves)
    await di.send(Done())
    me = await visit(f"/watch/{ana.invite(ana.state.race.watch)}", name="Viv")
    caption, rows = me.page.locator(".caption .name"), me.page.locator(".strip li")
    await expect(caption).to_have_text([di.name])
    await me.sees(f"{di.name} leads by 6, with 14 home")
    await me.sees("the next shows a card that someone racing has not seen")
    await expect(me.page.locator("[data-mark=last]")).to_have_count(1)
    ranking = [f"1st{di.name}done\\+614", f"2nd{cy.name}.*−68", f"3rd{bo.name}", f"4th{ana.name}.*−140"]
    for view in ("Chart", "Boards", "Leader"):
        await me.click(view)
        await expect(rows).to_have_text([re.compile(it) for it in ranking])
    await me.stroke((300, 350), (200, 352), (100, 355))
    await expect(caption).to_have_text([cy.name])
    await me.click(f"{bo.name}: {bo.state.board.home} home")
    await caption.get_by_role("link", name=bo.name).click()
    await expect(me.page.get_by_role("heading", name=bo.name)).to_be_visible()
    await me.page.go_back()
    await me.sees(f"{di.name} leads by 6")


async def test_a_round_labels_its_tables_and_the_bracket_stays_through_the_next_deal(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "knockout", deal=str(DEAL))
    players = [await invited(player, f"P{n}", organiser.invite(event.join)) for n in range(8)]
    await do(organiser, "start")
    await seated_in(1, organiser, players)
    me = await visit(f"/watch/{organiser.invite(event.watch)}", name="Viv")
    await me.sees("The winner goes to the semi-finals.")
    await me.click("Chart")
    await me.sees("Tables 1, 2, 3: the best 3 of 4")
    await all_done(players)
    await expect(me.page.get_by_role("group", name="Table 4")).to_be_visible()
    await standings_after(organiser, 1)
    await me.click("Standings")
    await me.click("Bracket")
    await do(organiser, "start")
    await expect(me.button("Watch")).to_be_visible()
    await me.page.reload()
    await expect(me.button("Bracket")).to_have_attribute("aria-pressed", "true")
    await me.click("Watch")
    await me.sees("The winner goes to the final.")


async def test_a_table_s_boards_are_as_far_apart_one_over_the_other_as_side_by_side(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "knockout", deal=str(DEAL))
    players = [await invited(player, f"P{n}", organiser.invite(event.join)) for n in range(4)]
    await do(organiser, "start")
    await seated_in(1, organiser, players)
    me = await visit(f"/watch/{organiser.invite(event.watch)}", name="Viv")
    await me.click("Boards")
    boards = me.page.locator(".tile-board")
    await expect(boards).to_have_count(2)
    upper, lower = [await it.bounding_box() for it in await boards.all()]
    await me.resize((1000, 300))
    left, right = [await it.bounding_box() for it in await boards.all()]
    assert (upper["x"], left["y"]) == (lower["x"], right["y"])
    apart = lower["y"] - upper["y"] - upper["height"]
    assert apart == pytest.approx(right["x"] - left["x"] - left["width"], abs=0.5)
