import random

import pytest

from thieves_client.screens.replay import track as track_module
from thieves_client.screens.replay.track import Track
from thieves_protocol.codec import MAX_REQUEST_BYTES, encode
from thieves_protocol.errors import Refusal
from thieves_protocol.notation import parse_move
from thieves_protocol.records import Record, parse_record
from thieves_server.domain.race.replays import trace
from thieves_server.rules.games import GAMES
from thieves_server.rules.moves import shift
from thieves_server.rules.offers import legal_moves
from thieves_server.rules.records import numbered_deal, set_up


def track(moves):
    """Indian's first deal, in which columns 5 and 8 end in aces."""
    made = Track(Record(game="indian", number=1, moves=moves.split()))
    made.take(trace(made.record, playable=True))
    return made


def test_the_same_moves_in_another_order_are_no_divergence():
    assert track("c5>f c8>f draw").divergence(track("c8>f c5>f draw")) is None


def test_the_first_divergence_is_the_first_move_that_differs():
    one, other = track("c5>f draw draw c8>f draw"), track("c5>f draw draw draw")
    assert one.divergence(other) == 4
    assert other.draws_at(other.divergence(one)) == 2


def test_a_game_that_stops_early_diverges_there():
    assert track("draw draw draw").divergence(track("draw")) == 2
    assert track("draw").divergence(track("draw draw draw")) == 1


def test_boards_line_up_by_draw_number():
    one, other = track("c5>f c8>f draw draw draw"), track("draw c5>f draw")
    assert [other.beside(one, index) for index in range(6)] == [0, 0, 0, 2, 3, 3]


def in_pieces(made):
    while not made.boards:
        piece = made.next_piece()
        assert len(encode(piece)) < MAX_REQUEST_BYTES / 2
        made.take(trace(parse_record(piece.record), piece.playable, piece.position))
    return made.boards


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("given", ["number", "seed", "columns"])
def test_a_game_traced_in_pieces_has_the_same_boards(name, given, monkeypatch):
    monkeypatch.setattr(track_module, "_MOVES_A_PIECE", 31)
    written = {part: numbered_deal(GAMES[name], 7)[part] for part in ("columns", "stock")}
    deal = {"number": {"number": "#5"}, "seed": {"seed": "ab" * 32}, "columns": written}[given]
    record, chance = Record(game=name, take_back=True, moves=[], **deal), random.Random(name)
    game, board = set_up(record)
    while len(record.moves) < 300 and (legal := legal_moves(game, board)):
        record.moves.append(chance.choice(legal + [move for move in legal if "draw" in move or ">f" in move]))
        board = shift(board, parse_move(record.moves[-1]))
    assert len(record.moves) > 62
    assert in_pieces(Track(record)) == trace(record, playable=True).boards


def test_an_illegal_move_in_a_later_piece_is_counted_from_the_deal(monkeypatch):
    monkeypatch.setattr(track_module, "_MOVES_A_PIECE", 10)
    made = Track(Record(game="indian", number=1, moves=["c5>f", *["draw"] * 23, "redeal"]))
    with pytest.raises(Refusal) as error:
        in_pieces(made)
    assert str(error.value).startswith("move 25 cannot be played")
