import re

import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.canvas import cell_width
from thieves_client.screens.words import card_name
from thieves_protocol.cards import parse_pile
from thieves_protocol.messages.race import Board, Chat, Progress, Racer
from thieves_server.rules.games import GAMES

SIZES = [(80, 24), (90, 27), (100, 29), (120, 36), (200, 60)]
CARD = re.compile("[A2-9TJQK][♣♦♥♠]")


def drawn_out(game):
    shell = FakeShell(game)
    while shell.state.board.stock:
        shell.press("space")
        shell.answer()
    return shell


def cards_on(shell, size):
    return CARD.findall("\n".join(shell.canvas(*size).lines()[:-2]))


def face_up(board):
    return [card_name(card) for card in b"".join(board.columns) + board.waste if card < 52]


@pytest.mark.parametrize("game", GAMES)
def test_every_card_shows_with_the_largest_waste(game):
    shell = drawn_out(game)
    for size in SIZES:
        assert sorted(cards_on(shell, size)) == sorted(face_up(shell.state.board)), size
        assert "Bo" in shell.text(*size)


@pytest.mark.parametrize("game", GAMES)
def test_the_longest_column_shows_its_dealt_cards_and_its_last(game):
    shell = drawn_out(game)
    board = shell.state.board
    dealt = parse_pile(["2C", "9D", "4C", "7D"][: len(board.columns[0]) - 1])
    run = parse_pile(f"{rank}S" for rank in "KQJT98765432A")
    waste = bytes(range(26, 39)) * 6
    columns = (dealt + run, *[b""] * (len(board.columns) - 1))
    shell.hear(replace(board, columns=columns, waste=waste[: len(board.waste)]))
    for size in SIZES:
        spades = [card for card in cards_on(shell, size) if "♠" in card]
        folded = sum(map(int, re.findall(r"\+(\d+)", shell.text(*size))))
        assert (spades[0], spades[-1], len(spades) + folded) == ("K♠", "A♠", 13)
        assert all(card_name(card) in cards_on(shell, size) for card in dealt)
        assert not (folded and game == "forty-thieves" and size == (80, 24))


@pytest.mark.parametrize("size", SIZES)
def test_a_spare_cell_follows_every_suit(size):
    shell = drawn_out("forty-thieves")
    for keys in (["1"], ["m", "1", "2"], ["/", "7", "h"]):
        shell.press(*keys)
        shell.answer()
        assert re.search("[♣♦♥♠]", shell.text(*size))
        assert not re.search(r"[♣♦♥♠]\S|\ufe0f", shell.text(*size))


@pytest.mark.parametrize("size", SIZES)
def test_ascii_is_nothing_but_ascii(size):
    shell = FakeShell("indian", names=("Ana", "Zoë 雪"))
    shell.settings.ascii = True
    assert shell.text(*size).isascii()
    assert "AS" in shell.text(*size)


def test_wide_names_are_clipped_by_cells_and_scores_stay_in_line():
    names = ("Ana", "山田太郎" * 8, "🃏👩‍👩‍👧" * 6, "e\u0301" * 32)
    shell = FakeShell(names=names)
    shell.hear(Progress([Racer(seat=n, name=it, status="racing", home=77) for n, it in enumerate(names)], 4))
    scores = [line for line in shell.canvas().lines() if "77" in line]
    assert len(scores) == 4
    assert len({cell_width(line[: line.index("77")]) for line in scores}) == 1


def test_controls_from_a_server_never_reach_a_cell():
    nasty = "a\x1b[2Jb\nc\u202ed\x9be\x07"
    shell = FakeShell(names=("Ana", nasty))
    shell.hear(Chat(1, nasty, nasty, "racers"))
    cells = "".join("".join(row) for row in shell.canvas(120, 36).cells)
    assert cells.count("a[2Jb cde") == 3
    assert cells.isprintable()


def test_sixteen_racers_never_push_me_off_the_panel():
    names = [f"Rival {n}" for n in range(15)]
    for game in ("forty-thieves", "lucas"):
        shell = FakeShell(game)
        racers = [Racer(seat=n + 1, name=it, status="racing", place=n + 1) for n, it in enumerate(names)]
        shell.hear(Progress([*racers, Racer(seat=0, name="Ana", status="racing", place=16)], 16))
        assert "16▸Ana" in shell.text()
        assert "1 Rival 0" in shell.text()


def test_playable_cards_and_the_last_move_show_without_colour():
    shell = FakeShell()
    assert "8♣ ◂" not in shell.text()
    shell.press("space")
    shell.answer()
    canvas = shell.canvas()
    y = next(y for y, line in enumerate(canvas.lines()) if line.startswith("  w"))
    assert canvas.styles[y][5].underline
    marked = re.findall(r"(\S\S) [↑◂]", shell.text())
    board: Board = shell.state.board
    piles = {offer.partition(">")[0] for offer in board.offers} - {"draw"}
    tops = [board.waste[-1] if pile == "w" else board.columns[int(pile[1:]) - 1][-1] for pile in piles]
    assert marked
    assert sorted(marked) == sorted(map(card_name, tops))


def test_the_last_minute_and_a_waiting_server_stand_out():
    shell = FakeShell()
    assert not shell.canvas().styles[0][72].reverse
    shell.clock = 14 * 60 + 1
    assert "00:59 left" in shell.text()
    assert shell.canvas().styles[0][72].reverse
    shell.state.link, shell.state.link_reason = "waiting", "the server is waiting for its store"
    assert "The server is waiting" in shell.text()


@pytest.mark.parametrize("game", GAMES)
def test_help_holds_the_whole_rules_and_keys(game):
    shell = FakeShell(game)
    shell.press("?")
    text = " ".join(shell.text().split())
    assert all(sentence in text for sentence in shell.state.race.game.rules)
    assert "only to an empty column" in text
    assert text.count("…") == 1
