"""The server's tables, as the terminal draws them."""

import pytest
from msgspec.structs import replace

from tests.unit.server.domain.event.event_driver import EventDriver
from thieves_client.screens.canvas import ACCENT, Area, Canvas
from thieves_client.screens.table import TableView, as_text
from thieves_protocol.errors import BadInput
from thieves_protocol.messages.events import Standing, Standings
from thieves_protocol.messages.lobby import PastRace, Profile
from thieves_protocol.messages.race import Place, Racer
from thieves_server.domain.event.round_tables import rounds_table, score_card
from thieves_server.domain.event.tables import live_table, standings_table
from thieves_server.domain.profile_tables import profile_tables


def canvas_of(table, me=""):
    canvas = Canvas(78, 80, ascii=True)
    TableView(table=table).draw(canvas, Area(0, 0, 80, 78), me)
    return canvas


def drawn(table):
    """Without the cursor's margin and the note."""
    return "\n".join(line[2:] for line in canvas_of(replace(table, note="")).lines()).rstrip().split("\n")


def rounds(driver):
    return drawn(rounds_table(driver.event, driver.standings))


def test_the_bracket_shows_who_went_through():
    driver = EventDriver("knockout", ["Ana", "Bob", "Cy"])
    driver.round({"Bob": 4, "Cy": 12})
    driver.round({"Ana": "forfeit", "Cy": 3})
    assert rounds(driver) == [
        "Semi-finals        Final              Winner",
        "Ana              . Ana           ff .",
        "bye              '                  | Cy",
        "Bob            4 . Cy             3 '",
        "Cy            12 '",
    ]


def test_the_cross_table_names_opponents_by_row():
    driver = EventDriver("round-robin", ["Ana", "Bob", "Cy"])
    driver.round({"Bob": 4, "Cy": 12})
    driver.start()
    assert [line.split() for line in rounds(driver)] == [
        ["Row", "Player", "Points", "R1", "R2"],
        ["1", "Cy", "1", "W2", "v3"],
        ["2", "Bob", "0", "L1", "."],
        ["3", "Ana", "0", "bye", "v1"],
    ]


def test_a_narrow_screen_keeps_the_latest_rounds():
    driver = EventDriver("all-play", ["A" * 32, "B"], rounds=15)
    for _ in range(15):
        driver.round(len)
    heading = rounds(driver)[0].split()
    assert (heading[:3], heading[-1], "R1" in heading) == (["Row", "Player", "Points"], "R15", False)


@pytest.mark.parametrize("size", [2, 5, 33])
def test_a_bracket_of_any_depth_ends_in_its_winner_at_80_columns(size):
    driver = EventDriver("knockout", [f"P{number}" for number in range(size)])
    while not driver.event.finished:
        driver.round({"P1": 9})
        assert any("P1 " in f"{line} " for line in rounds(driver))
    heading, *rows = rounds(driver)
    assert [name for row in rows if (name := row[heading.index("Winner") :])] == ["P1"]


@pytest.mark.parametrize("size", [4, 33])
def test_the_match_for_third_place_stands_under_the_final(size):
    driver = EventDriver("knockout", [f"P{number}" for number in range(size)])
    driver.event = replace(driver.event, plan=replace(driver.event.plan, third_place=True))
    while not driver.event.finished:
        driver.round({"P0": 9, "P1": 8, "P3": 7, "P2": 6})
    heading, *rows = rounds(driver)
    third = [row[heading.index("Final") :] for row in rows[-3:]]
    assert third == ["Third place", "P3             7", "P2             6"]
    assert [name for row in rows if (name := row[heading.index("Winner") :])] == ["P0"]


def test_a_score_card_adds_up():
    driver = EventDriver("swiss", ["Ana", "Bob"], rounds=1)
    driver.round({"Ana": 4, "Bob": 12})
    assert [" ".join(line.split()) for line in drawn(score_card(driver.event, driver.standings, 0))] == [
        "Round Against Result Points Home Buchholz",
        "1 Bob loss 0 4 1 their points",
        "total 0 4 1",
    ]
    with pytest.raises(BadInput):
        score_card(driver.event, driver.standings, 2)


def test_a_long_name_leaves_room_for_its_note_and_the_figures():
    racer = Racer(seat=0, name="W" * 32, status="forfeit", home=52, stock=7)
    canvas = canvas_of(live_table(EventDriver("swiss", "AB").event, [racer]), me=racer.name)
    line = canvas.lines()[1]
    assert ("forfeit" in line, " 52 " in line, "=-" in line, line[-1]) == (True, True, True, "7")
    assert canvas.styles[1][line.index("W")] == ACCENT


def test_nobody_is_still_expected_once_an_event_is_over():
    event, rows = EventDriver("swiss", "").event, [Standing(entrant=0, name="Ana", attendance="expected")]
    tables = [standings_table(event, Standings("event", rows, final=final)) for final in (False, True)]
    assert [drawn(it)[1] for it in tables] == ["Ana not here", "Ana absent"]


def test_printed_standings_have_the_names_last():
    driver = EventDriver("swiss", ["Ana", "Bob"], rounds=2)
    driver.round({"Ana": 4, "Bob": 12})
    driver.do("withdraw", "Ana")
    assert as_text(standings_table(driver.event, driver.standings)).splitlines() == [
        "Place  Points  Buchholz   Home  Player",
        "    1       1         0     12  Bob",
        "    2       0         1      4  Ana (withdrawn)",
    ]


def test_a_history_leads_to_each_replay():
    places = [
        Place(seat=0, name=name, place=at, home=9 - at, status="done") for at, name in ((1, "Bo"), (2, "Ana"))
    ]
    race = PastRace(race="r", game="lucas", date=86_400, places=places, rated=True)
    history = profile_tables(Profile("Ana", [], [], [], [race]), mine=True)[0]
    assert history.rows[0].race == "r"
    assert drawn(history)[1].split()[1:] == ["Lucas", "Bo", "8", ".", "rated", "+0", "2nd", "7"]
