"""An event's pages, drawn from real standings."""

import pytest
from msgspec.structs import replace

from tests.unit.server.domain.event.event_driver import EventDriver
from thieves_client.screens.canvas import Canvas
from thieves_client.screens.events import sheets
from thieves_protocol.messages.events import Report
from thieves_server.domain.event import views


def drawn(make, driver, width=76):
    event = driver.event
    sheet = make(Report(views.event_view(event, None), driver.standings, views.round_reports(event)), width)
    canvas = Canvas(width, sheet.length + 1, ascii=True)
    for y, cells in enumerate([sheet.heading, *map(sheet.row, range(sheet.length))]):
        sheets.draw_cells(canvas, y, 0, cells)
    return canvas.lines()


def test_the_bracket_shows_who_went_through():
    driver = EventDriver("knockout", ["Ana", "Bob", "Cy"])
    driver.round({"Bob": 4, "Cy": 12})
    driver.round({"Ana": "forfeit", "Cy": 3})
    assert drawn(sheets.bracket, driver) == [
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
    assert [line.split() for line in drawn(sheets.cross_table, driver)] == [
        ["row", "Player", "points", "R1", "R2"],
        ["1", "Cy", "1", "W2", "v3"],
        ["2", "Bob", "0", "L1", "."],
        ["3", "Ana", "0", "bye", "v1"],
    ]


@pytest.mark.parametrize("size", [2, 5, 33])
def test_a_bracket_of_any_depth_ends_in_its_winner_at_80_columns(size):
    driver = EventDriver("knockout", [f"P{number}" for number in range(size)])
    while not driver.event.finished:
        driver.round({"P1": 9})
        assert any("P1 " in f"{line} " for line in drawn(sheets.bracket, driver))
    heading, *rows = drawn(sheets.bracket, driver)
    assert [name for row in rows if (name := row[heading.index("Winner") :])] == ["P1"]


@pytest.mark.parametrize("size", [4, 33])
def test_the_match_for_third_place_stands_under_the_final(size):
    driver = EventDriver("knockout", [f"P{number}" for number in range(size)])
    driver.event = replace(driver.event, plan=replace(driver.event.plan, third_place=True))
    while not driver.event.finished:
        driver.round({"P0": 9, "P1": 8, "P3": 7, "P2": 6})
    heading, *rows = drawn(sheets.bracket, driver)
    assert [row[heading.index("Final") :] for row in rows[-3:]] == [
        "Third place",
        "P3             7",
        "P2             6",
    ]
    assert [name for row in rows if (name := row[heading.index("Winner") :])] == ["P0"]
