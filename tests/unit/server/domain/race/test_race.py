"""The race rules, on a clock that the test moves."""

from random import Random

import pytest
from msgspec.structs import replace

from tests.support.races import a_win
from tests.unit.server.domain.race.race_driver import RaceDriver
from thieves_protocol.errors import Refusal
from thieves_protocol.times import MINUTE
from thieves_server.domain.deal import Deal
from thieves_server.domain.race import commands, ranking, views
from thieves_server.domain.race import facts as f
from thieves_server.rules.games import GAMES

RATED = {"rated": True, "idle_limit": 5 * MINUTE}


def test_no_card_is_shown_before_zero():
    driver = RaceDriver(begin=False)
    for name in "AB":
        driver.do(commands.ready(driver.race, name, True))
    driver.wait(2999)
    assert (driver.race.phase, views.own_board(driver.race, 0)) == ("countdown", None)
    driver.wait(1)
    assert views.own_board(driver.race, 0).stock == 64


def test_leaving_as_the_last_seat_gets_ready_keeps_the_seat():
    driver = RaceDriver(begin=False, best_of=3)
    driver.do(commands.ready(driver.race, "A", True))
    leaving = commands.leave(driver.race, "A")
    driver.do(commands.ready(driver.race, "B", True))
    driver.do(leaving)
    driver.wait(3000)
    assert driver.statuses == ["racing", "racing"]


@pytest.mark.parametrize("game", GAMES)
def test_every_move_that_changes_a_score_is_known_to(game):
    driver, random, spared = RaceDriver(game=game, take_back=True), Random(game), 0
    for _ in range(400):
        intent = random.choice([*driver.offers(0), "undo", "redo", "elsewhere", "auto"])
        before, step = views.racers(driver.race, ()), driver.race.seats[0].step
        try:
            driver.do(move := commands.play(driver.race, 0, intent, step, random.random() < 0.5, driver.now))
        except Refusal:
            continue
        if not ranking.may_change_score(driver.race, move):
            assert views.racers(driver.race, ()) == before, move
            spared += 1
    assert spared


def test_equal_scores_rank_by_who_has_had_theirs_longest():
    driver = RaceDriver("ABC")
    driver.score(1)
    driver.score(0)
    assert driver.places == [("B", 1), ("A", 2), ("C", 3)]
    driver.play(1, "undo", "redo")
    assert driver.places == [("A", 1), ("B", 2), ("C", 3)]


def test_a_card_sent_home_and_taken_back_gains_nothing():
    driver = RaceDriver()
    driver.score(1)
    driver.play(1, "undo")
    assert driver.places == [("A", 1), ("B", 1)]


def test_a_move_at_the_limit_is_too_late_even_before_the_race_is_closed():
    driver = RaceDriver(limit=MINUTE)
    with pytest.raises(Refusal, match="time is up"):
        commands.play(driver.race, 0, "draw", 0, False, driver.now + MINUTE)


@pytest.mark.parametrize(("names", "phase"), [("AB", "over"), ("ABC", "racing")])
def test_a_win_ends_a_duel_only(names, phase):
    number, moves = a_win()
    driver = RaceDriver(names, Deal(number=number), game="forty-and-eight")
    driver.play(1, *moves)
    assert (driver.race.phase, driver.statuses[1]) == (phase, "won")


def test_a_game_with_no_move_and_nothing_to_undo_ends_by_itself():
    def drawn_out(number):
        driver = RaceDriver(deal=Deal(number=str(number)))
        driver.play(0, *["draw"] * 64)
        return bool(driver.offers(0)), driver.statuses[0]

    assert set(map(drawn_out, range(1, 120))) == {(True, "racing"), (False, "done")}


def test_five_idle_minutes_end_a_rated_game_and_a_pause_does_not_count():
    driver = RaceDriver(setup=RATED)
    driver.wait(4 * MINUTE)
    driver.play(0, "draw")
    driver.do(commands.pause(driver.race, True))
    driver.wait(60 * MINUTE)
    assert views.own_board(driver.race, 0) is None
    driver.do(commands.pause(driver.race, False))
    driver.wait(MINUTE - 11)
    assert driver.statuses == ["racing", "racing"]
    driver.wait(1)
    assert driver.statuses == ["racing", "done"]


def test_friends_may_think_for_longer_and_practice_has_no_limit():
    friends, practice = RaceDriver(), RaceDriver("A")
    friends.wait(14 * MINUTE)
    practice.wait(10_000 * MINUTE)
    assert friends.statuses + practice.statuses == ["racing"] * 3


def test_the_time_away_from_a_practice_game_is_not_counted():
    driver = RaceDriver("A", Deal(number="3"))
    driver.play(0, "draw")
    driver.wait(600 * MINUTE)
    driver.do(commands.arrive(driver.race, "A", b"back"))
    driver.score(0)
    assert ranking.places(driver.race)[0].time == 20


def test_someone_not_there_within_two_minutes_is_absent_and_holds_nobody_up():
    driver = RaceDriver(setup={"event": "club", "starts_within": 0, "absent_limit": 2 * MINUTE}, begin=False)
    driver.do(commands.arrive(driver.race, "B", b"B"))
    driver.wait(3000)
    driver.end(1)
    driver.wait(2 * MINUTE - 1)
    assert driver.race.phase == "racing"
    driver.wait(1)
    assert (driver.race.phase, driver.statuses, driver.places) == (
        "over",
        ["absent", "done"],
        [("B", 1), ("A", 2)],
    )


def test_a_quick_match_is_called_off_and_names_who_never_got_ready():
    driver = RaceDriver(setup=RATED, begin=False)
    driver.do(commands.ready(driver.race, "A", True))
    driver.wait(30_000)
    assert driver.race.cancelled.no_shows == ("B",)


@pytest.mark.parametrize("late", [f.Cancelled("too late"), f.Paused(True), f.TimeUp()])
def test_a_result_stands_against_a_fact_that_was_decided_just_before_it(late):
    driver = RaceDriver()
    driver.end(0)
    driver.end(1)
    over = driver.race
    driver.do(late)
    assert driver.race == over


def test_a_game_has_a_limit_on_moves():
    race = RaceDriver().race
    race = replace(race, seats=(replace(race.seats[0], step=commands.MOST_MOVES), race.seats[1]))
    with pytest.raises(Refusal, match="at most 20,000 moves"):
        commands.play(race, 0, "draw", commands.MOST_MOVES, False, race.starts_at)
    assert commands.end(race, 0, "done", race.starts_at)


def test_a_level_match_goes_to_the_most_cards_home():
    one, other = f.Occupant("A", "A", wins=1, earlier_home=30), f.Occupant("B", "B", wins=1, earlier_home=31)
    assert ranking.match_goes_on(one, other, played=2, best_of=3)
    assert not ranking.match_goes_on(one, other, played=3, best_of=3)
    assert ranking.match_leader(one, other) is other
    assert ranking.match_leader(one, replace(other, earlier_home=30)) is None
