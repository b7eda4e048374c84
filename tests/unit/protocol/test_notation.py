import pytest

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.cards import NAMES, parse_card
from thieves_protocol.errors import BadInput
from thieves_protocol.notation import DRAW, HOME, REDEAL, WASTE, Move, parse_move, parse_pile_name

MOVES = {
    "draw": DRAW,
    "redeal": REDEAL,
    "c3>c7": Move(2, 6),
    "w>c13": Move(WASTE, 12),
    "c10>f": Move(9, HOME),
    "c3>c7*4": Move(2, 6, 4),
    "f5H>c2": Move(HOME, 1, 1, NAMES.index("5H")),
}


@pytest.mark.parametrize(("text", "move"), MOVES.items())
def test_a_move_is_written_one_way_and_read_in_any_case_and_spacing(text, move):
    assert str(move) == text
    assert parse_move(text) == parse_move(f" {text.upper().replace('>', ' -> ')}\n") == move


@pytest.mark.parametrize("text", ["", "c3", "c0>c1", "c1>w", "c1>c2*0", "c100>f", "f>c1", "f1H>c1", "c٣>f"])
def test_anything_else_is_not_a_move(text):
    with pytest.raises(BadInput, match="is not a"):
        parse_move(text)


def test_a_huge_move_is_refused():
    with pytest.raises(BadInput):
        parse_move(" " * 5_000_000 + "draw")


def test_a_damaged_move_is_read_or_refused():
    for move in survivors(parse_move, damaged(list(MOVES), 8_000)):
        assert parse_move(str(move)) == move


def test_a_pile_is_named_by_itself():
    assert list(map(parse_pile_name, ["W", " c12 ", "f", "c0", "c1>f"])) == [WASTE, 11, None, None, None]


def test_a_card_is_read_as_people_write_it():
    assert [parse_card(name) for name in NAMES[:52]] == list(range(52))
    assert parse_card("10h") == parse_card(" th ") == parse_card("T♥") == NAMES.index("TH")


def test_a_damaged_card_is_read_or_refused():
    assert set(survivors(parse_card, damaged(NAMES, 3_000))) <= set(range(52))
