"""Whole races, events and watching, with the page on one side."""

import pytest
from playwright.async_api import expect

from tests.support.events import all_done, do, hold, seated_in, standings_after
from tests.support.races import score
from tests.support.terminal import Terminal, winning_game
from tests.system.browser.tour import DEAL, invited, play_some, racing_against
from tests.system.browser.visitors import LAPTOP, PHONE, SIDEWAYS, unique
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Done, Forfeit, Options, Ready, Rematch, Say
from thieves_protocol.notation import DRAW, STOCK
from thieves_protocol.text import counted

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.ci_only
@pytest.mark.parametrize("size", [PHONE, SIDEWAYS, LAPTOP], ids=["upright", "sideways", "mouse"])
async def test_a_page_races_a_terminal_to_a_whole_win(visit, club, home, size):
    host = unique("Host")
    options = ("--server", club.place, "--name", host, "--countdown", "0", "--deal", DEAL)
    with Terminal(home, "race", *options) as terminal:
        me = await visit(terminal.expect(r"thieves join (\S+)")[1], size=size)
        await me.give_name("Friend")
        await me.click("Ready")
        terminal.expect("Enter ready")
        terminal.press("enter")
        terminal.expect("Q end")
        terminal.press("space")
        await me.has(STOCK, "64 cards")
        await me.play(winning_game(DEAL))
        await me.sees("You win, with every card home!")
        await me.sees("Deal 27. The 104 cards that you saw dealt match it.")
        await expect(me.page.get_by_role("img", name="Cards home over time")).to_be_visible()
        terminal.expect(f"{me.name} wins. You came 2nd")
        await me.click("Rematch")
        terminal.expect("asked for a rematch")
        terminal.press("r")
        await me.has(STOCK, "64 cards")


async def test_a_best_of_three_goes_from_game_to_game_with_chat(visit, player):
    ana, me = await racing_against(visit, player, best_of=3)
    await me.click("Chat")
    await me.page.keyboard.type("hello u 1\n")
    await ana.until(lambda state: [line.text for line in state.chat] == ["hello u 1"])
    await me.click("Close")
    for game in (1, 2):
        await me.sees(f"Game {game} of 3")
        await me.has(STOCK, "64 cards")
        await ana.send(Forfeit())
        await me.sees(f"You have won: {ana.welcome.name} forfeited")
        await me.end_game()
        if game == 1:
            await me.sees("The next game starts in")
            await me.sees("Par: easy bot")
            await expect(me.button("Cancel the race")).to_have_count(0)
            await me.click("Ready")
            await ana.until(lambda state: state.race.game_number == 2)
            await ana.send(Ready())
    await me.sees(f"{me.name} takes the match")
    await ana.send(Rematch())
    await me.sees("asked for a rematch")
    await me.click("Decline")
    await ana.until(lambda state: state.race.phase == "cancelled")


@pytest.mark.ci_only
async def test_a_result_keeps_its_chart_on_reload_and_an_offer_ends_on_leaving_it(visit, player):
    ana, me = await racing_against(visit, player)
    await score(ana)
    await ana.send(Done())
    await me.end_game()
    await me.sees("Par: easy bot")
    await me.page.reload()
    await expect(me.page.get_by_role("img", name="Cards home over time")).to_be_visible()
    await me.click("Rematch")
    await ana.until(lambda state: state.race.rematch.code == "accept")
    await ana.send(Say("one moment"))
    await me.sees("one moment")
    await me.click("Replay")
    await ana.until(lambda state: state.race.rematch.code == "offer")


@pytest.mark.ci_only
async def test_a_bot_a_quick_match_and_practice_start_from_the_home_page(visit, player, start_server):
    """It has a server of its own, since other tests count on a club where nobody is rated."""
    server = start_server()
    me = await visit(size=LAPTOP, server=server)
    await me.give_name("Newcomer")
    await me.click("Practise")
    await me.click("Deal")
    await me.sees("Tap ")
    await me.click("Hint")
    await me.sees("Hint: ")
    await me.tap(STOCK)
    await me.has(STOCK, "63 cards")
    await me.click("Back")
    await me.click("Resume")
    await me.has(STOCK, "63 cards")

    await me.click("Back")
    await me.click("Race a bot")
    await me.click("Start")
    await me.end_game()
    await me.click("Skip to the result")
    await me.sees("you saw dealt match")

    await me.click("Home")
    await me.click("Quick match")
    await me.click("Find a rival")
    await me.sees("Looking for a rival")
    rival = await player("Rival", server)
    await rival.send(Queue())
    await me.sees(rival.name)
    await me.sees("Rated")
    await me.sees("Time left to get ready")


