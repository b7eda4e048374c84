"""What the wall shows at each stage of an event, and what its rounds are called."""

import pytest
from msgspec.structs import replace

from tests.unit.server.domain.event.event_driver import EventDriver
from tests.unit.server.domain.event.walls import LATER, racers, shown
from thieves_server.domain.event import deals, facts, news, views, wall
from thieves_server.domain.event.needs import needs
from thieves_server.domain.event.round_tables import rounds_table, score_card
from thieves_server.domain.event.tables import link_profiles, live_table, standings_table
from thieves_server.domain.race.views import race_view
from thieves_server.service.events.actions import allowed_actions


def numbered(format, count, **options):
    return EventDriver(format, [f"P{number}" for number in range(count)], **options)


def texts(page):
    return [[cell.text for cell in row.cells] for row in page.table.rows]


def by_number(name):
    return 100 - int(name[1:]) % 100


@pytest.mark.parametrize("count", [3, 11, 21, 256])
def test_pages_are_evenly_filled_and_leave_nobody_out(count):
    driver = numbered("swiss", count)
    check_in = shown(driver)
    driver.start()
    pairings = shown(driver, 0, live=racers(driver, by_number))
    driver.play(by_number)
    for pages in (check_in, pairings, shown(driver)):
        sizes = [len(it.table.rows) for it in pages]
        assert max(sizes) - min(sizes) <= 1
        names = [text for page in pages for row in texts(page) for text in row if text.startswith("P")]
        assert sorted(names) == sorted(driver.points)


def test_the_pairings_give_way_to_the_closest_tables_that_still_play():
    driver = numbered("swiss", 21)
    driver.start()
    live = racers(driver, lambda name: {"P0": 50, "P1": 3}.get(name, 2))
    live = [replace(it, status="done") if it.table == 2 else it for it in live]
    assert texts(shown(driver, 0, live=live)[-1])[-1] == ["", "P20", "", "bye"]
    (page,) = shown(driver, live=live)
    assert page.table.title == "Round 1: the closest tables"
    assert [row[0] for row in texts(page)] == ["2", "4", "5", "6", "7", "8", "9", "10"]
    assert texts(page)[0] == ["2", "P1", "3 - 2", "P11"]


def test_a_match_shows_its_games_between_deals():
    driver = EventDriver("knockout", "AB", best_of=3, break_time=600_000)
    driver.start()
    driver.now -= 60_000
    driver.play({"A": 1, "B": 5})
    assert texts(shown(driver)[0])[0][-1] == "0 - 1"


def test_a_large_bracket_comes_in_parts_and_ends_as_one():
    driver = numbered("knockout", 13)
    driver.round(by_number)
    parts = [it.table for it in shown(driver)]
    assert [it.title for it in parts] == ["Bracket · 1 of 2", "Bracket · 2 of 2"]
    assert [len(it.matches) for it in parts[1].bracket] == [4, 2, 1]
    assert len({side.about for it in parts for match in it.bracket[0].matches for side in match} - {""}) == 13
    while not driver.event.finished:
        driver.round(by_number)
    podium, bracket = shown(driver)
    assert texts(podium) == [["1st", "P0"], ["2nd", "P1"], ["3rd", "P2", "P3"]]
    assert [it.title for it in bracket.table.bracket] == ["Quarter-finals", "Semi-finals", "Final"]


def test_a_crowded_step_counts_those_whom_it_cannot_name():
    driver = numbered("all-play", 30, rounds=1)
    driver.round(lambda _: 0)
    assert [it.kind for it in shown(driver)] == ["podium", "table"] * 3
    assert texts(shown(driver)[0]) == [["1st", "P0", "P1", "P2", "and 27 more"]]


def test_an_event_with_no_result_has_no_podium():
    driver = EventDriver("swiss", "AB")
    driver.do("finish")
    assert [it.table.empty for it in shown(driver)] == ["It is not held."]


def test_an_announcement_has_the_wall_and_then_a_turn():
    driver = EventDriver("swiss", "AB")
    driver.do("announce", text="Tea")
    kinds = [[it.kind for it in shown(driver, date)] for date in (0, 60, LATER)]
    assert kinds == [["words"], ["names", "words"], ["names"]]


def test_the_code_does_what_its_call_says():
    def scan(driver, in_hand=b"join", watch=b"watch"):
        return wall.code_to_scan(driver.event, in_hand, watch)

    play, follow = ("Scan to play", b"join"), ("Scan to follow", b"watch")
    knockout, swiss, full = (EventDriver(it, "ABC") for it in ("knockout", "swiss", "swiss"))
    assert [scan(knockout, it) for it in (b"join", b"watch", b"organise", b"")] == [play, *[follow] * 3]
    assert scan(knockout, b"old", b"old") == ("", b"")
    for driver in (knockout, swiss):
        driver.round({})
    assert (scan(knockout), scan(swiss)) == (follow, play)
    swiss.start()
    assert scan(swiss) == follow
    swiss.play({})
    assert scan(swiss) == ("", b"")
    plan = full.event.plan
    full.event = replace(full.event, plan=replace(plan, options=replace(plan.options, players=3)))
    assert scan(full) == follow
    full.store(facts.Entered(None, (facts.Entry("Listed"),), checked_in=False))
    assert scan(full) == ("On the list? Scan to check in", b"join")


