import msgspec
import pytest
from msgspec.structs import replace

from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.errors import BadInput, Refusal
from thieves_protocol.messages.exploring import Explore
from thieves_protocol.records import Record
from thieves_server.domain.race.exploring import explore, position_of
from thieves_server.domain.race.replays import trace, walk
from thieves_server.domain.race.turning import turning_point
from thieves_server.rules.games import GAMES


def start(game="forty-thieves", number=1, moves=()):
    return trace(Record(game=game, number=number, moves=list(moves)), playable=True).positions[-1]


def cards(board):
    return board.columns, board.waste, board.stock, board.foundations, board.pass_number, board.offers


@pytest.mark.parametrize("game", GAMES)
def test_a_line_from_the_middle_of_a_game_comes_to_the_board_that_a_record_of_it_does(game):
    position, line = start(game, moves=["draw"] * 3), []
    for turn in range(20):
        offers = explore(Explore(position, " ".join(line))).board.offers
        line.append(offers[turn % len(offers)])
    explored = explore(Explore(position, " ".join([*line, "undo", "undo", "redo"])))
    traced = trace(Record(game=game, number=1, moves=["draw"] * 3 + line[:-1]), playable=True)
    assert cards(explored.board) == cards(traced.boards[-1]) and explored.moves == line[:-1]


def test_a_blind_line_stops_short_of_the_card_that_it_draws():
    position = start()
    explored = explore(Explore(position, "draw", blind=True))
    assert (explored.stopped, explored.moves) == (True, ["draw"])
    assert (explored.board.waste, explored.board.card, explored.board.offers) == (b"", None, [])
    with pytest.raises(Refusal, match="stays unseen"):
        explore(Explore(position, "draw w", blind=True))
    assert not explore(Explore(position, "draw undo", blind=True)).stopped


def test_a_blind_line_shows_nothing_of_the_card_that_it_turns():
    game, (board,), _ = walk(Record(game="indian", number=1))
    rest = bytes(card for card in 2 * [*range(52)] if card % 13)
    columns = (b"\x0d\x00", *(rest[at : at + 1] for at in range(9)))
    stock = rest[9:] + b"\x00\x0d\x1a\x1a\x27\x27"
    aces = replace(board, columns=columns, hidden=bytes([1, *[0] * 9]), stock=stock)
    explored = explore(Explore(position_of(game, aces), "c1", blind=True))
    assert (explored.stopped, explored.moves, explored.board.home) == (True, ["c1>f"], 1)
    assert explored.board.columns[0] == bytes([FACE_DOWN]) and not explored.board.offers


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (0, "lucas"),
        (2, []),
        (3, b"\x09" * 10),
        (4, b"\xff"),
        (6, b""),
        (6, b"\x0e" * 8),
        (7, 0),
        (7, ""),
        (8, -1),
        (8, 2**64 - 1),
    ],
)
def test_a_damaged_position_is_refused(field, value):
    fields = msgspec.msgpack.decode(start())
    fields[field] = value
    for position in (msgspec.msgpack.encode(fields), start()[: -field - 1]):
        with pytest.raises(BadInput, match="no position"):
            explore(Explore(position, "draw"))


@pytest.mark.parametrize(
    ("lena", "hana", "words", "draw"),
    [
        ([1, 1, 2, 5], [0, 2, 2, 3], "The race turned at draw 3: Lena led from there.", 3),
        ([0, 4], [1, 2, 3, 3], "The race turned at draw 1: Lena led from there.", 1),
        ([0, 1, 4], [1, 2], "The race turned at draw 2: Lena led from there, after Hana had stopped.", 2),
        ([1, 2], [0, 1], "Lena led from the start, and was never caught.", 0),
        ([0, 1, 3, 3], [1, 3, 3, 3], "Lena caught up at draw 2, and both ended with 3 cards home.", 2),
        ([0, 1], [0, 1, 1], "Neither led at any draw: both ended with 1 card home.", None),
    ],
)
def test_where_a_race_turned(lena, hana, words, draw):
    games = ("Lena", lena), ("Hana", hana)
    for turn in (turning_point(*games), turning_point(*games[::-1])):
        assert (turn.words, turn.draw) == (words, draw)
