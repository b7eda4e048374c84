import random

import pytest

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.race.foresight import foresee
from thieves_client.settings import parse_settings
from thieves_protocol.cards import parse_pile, pile_names
from thieves_protocol.messages.race import Done
from thieves_server.rules.board import Board
from thieves_server.rules.games import GAMES

COLUMN_KEYS = "1234567890-=]"


def table(*columns, game="forty-thieves", waste="", home=bytes(8), **more):
    """Columns that are not given hold a king; `""` is an empty one."""
    piles = [parse_pile(column.split()) for column in (*columns, *["KD"] * (10 - len(columns)))]
    board = Board(tuple(piles), bytes(10), parse_pile(["QC"] * 40), parse_pile(waste.split()), home)
    return FakeShell(game, board=board, **more)


def columns(desk, count):
    desk.answer()
    return [" ".join(pile_names(column)) for column in desk.patience.board.columns[:count]]


def place_of(desk, name):
    return next((y, line.index(name)) for y, line in enumerate(desk.canvas().lines()) if name in line)


def test_a_move_shows_before_the_server_answers():
    desk = table("9C 5H", "6H")
    desk.press("1")
    before = desk.canvas().lines()[3:6]
    assert place_of(desk, "5♥") == (4, 7)
    desk.answer()
    assert [line[:50] for line in desk.canvas().lines()[3:6]] == [line[:50] for line in before]


@pytest.mark.parametrize("game", GAMES)
def test_typing_ahead_plays_the_same_game_and_foresees_only_what_happens(game):
    chance = random.Random(game)
    foreseen = 0
    for number in range(1, 5):
        slow, fast = FakeShell(game, number), FakeShell(game, number)
        boards = {0: slow.state.board}
        for _ in range(110):
            piles = [offer.partition(">")[0] for offer in slow.state.board.offers if offer != "redeal"]
            if not piles:
                break
            pile = chance.choice(piles)
            key = {"draw": "space", "w": "w"}.get(pile) or COLUMN_KEYS[int(pile[1:]) - 1]
            slow.press(key)
            slow.answer()
            boards[slow.state.board.moves] = slow.state.board
            fast.press(key)
            shown, _ = foresee(fast.state.board, [play[0] for play in fast.plays])
            real = boards[shown.moves]
            assert (shown.waste, shown.foundations) == (real.waste, real.foundations)
            for guess, column in zip(shown.columns, real.columns, strict=True):
                assert guess in (column, column[:-1] + b"\x34")
            foreseen += shown.moves - fast.state.board.moves > 1
            fast.answer(chance.choice([0, 0, 1, 3]))
        fast.answer()
        assert fast.patience.board == slow.patience.board
    assert foreseen


def test_keys_behind_a_refusal_are_dropped_and_counted():
    desk = table("9C", "5H", "6H")
    desk.press("1", "2", "space")
    assert columns(desk, 3) == ["9C", "5H", "6H"]
    assert "9♣ has nowhere to go" in desk.text()
    assert "2 later keys dropped" in desk.text()


def test_a_key_for_a_card_that_auto_play_took_does_not_fall_on_the_next():
    desk = table("4S AC 5H", "6H", "5S")
    desk.press("A", "1", "1", "space")
    assert columns(desk, 3) == ["4S", "6H 5H", "5S"]
    assert len(desk.patience.board.waste) == 1


def test_tab_undo_and_redo():
    desk = table("9C 5H", "6H", "6H")
    desk.press("1", "tab")
    assert columns(desk, 3) == ["9C", "6H", "6H 5H"]
    desk.press("u")
    assert columns(desk, 3) == ["9C 5H", "6H", "6H"]
    desk.press("U")
    assert columns(desk, 3) == ["9C", "6H", "6H 5H"]


def test_an_exact_move_takes_the_run_that_fits_even_when_typed_ahead():
    desk = table("9C 6H", "5H", "7H", game="josephine")
    desk.press("space", *"m21", *"m13")
    assert columns(desk, 3) == ["9C", "", "7H 6H 5H"]


def test_the_source_key_again_lifts_one_more_card():
    desk = table("7H 6H 5H", "", "", game="josephine")
    desk.press(*"m112")
    assert columns(desk, 2) == ["7H", "6H 5H"]
    desk.press(*"m23")
    assert columns(desk, 3) == ["7H", "6H", "5H"]


