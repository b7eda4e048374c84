from itertools import product

import pytest
from msgspec import structs

from tests.unit.server.rules.boards import EIGHT, THIEVES, after, board_of
from thieves_protocol.cards import NAMES, RANKS, pile_names
from thieves_protocol.notation import Move, parse_move
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import IllegalMove, expand, play
from thieves_server.rules.offers import best_move, legal_moves, offers

SPADES_DOWN = [rank + "S" for rank in reversed(RANKS)]


def suits_fit(name, card, onto):
    if name == "indian":
        return card != onto
    if name in ("maria", "streets", "number-ten", "rank-and-file"):
        return (card in "DH") != (onto in "DH")
    return card == onto


def accepted(game, board, move):
    try:
        play(game, board, move)
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize("name", GAMES)
def test_of_every_pair_of_cards_only_what_the_build_rule_allows_is_played(name):
    game = GAMES[name]
    blank = board_of(game=game)
    for card, onto in product(range(52), repeat=2):
        (rank, suit), (onto_rank, onto_suit) = NAMES[card], NAMES[onto]
        allowed = rank + onto_rank in RANKS and suits_fit(name, suit, onto_suit)
        board = structs.replace(blank, columns=(bytes([card]), bytes([onto]), *blank.columns[2:]))
        assert accepted(game, board, Move(0, 1)) == ("c1>c2" in offers(game, board)[0]) == allowed


def test_a_king_never_goes_on_an_ace():
    with pytest.raises(IllegalMove, match="KS cannot go on AS: a king goes only to an empty column"):
        after(THIEVES, board_of("KS", "AS"), "c1>c2")


@pytest.mark.parametrize("spaces", range(5))
@pytest.mark.parametrize("length", range(2, 13))
def test_a_shortcut_moves_a_run_of_up_to_two_to_the_power_of_the_empty_columns(length, spaces):
    run = SPADES_DOWN[1 : length + 1]
    board, move = board_of(" ".join(["2H", *run]), "KS", spaces=spaces), Move(0, 1, length)
    assert accepted(THIEVES, board, move) == (str(move) in offers(THIEVES, board)[1]) == (length <= 2**spaces)
    assert str(move) not in legal_moves(THIEVES, board)
    if length <= 2**spaces:
        for single in expand(THIEVES, board, move):
            assert str(single) in legal_moves(THIEVES, board)
            board = play(THIEVES, board, single)
        assert board == board_of("2H", " ".join(["KS", *run]), spaces=spaces)


def test_a_run_that_is_one_card_too_long_says_how_many_columns_it_needs():
    with pytest.raises(IllegalMove, match="needs 2 empty columns, you have 1"):
        after(THIEVES, board_of("9S 8S 7S", "TS", spaces=1), "c1>c2*3")


def test_the_empty_column_that_a_run_lands_in_does_not_help_to_carry_it():
    with pytest.raises(IllegalMove, match="needs 1 empty column, you have 0"):
        after(THIEVES, board_of("2H 9S 8S", spaces=1), "c1>c2*2")


def test_where_runs_move_any_length_moves_as_one():
    game, board = GAMES["josephine"], board_of(" ".join(SPADES_DOWN[1:]), "KS")
    assert "c1>c2*12" in legal_moves(game, board)
    assert pile_names(after(game, board, "c1>c2*12").board.columns[1]) == SPADES_DOWN


@pytest.mark.parametrize(
    ("board", "pile", "move"),
    [
        (board_of("5S", "5S", "6S"), 0, "c1>c3"),
        (board_of("5S", "5S", "6S"), 1, "c2>c3"),
        (board_of("6S", "5S", "6S"), 1, "c2>c1"),
        (board_of("AS", "AS"), 1, "c2>f"),
        (board_of("6S", "5S", spades=(4, 4)), 1, "c2>f"),
        (board_of("", "2H 5S", "6S"), 1, "c2>c3"),
        (board_of("2H 5S", spaces=2), 0, "c1>c2"),
        (board_of("2H 6S 5S", "7S", spaces=1), 0, "c1>c2*2"),
        (board_of("6S", "6S", waste="5S 5S"), -1, "w>c1"),
    ],
)
def test_one_key_plays_one_predictable_move(board, pile, move):
    assert str(best_move(THIEVES, board, pile)) == move


def test_a_card_with_nowhere_to_go_says_what_it_needs():
    with pytest.raises(IllegalMove, match="5S has nowhere to go: it needs 6S, or an empty column"):
        after(THIEVES, board_of("5S"), "c1")


def test_a_redeal_turns_the_waste_over_in_order_and_draws_nothing():
    board = after(EIGHT, board_of(stock="5H 9D 3C", game=EIGHT), "draw", "draw", "draw", "redeal").board
    assert board == board_of(stock="5H 9D 3C", pass_number=2, game=EIGHT)


@pytest.mark.parametrize(
    ("game", "board", "reason"),
    [
        (EIGHT, board_of(waste="5H", pass_number=2, game=EIGHT), "no redeal is left"),
        (THIEVES, board_of(waste="5H"), "Forty Thieves has no redeal"),
        (EIGHT, board_of(game=EIGHT), "the waste is empty"),
        (EIGHT, board_of(waste="5H", stock="6H", game=EIGHT), "needs an empty stock"),
    ],
)
def test_a_redeal_that_the_rules_forbid_is_refused_with_the_reason(game, board, reason):
    assert "redeal" not in legal_moves(game, board)
    with pytest.raises(IllegalMove, match=reason):
        after(game, board, "redeal")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("draw", "the stock is empty"),
        ("w>f", "the waste is empty"),
        ("c3>c1", "column 3 is empty"),
        ("c11>c1", "there is no column 11"),
        ("c1>c11", "there is no column 11"),
        ("c1>c1", "already there"),
        ("c1>f", "5S cannot go home yet: it needs 4S"),
        ("c1>c2", "5S cannot go on 6H: build down in the same suit"),
        ("c1>c3*2", "does not end in a run of 2"),
        ("c1>f*2", "only from one column to another"),
        ("f2S>c3", "take-backs are off"),
    ],
)
def test_a_refusal_says_why(move, reason):
    with pytest.raises(IllegalMove, match=reason):
        play(THIEVES, board_of("9D 5S", "6H", spaces=1, spades=(2, 0)), parse_move(move))


def test_only_the_top_of_a_foundation_can_be_taken_back():
    game, board = find_game("forty-thieves", take_back=True), board_of("6S", spaces=1, spades=(5, 2))
    assert after(game, board, "f5S>c1").board == board_of("6S 5S", spaces=1, spades=(4, 2))
    with pytest.raises(IllegalMove, match="4S is not on top of a foundation"):
        after(game, board, "f4S>c2")


def test_a_face_down_card_is_no_part_of_a_run_and_flips_when_uncovered():
    game, board = GAMES["number-ten"], board_of("6H 5S", "7S", "6D", hidden=[1])
    assert not accepted(game, board, Move(0, 1, 2))
    assert after(game, board, "c1>c3").board == board_of("6H", "7S", "6D 5S")
