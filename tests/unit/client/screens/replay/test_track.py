from thieves_client.screens.replay.track import Track
from thieves_protocol.records import Record
from thieves_server.domain.race.replays import trace


def track(moves):
    """Indian's first deal, in which columns 5 and 8 end in aces."""
    made = Track(Record(game="indian", number=1, moves=moves.split()))
    made.take(trace(made.record))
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