def test_a_run_without_room_says_how_much_it_needs():
    desk = table("7H 6H 5H", "8H", "")
    desk.press(*"m12")
    desk.answer()
    assert "needs 2 empty columns, you have 1" in desk.text()


def test_taking_a_card_back():
    desk = table("3C", home=bytes([2, 0, 0, 0, 1, 0, 0, 0]), take_back=True)
    desk.press("f", "1")
    assert columns(desk, 1) == ["3C 2C"]


def test_arrows_pick_and_place():
    desk = table("9C 5H", "6H", "6H")
    desk.press("right", "up", "right", "right", "enter")
    assert columns(desk, 3) == ["9C", "6H", "6H 5H"]
    desk.press("enter")
    assert columns(desk, 3) == ["9C", "6H 5H", "6H"]


def test_the_mouse_plays_picks_and_draws():
    desk = table("9C 5H", "6H", "2D 6H")
    desk.click(*place_of(desk, "9♣"))
    assert not desk.plays
    desk.click(*place_of(desk, "5♥"), right=True)
    desk.click(*place_of(desk, "2♦"))
    assert columns(desk, 3) == ["9C", "6H", "2D 6H 5H"]
    desk.click(*place_of(desk, "5♥"))
    desk.click(*place_of(desk, "STOCK"))
    assert columns(desk, 3) == ["9C", "6H 5H", "2D 6H"]
    assert len(desk.patience.board.waste) == 1


@pytest.mark.parametrize("typed", ["/th", "/10H"])
def test_finding_marks_both_copies(typed):
    desk = table("TH 5H", waste="TH 2C 3C")
    desk.press(*typed)
    canvas = desk.canvas()
    lit = [(y, x) for y, row in enumerate(canvas.styles) for x, it in enumerate(row) if it.reverse]
    assert "".join(canvas.cells[y][x] for y, x in lit).split() == ["T♥", "T♥"]
    assert not desk.plays


@pytest.mark.parametrize(
    ("pause", "beat", "most"), [(0.5, 0.03, 3), (0.5, 0.083, 4), (0.03, 0.03, 4), (0, 0, 10)]
)
def test_holding_space_does_not_empty_the_stock(pause, beat, most):
    desk = table()
    desk.press("space")
    desk.press("space", gap=pause)
    desk.press(*["space"] * 100, gap=beat)
    assert len(desk.plays) == most
    desk.press("space", gap=0.2)
    assert len(desk.plays) == most + 1


@pytest.mark.parametrize("beat", [0.07, 0.12, 0.3])
def test_quick_taps_all_count(beat):
    desk = table()
    desk.press(*["space"] * 20, gap=beat)
    assert len(desk.plays) == 20


@pytest.mark.parametrize("delay", [0.02, 0.06])
def test_taps_all_count_though_the_first_was_held_up(delay):
    desk = table()
    desk.press("space")
    desk.press("space", gap=0.4 + delay)
    desk.press("space", gap=0.1 - delay)
    desk.press(*["space"] * 10, gap=0.1)
    assert len(desk.plays) == 13


@pytest.mark.parametrize("first", ["space", "0"], ids=["played", "refused"])
def test_done_waits_for_the_keys_typed_before_it(first):
    desk = table("9C 5H", "6H")
    desk.press(first, "m", "1", "2", "Q", "y")
    assert not desk.requests
    assert columns(desk, 2) == (["9C", "6H 5H"] if first == "space" else ["9C 5H", "6H"])
    desk.screens[0].tick()
    assert desk.requests == [Done()]


def test_one_stray_key_ends_nothing():
    for key in [*map(chr, range(33, 127)), "esc", "enter", "tab", "space"]:
        desk = table()
        desk.press(key)
        assert not [it for it in desk.requests if type(it).__name__ in ("Done", "Forfeit", "Cancel", "Leave")]
    desk.press("Q", "x", "y")
    assert not desk.requests
    desk.press("Q", "y")
    assert desk.requests == [Done()]


def test_remapped_keys_play_and_are_shown():
    desk = table("9C 5H", "6H", settings=parse_settings(b'[keys]\ncolumns = "azerty"\ndraw = "d"'))
    desk.press("&", "d", "space")
    assert [play[0] for play in desk.plays] == ["c1", "draw"]
    assert "d draw" in desk.text()
    assert desk.canvas().lines()[2].split()[:2] == ["&", "é"]
