"""Keys and the mouse, through a real terminal and a real link."""

import re
from itertools import islice

from tests.support.servers import Proxy
from tests.support.terminal import winning_game
from thieves_client.screens.words import card_name


def columns_on(terminal):
    rows = terminal.lines[3:19]
    return [re.findall("[A2-9TJQK][♣♦♥♠]", " ".join(row[x : x + 5] for row in rows)) for x in range(1, 51, 5)]


def shows(terminal, board):
    wanted = [list(map(card_name, column)) for column in board.columns]
    terminal.expect(rf"\b{board.home}/104 +STOCK {len(board.stock)}\b")
    terminal.until(lambda: columns_on(terminal) == wanted, "the server's board")


def test_esc_acts_with_no_key_after_it_and_arrows_still_work(solo):
    terminal = solo()
    terminal.type("m")
    terminal.expect("Move from")
    terminal.press("esc")
    terminal.expect_gone("Move from")
    terminal.press("left", "left")
    terminal.type("\x1bOD")
    terminal.expect(r"\[8\]")
    terminal.press("enter", "enter")
    terminal.expect("1/104")


def test_drags_wheels_pastes_and_clicks_off_the_board_move_nothing(solo):
    terminal = solo()
    y, x = terminal.find("T♥")
    terminal.type(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<32;20;9M\x1b[<0;20;9m")
    terminal.type(f"\x1b[<64;{x + 1};{y + 1}M\x1b[<65;{x + 1};{y + 1}M\x1b[200~8 8 \x1b[201~")
    terminal.click(y, x, button=1)
    for row, column in ((15, 30), (0, 40), (23, 79), (500, 500)):
        terminal.click(row, column)
    terminal.click(*terminal.find("STOCK"))
    terminal.expect(r"STOCK 63[\s\S]*\b1 move\b")
    terminal.click(y, x)
    terminal.until(lambda: columns_on(terminal)[3][-1] == "T♥")


def test_a_move_shows_while_the_link_is_stalled_and_lands_when_it_returns(solo, club):
    with Proxy(club.port) as link:
        terminal = solo(place=link.place)
        link.stall()
        terminal.type("8")
        terminal.until(lambda: columns_on(terminal)[3][-1] == "T♥")
        terminal.type("8")
        terminal.expect("LINK STALLED")
        link.cut()
        terminal.expect(r"link ok[\s\S]*1/104[\s\S]*2 moves, 2 to undo")


def test_no_key_is_lost_at_150_ms(solo, club):
    moves = list(islice(winning_game(27), 60))
    with Proxy(club.port, latency=0.075) as link:
        terminal = solo(deal=27, place=link.place)
        terminal.type("".join(keys for _, keys, _ in moves))
        terminal.expect("60 moves, 60 to undo")
        shows(terminal, moves[-1][2])


def test_typing_during_automatic_moves(solo, club):
    with Proxy(club.port, latency=0.075) as link:
        terminal = solo(place=link.place)
        terminal.type("8a   ")
        terminal.expect(r"1/104 +STOCK 61[\s\S]*5 moves, 5 to undo")
        assert [column[-1] for column in columns_on(terminal)[3:8]] == ["T♥", "4♦", "2♦", "6♥", "J♠"]


def test_a_paste_that_stalls_is_not_taken_for_keys(solo):
    terminal = solo()
    terminal.type("\x1b[200~good luck, ")
    terminal.expect("Waiting for the rest of a paste")
    terminal.type("Qy\x1b[201~")
    terminal.expect("nowhere to paste")
    terminal.type(" ")
    terminal.expect("STOCK 63")


def test_a_key_that_has_nothing_to_do_says_so_each_time(thieves, club):
    terminal = thieves("leaderboard", "--server", club.place, "--name", "Idle")
    terminal.expect("Nobody is rated")
    # The list of games may still be on its way, and a key is not called idle while anything is.
    terminal.until(lambda: terminal.press("up") or "The key ↑ has nothing to do" in terminal.text)
    terminal.press("down")
    terminal.expect("The key ↓ has nothing to do")
