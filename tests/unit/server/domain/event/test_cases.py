"""Situations that have broken other tournament programs, and each format's own rules."""

import random

import pytest

from tests.unit.server.domain.event.event_driver import BY, EventDriver
from thieves_protocol.errors import BadInput, Refusal
from thieves_server.domain.event import audit_log, entering, schedule, views
from thieves_server.domain.event import facts as f

FORMATS = ["all-play", "swiss", "round-robin", "knockout"]


def alphabetical(name):
    """The earlier in the alphabet, the more cards."""
    return 100 - ord(name[0])


@pytest.mark.parametrize("seed", range(10))
def test_swiss_byes_go_to_the_lowest_ranked_who_has_had_none(seed):
    luck, driver, byes = random.Random(seed), EventDriver("swiss", "ABCDEFGHI", rounds=5), []
    for _ in range(5):
        due = [row.name for row in driver.standings.rows if row.name not in byes][-1]
        driver.round(lambda _: luck.randrange(30))
        byes += [table[0] for table in driver.tables() if len(table) == 1]
        assert byes[-1] == due
    assert len(set(byes)) == 5
    assert driver.standings.final


def test_a_swiss_with_more_rounds_than_opponents_repeats_pairs_evenly():
    driver = EventDriver("swiss", "ABCD", rounds=6)
    for _ in range(3):
        driver.round(alphabetical)
    assert driver.points == {"A": 3, "B": 2, "C": 1, "D": 0}
    for _ in range(3):
        driver.round(alphabetical)
    assert driver.standings.final
    assert driver.points == {"A": 6, "B": 4, "C": 2, "D": 0}


@pytest.mark.parametrize("format", ["all-play", "swiss", "round-robin"])
def test_withdrawing_and_rejoining_gains_no_points(format):
    driver = EventDriver(format, "ABCDEF", rounds=5)
    for _ in range(3):
        driver.withdraw("A")
        driver.join("A")
        driver.round(alphabetical)
        driver.withdraw("A", False)
    assert driver.points["A"] == 0


def test_withdrawing_in_mid_deal_forfeits_it_even_after_coming_back():
    driver = EventDriver("swiss", "AB", rounds=2)
    driver.start()
    driver.withdraw("A")
    driver.withdraw("A", False)
    driver.play(alphabetical)
    assert (driver.outcomes("A"), driver.outcomes("B")) == (["forfeit"], ["win"])


def test_someone_whom_the_organiser_withdrew_cannot_put_themselves_back():
    driver = EventDriver("swiss", "ABC")
    driver.do("withdraw", "A")
    with pytest.raises(Refusal, match="only the organiser"):
        driver.withdraw("A", False)
    driver.do("check-in", "a")
    assert driver.event.is_in(0)


def test_late_absent_bye_and_forfeit_show_in_the_right_rounds():
    driver = EventDriver("swiss", "ABCD", rounds=4)
    driver.start()
    driver.join("E")
    driver.play({"A": 9, "B": 8, "C": 2, "D": 1})
    driver.round(alphabetical)
    driver.round(lambda name: "absent" if name == "E" else alphabetical(name))
    driver.round(lambda name: "forfeit" if name == "E" else alphabetical(name))
    assert driver.outcomes("E") == ["late", "bye", "absent", "forfeit"]
    assert driver.points["E"] == 1


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("names", "words"), [("", "nobody is checked in"), ("A", "only A is checked in")])
def test_no_round_starts_with_fewer_than_two(format, names, words):
    driver = EventDriver(format, names)
    with pytest.raises(Refusal, match=words):
        driver.start()
    assert driver.event.phase == "check-in"


def test_starting_a_round_again_starts_nothing():
    driver = EventDriver("all-play", "AB")
    driver.start(1)
    driver.start(1)
    driver.play(alphabetical)
    driver.start(1)
    assert (len(driver.event.rounds), driver.event.phase) == (1, "break")


def test_standings_are_not_final_while_a_table_still_plays():
    driver = EventDriver("swiss", "ABCD", rounds=1, best_of=3)
    driver.start()
    driver.play({"A": 5, "B": 5})
    driver.play({"A": 5, "D": 6})
    assert [table for table, _ in driver.event.deal.dealt.seats] == [1, 1]
    assert (driver.standings.final, driver.standings.rounds) == (False, 0)
    with pytest.raises(Refusal, match="still being played"):
        driver.do("finish")
    driver.play({"D": 1})
    assert driver.standings.final
    assert driver.points == {"A": 1, "D": 1, "B": 0, "C": 0}


@pytest.mark.parametrize("format", FORMATS)
def test_i_win_and_stay_entered_if_my_opponent_forfeits_before_my_first_move(format):
    driver = EventDriver(format, "AB")
    driver.round({"A": "forfeit", "B": 0})
    assert driver.points == {"B": 1, "A": 0}
    assert driver.standings.rows[0].attendance == "in"


@pytest.mark.parametrize("format", FORMATS)
def test_if_both_are_absent_neither_scores_and_the_round_closes(format):
    driver = EventDriver(format, "AB", best_of=1 if format == "all-play" else 3)
    driver.start()
    driver.play(lambda _: "absent")
    assert driver.standings.rounds == 1
    assert driver.points == {"A": 0, "B": 0}


