"""No message holds a card or a seed that its reader may not know.

The check is independent of how views hide things: each card of the deck is followed by its position, and
whatever a message shows of a card's face must be accounted for by the positions that the reader may know.
"""

import random
from collections import Counter

import pytest

from tests.unit.server.domain.race.race_driver import RaceDriver
from thieves_protocol import codec
from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.messages.race import Board
from thieves_protocol.shuffle import secret_deck
from thieves_server.domain.deal import Deal
from thieves_server.domain.race import views
from thieves_server.domain.race.secrecy import Holdback
from thieves_server.rules.games import GAMES

SEATS = range(3)


def unseen_places(race, seat):
    """Positions in the deck that this seat's player has not been shown."""
    board, width = race.seats[seat].patience.board, race.game.columns
    places = {row * width + column for column, down in enumerate(board.hidden) for row in range(down)}
    return places | set(range(104 - len(board.stock), 104) if board.pass_number == 1 else ())


def messages(race, reader, holdback):
    """Everything that a seat, or with None a spectator, can be sent."""
    found = [
        views.race_view(race, reader),
        views.racers(race, ()),
        views.chart(race),
        views.listing(race, (), 0),
    ]
    found.append(views.result(race, None if reader is None else 0))
    if reader is not None and not race.seats[reader].ended:
        return [*found, views.own_board(race, reader)]
    return [*found, *views.watched_boards(race, holdback, set(SEATS) - {reader})]


def random_race(chance, game, mode):
    driver = RaceDriver(
        "ABC", Deal(seed=chance.randbytes(32)), game=game, watch=mode, waste=chance.choice(["all", "top"])
    )
    eagerness = [chance.random() + 0.1 for _ in SEATS]
    while racing := [seat for seat in SEATS if not driver.race.seats[seat].ended]:
        yield driver.race
        (seat,) = chance.choices(racing, [eagerness[seat] for seat in racing])
        offers = driver.offers(seat) + ["undo"] * bool(driver.race.seats[seat].patience.turns)
        if chance.random() < 0.01:
            driver.end(seat, chance.choice(["done", "forfeit"]))
        else:
            driver.play(seat, "draw" if "draw" in offers and chance.random() < 0.4 else chance.choice(offers))


def faces(board):
    """Every card that a board shows, those at home included."""
    home = [
        13 * (pile // 2) + rank for pile, height in enumerate(board.foundations) for rank in range(height)
    ]
    shown = Counter([*b"".join(board.columns), *board.waste, *home])
    if board.card is not None:
        shown[board.card] = max(shown[board.card], 1)
    del shown[FACE_DOWN]
    return shown


def may_know(race, reader):
    """A racer may know what they have turned; anyone else, only what everyone still racing has."""
    racing = [seat for seat in SEATS if not race.seats[seat].ended]
    if reader not in racing and race.options.watch == "after":
        return Counter()
    secret = set().union(*(unseen_places(race, seat) for seat in ([reader] if reader in racing else racing)))
    return Counter(card for place, card in enumerate(secret_deck(race.deal.seed)) if place not in secret)


def leaks(game, mode, seed):
    """The cards shown to a reader who may not know them, and how many boards were checked."""
    holdback, leaked, checked = Holdback(), Counter(), 0
    for race in random_race(random.Random(seed), game, mode):
        for reader in (None, *SEATS):
            sent, allowed = messages(race, reader, holdback), may_know(race, reader)
            assert race.deal.seed not in codec.encode(sent)
            assert race.deal.seed.hex().encode() not in codec.encode(sent)
            for board in (message for message in sent if isinstance(message, Board)):
                assert board.seat == reader or not board.offers
                leaked += faces(board) - allowed
                checked += 1
    return leaked, checked


@pytest.mark.parametrize("mode", ["fair", "after"])
@pytest.mark.parametrize("game", GAMES)
def test_no_reader_is_sent_what_they_may_not_know(game, mode):
    leaked, checked = leaks(game, mode, f"{game} {mode}")
    assert not leaked
    assert checked


def test_the_same_check_finds_what_live_mode_gives_away():
    assert leaks("rank-and-file", "live", 1)[0]


def test_a_fair_board_is_held_no_further_back_than_it_must_be():
    driver = RaceDriver(watch="fair")
    driver.play(0, *["draw"] * 5)
    driver.play(1, *["draw"] * 2)
    boards = views.watched_boards(driver.race, Holdback(), range(2))
    assert [(board.moves, bool(board.held)) for board in boards] == [(2, True), (2, False)]
