import random
from collections import Counter

import pytest

from thieves_server.domain.lobby import Lobby, QueueEntry, updated


def entry(name, rating=1500, since=0, game="forty-thieves", front=False):
    return QueueEntry(name, name, game, rating, since, front)


def pairs(here, now=0):
    lobby = updated(Lobby(), here, (), (), now, b"salt")
    return {"".join(sorted(each.player for each in booking.pair)) for booking in lobby.bookings.values()}


def test_the_nearest_ratings_of_one_game_meet():
    here = [entry("A"), entry("B", 1600), entry("C", 1520), entry("D", 1610), entry("E", game="lucas")]
    assert pairs(here) == {"AC", "BD"}


def test_the_reach_widens_with_waiting():
    here = [entry("A"), entry("B", 1900)]
    assert (pairs(here, 5_000), pairs(here, 10_000)) == (set(), {"AB"})


def test_someone_back_from_a_no_show_goes_first():
    assert pairs([entry("A", since=1), entry("B", since=2), entry("C", since=3, front=True)], 3) == {"AC"}


def test_the_ticket_of_a_dead_node_lapses():
    lobby = updated(Lobby(), [entry("A")], (), (), 0, b"")
    assert updated(lobby, [entry("B")], (), (), 4_000, b"").bookings
    assert not updated(lobby, [entry("B")], (), (), 6_000, b"").bookings


@pytest.mark.parametrize("seed", range(10))
def test_nobody_is_booked_twice_whichever_nodes_vouch_for_them(seed):
    chance, lobby = random.Random(seed), Lobby()
    everyone = [entry(str(number), chance.randint(1200, 1800)) for number in range(40)]
    for now in range(0, 20_000, 500):
        before = lobby.bookings
        gone = {each.player for each in chance.sample(everyone, 3)}
        lobby = updated(lobby, chance.sample(everyone, 10), gone, (), now, chance.randbytes(8))
        assert before.items() <= lobby.bookings.items()
        assert not lobby.entries.keys() & lobby.bookings.keys()
    assert set(Counter(booking.race for booking in lobby.bookings.values()).values()) == {2}
