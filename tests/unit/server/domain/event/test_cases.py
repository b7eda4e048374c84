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
    luck, evening, byes = random.Random(seed), EventDriver("swiss", "ABCDEFGHI", rounds=5), []
    for _ in range(5):
        due = [row.name for row in evening.standings.rows if row.name not in byes][-1]
        evening.round(lambda _: luck.randrange(30))
        byes += [table[0] for table in evening.tables() if len(table) == 1]
        assert byes[-1] == due
    assert len(set(byes)) == 5
    assert evening.standings.final


def test_the_organiser_is_told_when_every_pairing_would_be_a_repeat():
    evening = EventDriver("swiss", "ABCD", rounds=5)
    for _ in range(3):
        evening.round(alphabetical)
    with pytest.raises(Refusal, match="no pairing exists for round 4"):
        evening.start()
    evening.do("finish")
    assert evening.standings.final
    assert evening.points == {"A": 3, "B": 2, "C": 1, "D": 0}


@pytest.mark.parametrize("format", ["all-play", "swiss", "round-robin"])
def test_withdrawing_and_rejoining_gains_no_points(format):
    evening = EventDriver(format, "ABCDEF", rounds=5)
    for _ in range(3):
        evening.withdraw("A")
        evening.join("A")
        evening.round(alphabetical)
        evening.withdraw("A", False)
    assert evening.points["A"] == 0


def test_withdrawing_in_mid_deal_forfeits_it_even_after_coming_back():
    evening = EventDriver("swiss", "AB", rounds=2)
    evening.start()
    evening.withdraw("A")
    evening.withdraw("A", False)
    evening.play(alphabetical)
    assert (evening.outcomes("A"), evening.outcomes("B")) == (["forfeit"], ["win"])


def test_someone_whom_the_organiser_withdrew_cannot_put_themselves_back():
    evening = EventDriver("swiss", "ABC")
    evening.do("withdraw", "A")
    with pytest.raises(Refusal, match="only the organiser"):
        evening.withdraw("A", False)
    evening.do("check-in", "a")
    assert evening.event.is_in(0)


def test_late_absent_bye_and_forfeit_show_in_the_right_rounds():
    evening = EventDriver("swiss", "ABCD", rounds=4)
    evening.start()
    evening.join("E")
    evening.play({"A": 9, "B": 8, "C": 2, "D": 1})
    evening.round(alphabetical)
    evening.round(lambda name: "absent" if name == "E" else alphabetical(name))
    evening.round(lambda name: "forfeit" if name == "E" else alphabetical(name))
    assert evening.outcomes("E") == ["late", "bye", "absent", "forfeit"]
    assert evening.points["E"] == 1


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(("names", "words"), [("", "nobody is checked in"), ("A", "only A is checked in")])
def test_no_round_starts_with_fewer_than_two(format, names, words):
    evening = EventDriver(format, names)
    with pytest.raises(Refusal, match=words):
        evening.start()
    assert evening.event.phase == "check-in"


def test_starting_a_round_again_starts_nothing():
    evening = EventDriver("all-play", "AB")
    evening.start(1)
    evening.start(1)
    evening.play(alphabetical)
    evening.start(1)
    assert (len(evening.event.rounds), evening.event.phase) == (1, "break")


def test_standings_are_not_final_while_a_table_still_plays():
    evening = EventDriver("swiss", "ABCD", rounds=1, best_of=3)
    evening.start()
    evening.play({"A": 5, "B": 5})
    evening.play({"A": 5, "D": 6})
    assert [table for table, _ in evening.event.deal.dealt.seats] == [1, 1]
    assert (evening.standings.final, evening.standings.rounds) == (False, 0)
    with pytest.raises(Refusal, match="still being played"):
        evening.do("finish")
    evening.play({"D": 1})
    assert evening.standings.final
    assert evening.points == {"A": 1, "D": 1, "B": 0, "C": 0}


@pytest.mark.parametrize("format", FORMATS)
def test_i_win_and_stay_entered_if_my_opponent_forfeits_before_my_first_move(format):
    evening = EventDriver(format, "AB")
    evening.round({"A": "forfeit", "B": 0})
    assert evening.points == {"B": 1, "A": 0}
    assert evening.standings.rows[0].attendance == "in"


@pytest.mark.parametrize("format", FORMATS)
def test_if_both_are_absent_neither_scores_and_the_round_closes(format):
    evening = EventDriver(format, "AB", best_of=1 if format == "all-play" else 3)
    evening.start()
    evening.play(lambda _: "absent")
    assert evening.standings.rounds == 1
    assert evening.points == {"A": 0, "B": 0}


def test_tie_breaks_match_a_table_worked_out_on_paper():
    evening = EventDriver("swiss", "ABCDE", rounds=3)
    rounds = [
        ([(0, 1), (2, 3), (4,)], {"A": 9, "B": 4, "C": 7, "D": 5}),
        ([(0, 2), (4, 1), (3,)], {"A": 8, "C": 6, "E": 3, "B": 5}),
        ([(0, 4), (2, 1)], {"A": 7, "E": 2, "C": 0, "B": 0}),
    ]
    for tables, cards in rounds:
        if len(tables) == 2:
            evening.withdraw("D")
        evening.store(f.Paired(BY, tuple(map(f.Table, tables))))
        evening.carry_on()
        evening.play(cards)
    assert [(it.place, it.name, it.points, it.buchholz, it.home) for it in evening.standings.rows] == [
        (1, "A", 3, 1.5 + 1.5 + 1, 24),
        (2, "C", 1.5, (1 + 0.5) + 3 + 1.5, 13),
        (3, "B", 1.5, 3 + 1 + 1.5, 9),
        (4, "E", 1, 1 + 1.5 + 3, 5),
        (5, "D", 1, 1.5 + 1, 5),
    ]
    first = views.round_reports(evening.event)[0].marks
    assert (first[2].buchholz, first[2].why) == (1.5, "their 1 + 1 missed × 0.5")
    assert (first[4].buchholz, first[4].why) == (1, "own points")


