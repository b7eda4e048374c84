import pytest
from msgspec import structs

from tests.unit.server.rules.boards import THIEVES, board_of, dealt
from tests.unit.server.solver.tables import bot_turns, polls, spades_left
from thieves_protocol.notation import HOME, REDEAL, parse_move
from thieves_server.rules.games import GAMES
from thieves_server.solver.detours import without_detours
from thieves_server.solver.most_home import most_home
from thieves_server.solver.piles import Piles
from thieves_server.solver.position import line_to, position_of, redealt, replay
from thieves_server.solver.weights import FIRST_PASS


def test_a_short_search_sends_more_home_than_the_easy_bot_over_all_the_games():
    lead = 0
    for game in GAMES.values():
        line = most_home(game, dealt(game, 1), polls(10))
        assert line[-1].target == HOME
        *_, (bots_last, _) = bot_turns(game, dealt(game, 1), "easy")
        lead += replay(game, dealt(game, 1), line)[1].home - bots_last.home
    assert lead > 0


def test_with_no_time_it_finds_nothing():
    assert most_home(THIEVES, dealt(THIEVES, 1), polls(0)) == []


def test_it_gives_up_unasked_when_nothing_can_move():
    assert most_home(THIEVES, board_of(), lambda: False) == []


@pytest.mark.parametrize(("hidden", "run"), [(0, 3), (1, 2), (2, 1)])
def test_a_face_down_card_is_no_part_of_a_run(hidden, run):
    game = GAMES["number-ten"]
    board = board_of("9S 8H 7S", hidden=[hidden], game=game)
    assert position_of(Piles(game, FIRST_PASS), board).columns[0].run == run


@pytest.mark.parametrize(("waste", "line"), [("", []), ("QS", [REDEAL])])
def test_an_empty_waste_is_not_redealt(waste, line):
    game = GAMES["forty-and-eight"]
    board = structs.replace(spades_left("KS", waste=waste, home=(13, 11), game=game), pass_number=1)
    piles = Piles(game, FIRST_PASS)
    assert line_to(redealt(piles, position_of(piles, board))) == line


@pytest.mark.parametrize(
    ("line", "shorter"),
    [
        ("c1>c3 c3>c4 c4>c2 c2>c3 c1>f c3>f", "c1>c3 c1>f c3>f"),
        ("c2>c5 c1>c3 c1>f c3>f c5>c6", "c1>c3 c1>f c3>f"),
        ("c1>c3 c1>c4 c4>f c3>f", "c1>c3 c1>f c3>f"),
        ("c1>c3 c3>c1", ""),
    ],
)
def test_detours_are_taken_out(line, shorter):
    board = spades_left("JS QS", "KS", home=(13, 10))
    moves = without_detours(THIEVES, board, [parse_move(move) for move in line.split()])
    assert len(moves) == len(shorter.split())
    assert replay(THIEVES, board, moves)[1].home == board.home + shorter.count(">f")