async def test_a_page_plays_an_event_from_round_to_round(visit, player):
    organiser = await player("Olga")
    event = await hold(organiser, "round-robin")
    others = [await invited(player, name, organiser.invite(event.join)) for name in ("Tom", "Dee", "Eli")]
    me = await visit(organiser.invite(event.join))
    await me.give_name("Entrant")
    await me.sees("4 checked in")
    for round in (1, 2):
        await do(organiser, "start")
        await me.has(STOCK, "64 cards")
        await me.sees(f"round {round} of 3")
        await all_done(await seated_in(round, organiser, others))
        await me.end_game()
        await standings_after(organiser, round)
        await me.click("Standings")
        await me.click("Cross-table")
        await me.sees(f"R{round}")
        await me.click("Replay round 1")
        await me.sees("The deal.")
    await me.page.go_back()
    await do(organiser, "announce", text="Tea is served")
    await me.click("Log")
    await expect(me.page.get_by_role("cell", name="Tea is served")).to_be_visible()


async def test_a_page_watches_and_then_replays_compares_and_reviews(visit, player):
    ana = await player("Ana")
    await ana.open_race(Options(deal=str(DEAL), countdown=0))
    bo = await invited(player, "Bo", ana.invite(ana.state.race.join))
    me = await visit(ana.invite(ana.state.race.watch), size=LAPTOP)
    await me.sees("Waiting room")
    for client in (ana, bo):
        await client.send(Ready())
    boards = me.page.get_by_role("img", name="Board:")
    await expect(boards).to_have_count(2)
    await play_some(bo, 40)
    await me.sees(f"{bo.name} leads by")
    await me.page.reload()
    await me.click("Leader")
    await expect(boards).to_have_count(1)
    await expect(boards).to_have_attribute(
        "aria-label",
        f"Board: {counted(bo.state.board.home, 'card')} home, {bo.state.board.stock} in the stock",
    )
    await ana.play(str(DRAW))
    await ana.send(Done())
    await me.sees(f"{ana.name} has finished.")
    await bo.send(Done())
    await me.sees(f"{bo.name} wins")

    stranger = await visit(f"/replay/{ana.state.race.race}")
    await stranger.page.get_by_label("Compare with").select_option(index=1)
    await stranger.click("First divergence")
    await stranger.sees("move 1 of 40")
    await stranger.click("Review")
    await stranger.sees("Winnable at least until move 40.")
    await stranger.click("Show the winning line")
    await stranger.click("Last")
    await expect(stranger.page.get_by_role("img", name="Board: 104 cards home")).to_be_visible()

    await me.go(f"/replay/{ana.state.race.race}")
    await me.click("Review")
    await expect(me.page.get_by_role("img", name="The most found, and cards home")).to_be_visible()
    await me.sees(f"Stopped at move 40 with {bo.state.board.home} home: a line to 104 was found.")
    await me.click("Better line")
    await me.sees("move 40 of")
    await me.click("More")
    await me.click("Play from here")
    await me.give_name("Viv")
    await me.page.wait_for_url("**/race/*")
    await me.has(STOCK, f"{bo.state.board.stock} ")


async def test_a_scoreboard_is_clear_and_held_boards_show_no_card(visit, player):
    ana = await player("Ana")
    await ana.open_race(Options(countdown=0, watch="after"))
    bo = await invited(player, "Bo", ana.invite(ana.state.race.join))
    for client in (ana, bo):
        await client.send(Ready())
    me = await visit(f"{ana.invite(ana.state.race.watch)}?view=scoreboard", color_scheme="dark")
    await me.sees(bo.name)
    for element in ("html", "body"):
        await expect(me.page.locator(element)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    await me.go(ana.invite(ana.state.race.watch))
    await me.sees("This board is")
    await expect(me.page.locator(".card")).to_have_count(0)
