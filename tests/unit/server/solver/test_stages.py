from itertools import accumulate

import pytest

from tests.unit.server.rules.boards import THIEVES, dealt, random_play
from tests.unit.server.solver.tables import after_legal, polls, spades_left
from thieves_protocol.messages.lobby import Slip, Stage
from thieves_protocol.notation import DRAW, parse_move
from thieves_server.rules.games import GAMES, find_game
from thieves_server.rules.moves import IllegalMove, shift
from thieves_server.solver.most_home import most_home
from thieves_server.solver.stages import StageReview


def moves_of(text):
    return [parse_move(move) for move in text.split()]


def boards_of(board, moves):
    return list(accumulate(moves, shift, initial=board))


def reviewed(game, boards, total=50, search=None):
    review = StageReview(game, boards, total)
    while look := review.next_look():
        review.record(
            look,
            search(look) if search else most_home(game, look.board, polls(4 * game.passes), look.variant),
        )
    assert review.done <= total
    return review


@pytest.mark.parametrize("take_back", [False, True])
@pytest.mark.parametrize("name", GAMES)
def test_every_figure_is_backed_by_a_line_and_never_rises(name, take_back):
    game = find_game(name, take_back)
    *_, patience = random_play(game, 3 + take_back, turns=70)
    boards = boards_of(dealt(game, 3 + take_back), moves_of(patience.line))
    review = reviewed(game, boards, total=10)
    stages, slips = review.stages(), review.slips()
    found = {stage.after: stage.found for stage in stages}
    assert list(found) == sorted(found)
    assert (stages[0].after, stages[-1].after) == (0, len(boards) - 1)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    for stage in stages:
        assert stage.home == boards[stage.after].home
        assert stage.found >= max(board.home for board in boards[stage.after :])
    falls = [slip.found - slip.fell_to for slip in slips]
    assert 1 <= len(falls) <= 3
    assert falls == sorted(falls, reverse=True)
    for slip in slips:
        line = list(map(parse_move, slip.line))
        assert after_legal(game, boards[slip.after], line).home == slip.found == found[slip.after]
        assert (
            slip.found > slip.fell_to == (found[slip.until] if slip.until > slip.after else boards[-1].home)
        )


def test_a_game_of_no_moves_has_one_stage_and_stopped_early():
    review = reviewed(THIEVES, [spades_left("KS QS", home=(13, 11))])
    assert review.stages() == [Stage(after=0, home=102, found=104)]
    assert review.slips() == [Slip(after=0, until=0, found=104, fell_to=102, line=["c1>f", "c1>f"])]
    assert review.last_win() == (0, ["c1>f", "c1>f"])


def test_a_game_that_was_won_needs_no_search_and_has_no_slip():
    review = reviewed(THIEVES, boards_of(spades_left("KS QS", home=(13, 11)), moves_of("c1>f c1>f")))
    assert review.stages() == [
        Stage(after=0, home=102, found=104),
        Stage(after=1, home=103, found=104),
        Stage(after=2, home=104, found=104),
    ]
    assert (review.done, review.slips(), review.last_win()) == (0, [], (2, []))


def test_cards_that_were_taken_back_between_two_stages_still_count():
    game = find_game("forty-thieves", take_back=True)
    moves = moves_of("c1>f fQS>c1") + moves_of("c1>c2 c2>c1") * 20
    boards = boards_of(spades_left("KS QS", home=(13, 11)), moves)
    review = reviewed(game, boards, search=lambda look: [])
    assert review.stages()[0] == Stage(after=0, home=102, found=103)
    assert review.slips() == [Slip(after=1, until=2, found=103, fell_to=102, line=[])]


@pytest.fixture(scope="module")
def drawing():
    """A game of nothing but draws, in which an ace waits on a column."""
    deals = (dealt(THIEVES, number) for number in range(1, 20))
    board, column = next(
        (board, index) for board in deals for index, cards in enumerate(board.columns) if cards[-1] % 13 == 0
    )
    return boards_of(board, [DRAW] * 64), moves_of(f"c{column + 1}>f")


@pytest.mark.parametrize("last_good", [0, 8, 37, 63])
def test_a_fall_is_narrowed_to_one_move(drawing, last_good):
    boards, ace_home = drawing
    review = reviewed(THIEVES, boards, 14, lambda look: ace_home if look.after <= last_good else [])
    assert review.slips() == [
        Slip(after=last_good, until=last_good + 1, found=1, fell_to=0, line=[str(*ace_home)])
    ]
    assert review.last_win() == (None, [])


def test_a_move_is_not_blamed_for_one_unlucky_search(drawing):
    boards, ace_home = drawing
    review = reviewed(
        THIEVES, boards, search=lambda look: ace_home if look.after <= 37 + look.variant % 2 else []
    )
    assert review.slips() == [Slip(after=38, until=39, found=1, fell_to=0, line=[str(*ace_home)])]


def test_a_line_starts_where_it_parts_from_the_players_moves(drawing):
    boards, ace_home = drawing
    review = reviewed(THIEVES, boards, 9, lambda look: [] if look.after else [DRAW] * 5 + ace_home)
    assert review.slips() == [Slip(after=5, until=8, found=1, fell_to=0, line=[str(*ace_home)])]


def test_a_line_that_breaks_the_rules_is_never_kept(drawing):
    with pytest.raises(IllegalMove):
        reviewed(THIEVES, drawing[0], search=lambda look: moves_of("c1>f") * 5)