def test_tie_breaks_match_a_table_worked_out_on_paper():
    driver = EventDriver("swiss", "ABCDE", rounds=3)
    rounds = [
        ([(0, 1), (2, 3), (4,)], {"A": 9, "B": 4, "C": 7, "D": 5}),
        ([(0, 2), (4, 1), (3,)], {"A": 8, "C": 6, "E": 3, "B": 5}),
        ([(0, 4), (2, 1)], {"A": 7, "E": 2, "C": 0, "B": 0}),
    ]
    for tables, cards in rounds:
        if len(tables) == 2:
            driver.withdraw("D")
        driver.store(f.Paired(BY, tuple(map(f.Table, tables))))
        driver.carry_on()
        driver.play(cards)
    assert [(it.place, it.name, it.points, it.buchholz, it.home) for it in driver.standings.rows] == [
        (1, "A", 3, 1.5 + 1.5 + 1, 24),
        (2, "C", 1.5, (1 + 0.5) + 3 + 1.5, 13),
        (3, "B", 1.5, 3 + 1 + 1.5, 9),
        (4, "E", 1, 1 + 1.5 + 3, 5),
        (5, "D", 1, 1.5 + 1, 5),
    ]
    first = views.round_reports(driver.event)[0].marks
    assert (first[2].buchholz, first[2].why) == (1.5, "their 1 + 1 missed × 0.5")
    assert (first[4].buchholz, first[4].why) == (1, "own points")


def test_exact_ties_share_a_place():
    driver = EventDriver("swiss", "ABCD", rounds=1)
    driver.round({"A": 6, "B": 6, "C": 2, "D": 1})
    assert driver.places == {"A": 1, "B": 1, "C": 3, "D": 4}


def test_all_play_scores_one_for_each_beaten_and_a_half_for_each_tie():
    driver = EventDriver("all-play", "ABCDEFG")
    driver.round({"A": 9, "B": 4, "C": 0, "D": 0, "E": "forfeit", "F": "absent", "G": "absent"})
    assert driver.points == {"A": 6, "B": 5, "C": 3.5, "D": 3.5, "E": 0, "F": 0, "G": 0}


def test_a_knockout_gives_byes_to_the_top_seeds_and_level_matches_to_the_higher():
    driver = EventDriver("knockout", "ABCDE")
    driver.round({})
    assert driver.tables() == [("A",), ("D", "E"), ("B",), ("C",)]
    with pytest.raises(Refusal, match="bracket is drawn"):
        driver.join("F")
    driver.round({"D": 3})
    driver.round({})
    assert driver.tables() == [("D", "B")]
    assert driver.places == {"B": 1, "D": 2, "A": 3, "C": 3, "E": 5}


def test_a_round_robin_gives_a_walkover_against_someone_who_has_gone_home():
    driver = EventDriver("round-robin", "ABCD")
    driver.round(alphabetical)
    driver.withdraw("D")
    driver.round(alphabetical)
    driver.round(alphabetical)
    assert driver.points == {"A": 3, "B": 2, "C": 1, "D": 0}
    assert driver.standings.final


def test_a_voided_deal_is_dealt_afresh_to_the_same_tables_even_after_the_end():
    driver = EventDriver("swiss", "AB", rounds=1, deal="7")
    driver.round({"A": 5})
    race = driver.event.deal.dealt.race
    driver.do("void", race=race, text="fire alarm")
    assert not driver.standings.final
    driver.carry_on()
    assert driver.do("void", race=race, text="twice") is None
    assert (driver.event.deal.dealt.number, driver.event.deal.dealt.race != race) == ("8", True)
    driver.play({"B": 5})
    assert driver.points == {"B": 1, "A": 0}


def test_a_correction_is_logged_with_its_reason_and_the_scores_before_it():
    driver = EventDriver("swiss", "ABCD")
    driver.round(alphabetical)
    with pytest.raises(BadInput, match="reason cannot be empty"):
        driver.do("correct", "C", result="win")
    with pytest.raises(BadInput, match="not a result"):
        driver.do("correct", "C", result="7", text="typo")
    driver.do("correct", "C", result="Win", text="A had help")
    assert driver.points == {"B": 1, "C": 1, "A": 0, "D": 0}
    line = audit_log.log_lines(driver.event, 1, 20, scores=True)[-1]
    assert line.text == "corrected round 1, C from 0 to 1, A from 1 to 0: A had help"
    assert line.points == {"A": 1, "B": 1, "C": 0, "D": 0}


def test_a_pause_stops_the_break_too():
    driver = EventDriver("all-play", "AB", break_time=600_000)
    driver.round(alphabetical)
    due = schedule.next_at(driver.event)
    driver.do("pause")
    assert schedule.next_at(driver.event) is None
    driver.now += 5000
    driver.do("resume")
    assert schedule.next_at(driver.event) == due + 5000


def test_the_time_to_play_counts_deals_countdowns_and_breaks():
    driver = EventDriver("all-play", "AB", rounds=3, break_time=100_000, limit=600_000, countdown=3000)
    assert schedule.time_to_play(driver.event) == 3 * 603_000 + 2 * 100_000
    driver.start()
    assert schedule.time_to_play(driver.event) == 2 * 703_000


def test_a_listed_name_plays_only_once_claimed_and_its_invite_works_once():
    driver = EventDriver("all-play", "AB")
    driver.store(entering.add(driver.event, [f.Entry("C", code=b"c"), f.Entry("D", code=b"d")], False, BY))
    driver.join("Carol", code=b"c")
    with pytest.raises(Refusal, match="another device"):
        driver.join("Mallory", code=b"c")
    driver.start()
    assert driver.tables() == [("A", "B", "C")]
    assert driver.places["D"] == 0


def test_an_event_takes_512_entrants_and_a_roster_is_never_half_entered():
    driver = EventDriver("all-play", "AB")
    entries = [f.Entry(f"P{number}") for number in range(511)]
    with pytest.raises(Refusal, match="room for only 510 more"):
        entering.add(driver.event, entries, True, BY)
    driver.store(entering.add(driver.event, entries[:510], True, BY))
    with pytest.raises(Refusal, match="is full"):
        driver.join("Z")
    driver.round(lambda name: len(name))
    assert sum(driver.points.values()) == 512 * 511 / 2
