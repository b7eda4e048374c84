"""Seeded evenings of every format, with dropouts, late entries, absences and voided deals."""

import contextlib
import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from tests.unit.server.domain.event.event_driver import EventDriver
from thieves_protocol.errors import Refusal
from thieves_server.domain.event import views
from thieves_server.domain.event.formats import format_of

FORMATS = ["all-play", "swiss", "round-robin", "knockout"]


def stir(driver, luck):
    """Something that happens on the night. It may be refused, as a late entry to a knockout is."""
    name, chance = luck.choice(driver.event.entrants).name, luck.random()
    with contextlib.suppress(Refusal):
        if chance < 0.2:
            driver.withdraw(name)
        elif chance < 0.35:
            driver.withdraw(name, False)
        elif chance < 0.45 and len(driver.event.rounds) < 4:
            driver.join(f"Late {len(driver.event.entrants)}")
        elif chance < 0.5:
            driver.do("no-show", name)
        elif chance < 0.55 and driver.event.deal:
            driver.do("void", race=driver.event.deal.dealt.race, text="a power cut")
            driver.carry_on()


def simulate(format, size, seed):
    luck = random.Random(f"{format} {size} {seed}")
    best_of = 1 if format == "all-play" or size > 16 else luck.choice([1, 3])
    rounds = luck.randint(1, 6) if format == "swiss" else 0
    driver = EventDriver(format, [f"P{number}" for number in range(size)], rounds, best_of=best_of)
    for _ in range(1000):
        if driver.event.finished:
            return driver
        stir(driver, luck)
        if driver.event.deal_in_play:
            driver.play(lambda _: luck.choice([*range(12), "forfeit", "absent"]))
            continue
        try:
            driver.start()
        except Refusal as refusal:
            check_refusal(driver, refusal)
            driver.do("finish")
    raise AssertionError("it never finished")


def meetings(event):
    duels = (table.players for round in event.rounds for table in round.tables if len(table.players) == 2)
    return Counter(map(frozenset, duels))


def can_be_paired(players, met):
    if len(players) % 2:
        return any(can_be_paired([it for it in players if it != bye], met) for bye in players)
    return not players or any(
        can_be_paired([it for it in players[1:] if it != other], met)
        for other in players[1:]
        if frozenset((players[0], other)) not in met
    )


def check_refusal(driver, refusal):
    players, met = format_of(driver.event).field(driver.event), meetings(driver.event)
    if refusal.code == "too-few":
        assert len(players) < 2
    else:
        assert driver.event.plan.format != "swiss"
        assert all(frozenset(pair) in met for pair in combinations(players, 2))


def check(driver):
    event, rows = driver.event, driver.standings.rows
    format, reports = event.plan.format, views.round_reports(event)
    assert driver.standings.final
    assert sorted(row.entrant for row in rows) == list(range(len(event.entrants)))
    for report in reports:
        seated = [player for table in report.tables for player in table]
        assert len(seated) == len(set(seated))
        for table in report.tables:
            assert sum(report.marks[it].points for it in table) <= max(len(table) * (len(table) - 1) / 2, 1)
        for player, mark in report.marks.items():
            assert mark.points == 0 or (player in seated and mark.outcome in ("win", "draw", "played", "bye"))
    for row in rows:
        marks = [report.marks[row.entrant] for report in reports]
        assert row.points == sum(mark.points for mark in marks)
        assert row.buchholz == sum(mark.buchholz for mark in marks)
    merits = [(it.points, it.buchholz, it.home * (format != "knockout")) for it in rows if it.place]
    assert all(one >= other for one, other in pairwise(merits))
    assert [it.place for it in rows if it.place] == [merits.index(merit) + 1 for merit in merits]
    if format == "swiss":
        met = set()
        for report in reports:
            duels = {frozenset(table) for table in report.tables if len(table) == 2}
            assert met.isdisjoint(duels) or not can_be_paired([it for at in report.tables for it in at], met)
            met |= duels
    elif format != "all-play":
        assert set(meetings(event).values()) <= {1}
    if format == "knockout":
        for before, after in pairwise(reports):
            assert all(before.marks[player].points for table in after.tables for player in table)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("every", [False, pytest.param(True, marks=pytest.mark.ci_only)])
def test_every_size_finishes_with_consistent_standings(format, every):
    sizes = range(2, 65) if every and format != "round-robin" else [*range(2, 20), 33, 64]
    for size in sizes:
        check(simulate(format, size, 0))


@pytest.mark.parametrize("format", FORMATS[1:])
def test_in_small_fields_no_pair_meets_twice_unless_it_must(format):
    for size in range(3, 17):
        for seed in range(1, 5):
            check(simulate(format, size, seed))


@pytest.mark.parametrize("size", range(2, 13))
def test_in_a_round_robin_everyone_meets_everyone_a_late_entrant_too(size):
    for late in (0, 1, 2):
        driver = EventDriver("round-robin", [f"P{number}" for number in range(size)])
        driver.start()
        for number in range(late):
            driver.join(f"Late {number}")
        driver.play(len)
        while not driver.event.finished:
            driver.round(len)
        assert len(meetings(driver.event)) == (size + late) * (size + late - 1) // 2
        assert late or len(driver.event.rounds) == size - 1 + size % 2