def test_exact_ties_share_a_place():
    evening = EventDriver("swiss", "ABCD", rounds=1)
    evening.round({"A": 6, "B": 6, "C": 2, "D": 1})
    assert evening.places == {"A": 1, "B": 1, "C": 3, "D": 4}


def test_all_play_scores_one_for_each_beaten_and_a_half_for_each_tie():
    evening = EventDriver("all-play", "ABCDEFG")
    evening.round({"A": 9, "B": 4, "C": 0, "D": 0, "E": "forfeit", "F": "absent", "G": "absent"})
    assert evening.points == {"A": 6, "B": 5, "C": 3.5, "D": 3.5, "E": 0, "F": 0, "G": 0}


def test_a_knockout_gives_byes_to_the_top_seeds_and_level_matches_to_the_higher():
    evening = EventDriver("knockout", "ABCDE")
    evening.round({})
    assert evening.tables() == [("A",), ("D", "E"), ("B",), ("C",)]
    with pytest.raises(Refusal, match="bracket is drawn"):
        evening.join("F")
    evening.round({"D": 3})
    evening.round({})
    assert evening.tables() == [("D", "B")]
    assert evening.places == {"B": 1, "D": 2, "A": 3, "C": 3, "E": 5}


def test_a_round_robin_gives_a_walkover_against_someone_who_has_gone_home():
    evening = EventDriver("round-robin", "ABCD")
    evening.round(alphabetical)
    evening.withdraw("D")
    evening.round(alphabetical)
    evening.round(alphabetical)
    assert evening.points == {"A": 3, "B": 2, "C": 1, "D": 0}
    assert evening.standings.final


def test_a_voided_deal_is_dealt_afresh_to_the_same_tables_even_after_the_end():
    evening = EventDriver("swiss", "AB", rounds=1, deal="7")
    evening.round({"A": 5})
    race = evening.event.deal.dealt.race
    evening.do("void", race=race, text="fire alarm")
    assert not evening.standings.final
    evening.carry_on()
    assert evening.do("void", race=race, text="twice") is None
    assert (evening.event.deal.dealt.number, evening.event.deal.dealt.race != race) == ("8", True)
    evening.play({"B": 5})
    assert evening.points == {"B": 1, "A": 0}


def test_a_correction_is_logged_with_its_reason_and_the_scores_before_it():
    evening = EventDriver("swiss", "ABCD")
    evening.round(alphabetical)
    with pytest.raises(BadInput, match="reason cannot be empty"):
        evening.do("correct", "C", result="win")
    with pytest.raises(BadInput, match="not a result"):
        evening.do("correct", "C", result="7", text="typo")
    evening.do("correct", "C", result="Win", text="A had help")
    assert evening.points == {"B": 1, "C": 1, "A": 0, "D": 0}
    line = audit_log.log_lines(evening.event, 1, 20, scores=True)[-1]
    assert line.text == "corrected round 1, C from 0 to 1, A from 1 to 0: A had help"
    assert line.points == {"A": 1, "B": 1, "C": 0, "D": 0}


def test_a_pause_stops_the_break_too():
    evening = EventDriver("all-play", "AB", break_time=600_000)
    evening.round(alphabetical)
    due = schedule.next_at(evening.event)
    evening.do("pause")
    assert schedule.next_at(evening.event) is None
    evening.now += 5000
    evening.do("resume")
    assert schedule.next_at(evening.event) == due + 5000


def test_the_time_to_play_counts_deals_countdowns_and_breaks():
    evening = EventDriver("all-play", "AB", rounds=3, break_time=100_000, limit=600_000, countdown=3000)
    assert schedule.time_to_play(evening.event) == 3 * 603_000 + 2 * 100_000
    evening.start()
    assert schedule.time_to_play(evening.event) == 2 * 703_000


def test_a_listed_name_plays_only_once_claimed_and_its_invite_works_once():
    evening = EventDriver("all-play", "AB")
    evening.store(entering.add(evening.event, [f.Entry("C", code=b"c"), f.Entry("D", code=b"d")], False, BY))
    evening.join("Carol", code=b"c")
    with pytest.raises(Refusal, match="another terminal"):
        evening.join("Mallory", code=b"c")
    evening.start()
    assert evening.tables() == [("A", "B", "C")]
    assert evening.places["D"] == 0


def test_an_event_takes_512_entrants_and_a_roster_is_never_half_entered():
    evening = EventDriver("all-play", "AB")
    entries = [f.Entry(f"P{number}") for number in range(511)]
    with pytest.raises(Refusal, match="room for only 510 more"):
        entering.add(evening.event, entries, True, BY)
    evening.store(entering.add(evening.event, entries[:510], True, BY))
    with pytest.raises(Refusal, match="is full"):
        evening.join("Z")
    evening.round(lambda name: len(name))
    assert sum(evening.points.values()) == 512 * 511 / 2
