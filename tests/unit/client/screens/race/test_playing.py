import random

import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.config.settings import parse_settings
from thieves_client.screens.race.prediction import predict
from thieves_protocol.cards import parse_pile, pile_names
from thieves_protocol.messages.race import Done, Place, Result, Sentence
from thieves_server.rules.board import Board
from thieves_server.rules.games import GAMES

COLUMN_KEYS = "1234567890-=]"


def playing(*columns, game="forty-thieves", waste="", home=bytes(8), **more):
    """Columns that are not given hold a king; `""` is an empty one."""
    piles = [parse_pile(column.split()) for column in (*columns, *["KD"] * (10 - len(columns)))]
    board = Board(tuple(piles), bytes(10), parse_pile(["QC"] * 40), parse_pile(waste.split()), home)
    return FakeShell(game, board=board, **more)


def columns(shell, count):
    shell.answer()
    return [" ".join(pile_names(column)) for column in shell.patience.board.columns[:count]]


def place_of(shell, name):
    return next((y, line.index(name)) for y, line in enumerate(shell.canvas().lines()) if name in line)


def test_a_move_shows_before_the_server_answers():
    shell = playing("9C 5H", "6H")
    shell.press("1")
    before = shell.canvas().lines()[3:6]
    assert place_of(shell, "5♥") == (4, 7)
    shell.answer()
    assert [line[:50] for line in shell.canvas().lines()[3:6]] == [line[:50] for line in before]


@pytest.mark.parametrize("game", GAMES)
def test_typing_ahead_plays_the_same_game_and_predicts_only_what_happens(game):
    chance = random.Random(game)
    predicted = 0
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
            shown, _ = predict(fast.state.board, [play[0] for play in fast.plays])
            real = boards[shown.moves]
            assert (shown.waste, shown.foundations) == (real.waste, real.foundations)
            for guess, column in zip(shown.columns, real.columns, strict=True):
                assert guess in (column, column[:-1] + b"\x34")
            predicted += shown.moves - fast.state.board.moves > 1
            fast.answer(chance.choice([0, 0, 1, 3]))
        fast.answer()
        assert fast.patience.board == slow.patience.board
    assert predicted


def test_keys_behind_a_refusal_are_dropped_and_counted():
    shell = playing("9C", "5H", "6H")
    shell.press("1", "2", "space")
    assert columns(shell, 3) == ["9C", "5H", "6H"]
    assert "9♣ has nowhere to go" in shell.text()
    assert "2 later keys dropped" in shell.text()


def test_a_key_for_a_card_that_auto_play_took_does_not_fall_on_the_next():
    shell = playing("4S AC 5H", "6H", "5S")
    shell.press("A", "1", "1", "space")
    assert columns(shell, 3) == ["4S", "6H 5H", "5S"]
    assert len(shell.patience.board.waste) == 1


def test_tab_undo_and_redo():
    shell = playing("9C 5H", "6H", "6H")
    shell.press("1", "tab")
    assert columns(shell, 3) == ["9C", "6H", "6H 5H"]
    shell.press("u")
    assert columns(shell, 3) == ["9C 5H", "6H", "6H"]
    shell.press("U")
    assert columns(shell, 3) == ["9C", "6H", "6H 5H"]


def test_an_exact_move_takes_the_run_that_fits_even_when_typed_ahead():
    shell = playing("9C 6H", "5H", "7H", game="josephine")
    shell.press("space", *"m21", *"m13")
    assert columns(shell, 3) == ["9C", "", "7H 6H 5H"]


def test_the_source_key_again_lifts_one_more_card():
    shell = playing("7H 6H 5H", "", "", game="josephine")
    shell.press(*"m112")
    assert columns(shell, 2) == ["7H", "6H 5H"]
    shell.press(*"m23")
    assert columns(shell, 3) == ["7H", "6H", "5H"]


def test_a_run_without_room_says_how_much_it_needs():
    shell = playing("7H 6H 5H", "8H", "")
    shell.press(*"m12")
    shell.answer()
    assert "needs 2 empty columns, you have 1" in shell.text()


def test_taking_a_card_back():
    shell = playing("3C", home=bytes([2, 0, 0, 0, 1, 0, 0, 0]), take_back=True)
    shell.press("f", "1")
    assert columns(shell, 1) == ["3C 2C"]