def test_a_knockout_s_last_rounds_are_named_everywhere():
    driver = EventDriver("knockout", "ABCD")
    driver.start()
    assert views.event_view(driver.event, None).headline.text == "The semi-finals are being played."
    driver.play({})
    assert list(needs(driver.event, (), ())) == ["Next: start the final."]
    assert allowed_actions(driver.event, False).actions[0].label == "Start the final"
    driver.start()
    event, view = driver.event, views.event_view(driver.event, None)
    assert (view.detail, view.log[-1].text) == ("Knockout · final", "started the final")
    assert views.listing(event, "A", False, False).round_title == view.round_title == "Final"
    assert deals.setup(event, event.deal).title == "Club, final"
    assert [it.fields["round"] for it, _ in news.tidings(event, 0, 0, "")] == ["2 (the final)"]
    assert [it.label for it in rounds_table(event, driver.standings).replays] == ["Replay the semi-finals"]
    assert score_card(event, driver.standings, 0).rows[0].cells[0].text == "semi-finals"


def test_only_names_with_a_profile_of_their_own_are_linked():
    driver = EventDriver("knockout", "ABC")
    driver.store(facts.Entered(None, (facts.Entry("Easy 1 (bot)", bot="easy"),), checked_in=True))
    driver.store(facts.Renamed(facts.Actor("Org", 0), 1, "B", "Someone else"))
    driver.store(facts.Renamed(facts.Actor("The server", 0), 2, "C", "Cy"))
    driver.round({})
    standings, bracket = (
        link_profiles(driver.event, make(driver.event, driver.standings), "The server")
        for make in (standings_table, rounds_table)
    )
    for rows in (standings.rows, [side for match in bracket.bracket[0].matches for side in match]):
        assert {cell.text for row in rows for cell in row.cells if cell.profile} == {"A", "Cy"}


def with_third_place(names):
    driver = EventDriver("knockout", names)
    driver.event = replace(driver.event, plan=replace(driver.event.plan, third_place=True))
    return driver


def alphabetical(name):
    return 100 - ord(name)


def third_place(driver):
    table = rounds_table(driver.event, driver.standings)
    return table.third_place and [side.cells[0].text for side in table.third_place.matches[0]]


def test_the_match_for_third_place_is_in_the_bracket_before_it_starts():
    driver = with_third_place("ABCDEFGH")
    driver.round(alphabetical)
    assert third_place(driver) == ["·", "·"]
    driver.round(alphabetical)
    assert third_place(driver) == ["D", "C"]
    (page,) = shown(driver)
    assert [side.about for side in page.table.third_place.matches[0]] == ["D", "C"]
    assert [len(it.matches) for it in page.table.bracket] == [4, 2, 1]


def test_a_match_for_third_place_that_will_not_be_played_is_not_in_the_bracket():
    too_few, withdrawn, finished = with_third_place("ABC"), with_third_place("ABCD"), with_third_place("ABCD")
    too_few.start()
    for driver in (withdrawn, finished):
        driver.round(alphabetical)
    withdrawn.withdraw("D")
    finished.do("finish")
    assert [third_place(it) for it in (too_few, withdrawn, finished)] == [None] * 3


def test_the_tables_of_a_knockout_s_last_round_have_names():
    def labels():
        live = racers(driver, alphabetical)
        column = [row.cells[0].text for row in live_table(driver.event, live).rows]
        return column[::2], next(needs(driver.event, live, ()))

    driver = with_third_place("ABCD")
    driver.start()
    assert labels() == (["1", "2"], "Still playing: table 1 (A and D), table 2 (B and C).")
    driver.play(alphabetical)
    driver.start()
    assert labels() == (["Final", "Third"], "Still playing: the final (A and B), third place (D and C).")


def test_the_beaten_are_marked_as_out_only_until_the_knockout_is_over():
    def remarks():
        return [row.cells[1].note for row in standings_table(driver.event, driver.standings).rows]

    driver = EventDriver("knockout", "ABCD")
    driver.round(alphabetical)
    assert remarks() == ["", "", "out", "out"]
    driver.round(alphabetical)
    assert remarks() == [""] * 4


def test_whoever_has_withdrawn_is_not_counted_as_yet_to_check_in():
    driver = EventDriver("swiss", "ABC")
    driver.withdraw("C")
    assert views.event_view(driver.event, None).headline.text.startswith("2 checked in.")


def test_the_race_of_a_final_names_its_tables():
    driver = with_third_place("ABCD")
    driver.start()
    assert race_view(driver.play(alphabetical), None).table_names == []
    driver.start()
    assert race_view(driver.play(alphabetical), None).table_names == ["Final", "Third"]


def test_only_those_who_play_for_third_place_are_told_so():
    driver = with_third_place("ABCD")
    driver.round(alphabetical)
    driver.start()
    race = driver.play(alphabetical)
    told = [seat.who.name for at, seat in enumerate(race.seats) if "third" in race_view(race, at).detail]
    assert sorted(told) == ["C", "D"]
