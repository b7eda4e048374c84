"""Finding a race from a terminal, on a server where nobody else is."""

import pytest

pytestmark = pytest.mark.ci_only


def test_the_queue_leads_to_a_rated_game_when_nobody_comes(thieves, server):
    ana = thieves("quick", "--game", "lucas", "--server", server.place, "--name", "Ana")
    ana.expect("Press Enter to play a rated game now")
    ana.press("enter")
    ana.expect("Your rated game is ready")
    ana.press("enter")
    ana.expect("Q end")


def test_i_practise_while_i_wait_and_the_menu_offers_me_to_others(thieves, server):
    ana = thieves("quick", "--game", "lucas", "--server", server.place, "--name", "Ana")
    ana.expect("practise meanwhile")
    ana.press("p")
    ana.expect("Q end")
    bob = thieves("--server", server.place, "--name", "Bob")
    bob.expect(r"Ana \(1500\) waits for Lucas")
    bob.press("g")
    ana.expect("Bob is here for your quick match")
    ana.press("\x07")
    ana.expect("Rated")


def test_someone_who_is_here_is_challenged_and_declines(thieves, server):
    ana, bob = (thieves("--server", server.place, "--name", it) for it in ("Ana", "Bob"))
    ana.expect("Who is here +Bob")
    ana.press("o")
    ana.expect(r"hide my name")
    ana.expect("Bob")
    ana.press("enter")
    ana.expect("C challenge")
    ana.press("C", "y")
    bob.expect("Ana has challenged you")
    bob.press("\x07")
    bob.expect("x decline")
    bob.press("x", "y")
    ana.expect("It is over")