def test_arrows_pick_and_place():
    shell = playing("9C 5H", "6H", "6H")
    shell.press("right", "up", "right", "right", "enter")
    assert columns(shell, 3) == ["9C", "6H", "6H 5H"]
    shell.press("enter")
    assert columns(shell, 3) == ["9C", "6H 5H", "6H"]


def test_the_mouse_plays_picks_and_draws():
    shell = playing("9C 5H", "6H", "2D 6H")
    shell.click(*place_of(shell, "9♣"))
    assert not shell.plays
    shell.click(*place_of(shell, "5♥"), right=True)
    shell.click(*place_of(shell, "2♦"))
    assert columns(shell, 3) == ["9C", "6H", "2D 6H 5H"]
    shell.click(*place_of(shell, "5♥"))
    shell.click(*place_of(shell, "STOCK"))
    assert columns(shell, 3) == ["9C", "6H 5H", "2D 6H"]
    assert len(shell.patience.board.waste) == 1


@pytest.mark.parametrize("typed", ["/th", "/10H"])
def test_finding_marks_both_copies(typed):
    shell = playing("TH 5H", waste="TH 2C 3C")
    shell.press(*typed)
    canvas = shell.canvas()
    lit = [(y, x) for y, row in enumerate(canvas.styles) for x, it in enumerate(row) if it.reverse]
    assert "".join(canvas.cells[y][x] for y, x in lit).split() == ["T♥", "T♥"]
    assert not shell.plays


@pytest.mark.parametrize("first", ["space", "0"], ids=["played", "refused"])
def test_done_waits_for_the_keys_typed_before_it(first):
    shell = playing("9C 5H", "6H")
    shell.press(first, "m", "1", "2", "Q", "y")
    assert not shell.requests
    assert columns(shell, 2) == (["9C", "6H 5H"] if first == "space" else ["9C 5H", "6H"])
    shell.screens[0].tick()
    assert shell.requests == [Done()]


def test_one_stray_key_ends_nothing():
    for key in [*map(chr, range(33, 127)), "esc", "enter", "tab", "space"]:
        shell = playing()
        shell.press(key)
        assert not [
            it for it in shell.requests if type(it).__name__ in ("Done", "Forfeit", "Cancel", "Leave")
        ]
    shell.press("Q", "x", "y")
    assert not shell.requests
    shell.press("Q", "y")
    assert shell.requests == [Done()]


def test_remapped_keys_play_and_are_shown():
    shell = playing("9C 5H", "6H", settings=parse_settings('[keys]\ncolumns = "azerty"\ndraw = "d"'))
    shell.press("&", "d", "space")
    assert [play[0] for play in shell.plays] == ["c1", "draw"]
    assert "d draw" in shell.text()
    assert shell.canvas().lines()[2].split()[:2] == ["&", "é"]


def test_a_column_is_called_what_it_is_labelled():
    shell = playing("6H", *["KD"] * 8, "9C 5H")
    shell.press("/", "5", "h")
    assert "5♥ is at: column 0." in shell.text()
    shell.press("m", "0")
    assert "from column 0 to where?" in shell.text()
    shell.press("1")
    assert "5♥ from column 0 to column 1" in shell.text()
    shell = playing(*["KD"] * 9, "")
    shell.press("0")
    shell.answer()
    assert "column 0 is empty" in shell.text()


def test_a_key_or_a_paste_with_no_use_says_so():
    shell = playing()
    shell.press("z")
    assert "The key z does nothing here" in shell.text()
    shell.screens[-1].paste("Qy")
    assert "nowhere to paste" in shell.text()


@pytest.mark.parametrize("refused_first", [True, False])
def test_the_result_carries_no_status_line_from_the_game(refused_first):
    shell = playing("9C")
    shell.press("1")
    if refused_first:
        shell.answer()
    shell.hear(replace(shell.state.race, phase="over"))
    places = [Place(name="Ana", place=1, home=0, status="done")]
    shell.hear(Result("race", places, number="1", headline=Sentence("You win!")))
    shell.answer()
    assert "You win" in shell.text()
    assert "nowhere to go" not in shell.text()
