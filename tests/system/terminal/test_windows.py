"""Playing on my own clock, in real terminals."""

import json

import pytest

from tests.support.servers import wait_for
from tests.system.terminal.test_races import script


def play(terminal, keys=""):
    terminal.expect("Enter begin")
    terminal.press("enter")
    terminal.expect("Q end")
    terminal.type(keys)


def end(terminal):
    terminal.type("Q")
    terminal.expect("End your game")
    terminal.type("y")


def test_a_challenge_with_a_ghost_a_break_and_a_challenge_back(thieves, club):
    here = "--server", club.place
    ana = thieves("challenge", "--deal", "1", "--countdown", "0", *here, "--name", "Ana")
    invite = ana.expect(r"thieves join (\S+)")[1]
    play(ana, "88")
    ana.expect("1/104")
    end(ana)
    ana.expect("You have played: 1 card home")
    ana.press("q")
    assert (ana.exit_status(), f"To return: thieves join {invite}" in ana.text) == (0, True)

    bo = thieves("join", invite, "--name", "Bo")
    play(bo)
    bo.expect(r"Ana \(ghost\) +1")
    bo.press("ctrl-c")
    bo.exit_status()
    bo = thieves("join", invite, "--name", "Bo")
    bo.expect("Q end")
    end(bo)
    bo.expect(r"Ana wins. You came 2nd[\s\S]*Deal 1, verified against the cards")
    bo.expect(r"▸ +1 +Ana played +1 ")
    bo.press("enter")
    bo.expect("Ana  done · move 2")
    bo.press("q")
    bo.expect("r challenge back")
    bo.press("r")
    bo.expect("Bo's challenge")

    ana = thieves(*here, "--name", "Ana")
    ana.expect("▸ t  Your turn +Bo's challenge: closes in")
    ana.press("enter")
    ana.expect("Ana's challenge.*the result is in")
    ana.press("down", "enter")
    ana.expect("Bo has challenged you")
    ana.press("\x18")
    ana.expect(r"You win, with[\s\S]*verified")


@pytest.mark.ci_only
def test_a_league_goes_on_after_practising_its_last_round(thieves, club, home):
    org = "--server", club.place, "--name", "Olga"
    terms = "--window", "1d", "--rounds", "2", "--countdown", "0", "--bot", "easy"
    event = json.loads(script(home, "event", "new", "League", *terms, *org, "--json"))
    cy = thieves("join", event["join"], "--name", "Cy")
    cy.expect("You are in")
    script(home, "event", "start", event["event"], *org)
    cy.expect("Your deal is open")
    cy.press("r")
    play(cy)
    end(cy)
    cy.expect("p practise")
    cy.press("p")
    cy.expect("Q end")
    cy.type("Ql")
    cy.expect("q standings")
    # The event scores a round a moment after its window is over.
    wait_for(lambda: json.loads(script(home, "event", "standings", event["event"], *org, "--json"))["round"])
    script(home, "event", "start", event["event"], *org)
    cy.expect("The next deal is open")
    cy.press("q")
    cy.expect("round 2 of 2[\\s\\S]*Your deal is open")
