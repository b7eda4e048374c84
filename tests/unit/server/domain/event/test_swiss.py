"""Swiss pairing: no dead end, the fewest repeats, and people who are kept apart."""

import random
from collections import Counter
from itertools import combinations

import pytest

from tests.unit.server.domain.event.event_driver import BY, EventDriver
from thieves_server.domain.event import facts as f
from thieves_server.domain.event.formats.swiss_pairing import Contender, search
from thieves_server.domain.event.organising import MOST_ROUNDS


def evening(size, rounds, seed, apart=frozenset(), leaving=0.0):
    """Yields each round's players, its tables, and how often each table had been seated before it."""
    luck, halves, seen = random.Random(f"{size} {rounds} {seed}"), dict.fromkeys(range(size), 0), Counter()
    for round in range(rounds):
        players = sorted(
            (it for it in halves if it < 2 or luck.random() >= leaving), key=lambda it: -halves[it]
        )
        field = [
            Contender(
                me, halves[me], seen[frozenset([me])], {it: seen[frozenset([me, it])] for it in players}
            )
            for me in players
        ]
        tables = [frozenset(it.players) for it in search(field, apart, rounds - round - 1, opening=not round)]
        assert sorted(player for table in tables for player in table) == sorted(players)
        assert len(tables) == (len(players) + 1) // 2
        yield players, tables, seen
        seen.update(tables)
        for table in map(sorted, tables):
            won = luck.choice([0, 0, 1, 2, 2])
            halves[table[0]] += won
            halves[table[-1]] += 2 - won


def check_no_avoidable_repeat(size, rounds, seed):
    """A round-robin shows how many rounds can be had with no repeat and no second bye."""
    tables = [table for _, tables, _ in evening(size, rounds, seed) for table in tables]
    possible = size * (size - 1) // 2 + size * (size % 2)
    assert len(set(tables)) == min(len(tables), possible), (size, rounds, seed)


def pairings(players):
    if len(players) % 2:
        for bye in players:
            yield from pairings([it for it in players if it != bye])
    elif players:
        for other in players[1:]:
            rest = pairings([it for it in players[1:] if it != other])
            yield from ([frozenset((players[0], other)), *pairs] for pairs in rest)
    else:
        yield []


@pytest.mark.parametrize("size", range(4, 17))
def test_no_repeat_is_made_that_could_be_avoided(size):
    for rounds in range(1, size + 3) if size <= 10 else [size - 1]:
        check_no_avoidable_repeat(size, rounds, 0)


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "size",
    [pytest.param(n, marks=pytest.mark.ci_only if n <= 10 else pytest.mark.soak) for n in range(4, 17)],
)
def test_no_repeat_is_made_that_could_be_avoided_in_any_number_of_rounds(size):
    for rounds in range(1, MOST_ROUNDS + 1):
        for seed in range(5 if rounds <= size else 1):
            check_no_avoidable_repeat(size, rounds, seed)


def test_six_players_have_four_rounds_without_a_repeat():
    for seed in range(24):
        luck, driver = random.Random(seed), EventDriver("swiss", "ABCDEF", rounds=4)
        for _ in range(4):
            driver.round(lambda _, luck=luck: luck.randrange(30))
        assert len({frozenset(table) for round in range(4) for table in driver.tables(round)}) == 12


@pytest.mark.parametrize("size", range(3, 9))
def test_as_people_come_and_go_the_fewest_are_seated_together_who_should_not_be(size):
    for seed in range(6):
        apart = frozenset(
            map(frozenset, random.Random(seed).sample([*combinations(range(size), 2)], seed // 2))
        )
        for players, tables, seen in evening(size, size + 2, seed, apart, leaving=0.2):

            def faults(tables, apart=apart, seen=seen):
                return len(apart.intersection(tables)), sum(len(it) == 2 and seen[it] > 0 for it in tables)

            assert faults(tables) == min(map(faults, pairings(players)))


@pytest.mark.parametrize("size", [8, 41])
def test_keeping_two_apart_changes_only_two_tables_of_the_first_round(size):
    half = size // 2
    usual = {frozenset((rank, rank + half)) for rank in range(half)} | {frozenset([size - 1])}
    _, tables, _ = next(evening(size, 3, 0, frozenset([frozenset((0, half))])))
    assert set(tables) - usual == {frozenset((0, half + 1)), frozenset((1, half))}


def test_an_event_heeds_those_kept_apart_from_its_first_round():
    driver = EventDriver("swiss", "ABCD", rounds=2)
    driver.store(f.KeptApart(BY, (0, 2), True))
    for _ in range(2):
        driver.round(len)
        assert {"A", "C"} not in map(set, driver.tables())


def test_the_later_rounds_are_planned_around_those_kept_apart():
    apart = frozenset([frozenset((0, 1))])
    for seed in range(10):
        tables = [table for _, tables, _ in evening(6, 4, seed, apart) for table in tables]
        assert len(set(tables) - apart) == 12


def test_a_large_field_is_paired_though_someone_has_met_everyone():
    field = [Contender(me, 0, 0, {0: 1} if me else dict.fromkeys(range(24), 1)) for me in range(24)]
    tables = search(field, frozenset([frozenset((0, 1))]), 0, opening=False)
    assert tables[0].players in ((0, 2), (0, 3))
    assert [table.players for table in tables[2:]] == [(rank, rank + 1) for rank in range(4, 24, 2)]
