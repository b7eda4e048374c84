"""What holds throughout seeded random play, in every game."""

from itertools import pairwise

import pytest

from tests.unit.server.rules.boards import after, copies, dealt, random_play, with_unseen_reordered
from thieves_protocol.notation import DRAW, HOME, REDEAL, WASTE, Move, parse_move
from thieves_server.domain.race.views import board_view
from thieves_server.rules.advice import no_progress, safe_moves
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import IllegalMove, play
from thieves_server.rules.offers import legal_moves, offers


@pytest.fixture(params=GAMES, scope="module")
def games(request):
    """A game without take-backs and with them, each with a seed and every state of a race on it."""
    seeded = [(find_game(request.param, take_back=seed % 2 == 0), seed) for seed in range(1, 5)]
    return [(game, seed, list(random_play(game, seed))) for game, seed in seeded]


def test_there_are_always_exactly_two_of_each_card(games):
    for _, _, states in games:
        for patience in states:
            assert copies(patience.board) == dict.fromkeys(range(52), 2)


def test_undo_restores_each_earlier_board_and_its_legal_moves_and_redo_returns(games):
    for game, seed, _ in games:
        *earlier, last = random_play(game, seed, practice=True)
        patience = last
        for before in reversed(earlier):
            patience = after(game, patience, "undo", practice=True)
            assert (patience.board, patience.line, patience.moves) == (
                before.board,
                before.line,
                before.moves,
            )
            assert legal_moves(game, patience.board) == legal_moves(game, before.board)
        assert after(game, patience, *["redo"] * len(earlier), practice=True) == last


def test_in_a_race_undo_never_hides_a_card_again(games):
    for _, _, states in games:
        for before, patience in pairwise(states):
            shown = (before.board.stock, before.board.hidden) != (patience.board.stock, patience.board.hidden)
            assert len(patience.turns) == (0 if shown else len(before.turns) + 1)


def test_the_line_replays_to_the_board_in_legal_single_moves(games):
    for game, seed, states in games:
        board, last = dealt(game, seed), states[-1]
        for single in last.line.split():
            assert single in legal_moves(game, board)
            board = play(game, board, parse_move(single))
        assert board == last.board


def test_a_move_is_accepted_exactly_if_it_is_offered(games):
    for game, _, states in games[:2]:
        columns = range(game.columns)
        moves = [DRAW, REDEAL, *(Move(source, HOME) for source in (WASTE, *columns))]
        moves += [Move(a, b, length) for a in (WASTE, *columns) for b in columns for length in range(1, 5)]
        moves += [Move(HOME, target, 1, card) for card in range(52) for target in columns]
        for patience in states[20::30]:
            offered = set(offers(game, patience.board)[0])
            for move in moves:
                assert (not refusal(game, patience.board, move)) == (str(move) in offered)


def test_reordering_unseen_cards_changes_no_view_offer_advice_or_refusal(games):
    reordered = 0
    for game, _, states in games:
        for turn, patience in enumerate(states[::3]):
            other = with_unseen_reordered(patience.board, turn)
            reordered += other != patience.board
            assert seen_of(game, other) == seen_of(game, patience.board)
    assert reordered > 40


def seen_of(game, board):
    tries = [Move(source, source - 1, length) for source in range(1, game.columns) for length in (1, 2)]
    return (
        board_view(board, 0, 0, 0),
        offers(game, board),
        safe_moves(game, board),
        no_progress(game, board),
        [refusal(game, board, move) for move in tries],
    )


def refusal(game, board, move):
    try:
        play(game, board, move)
    except IllegalMove as error:
        return str(error)
    return None
