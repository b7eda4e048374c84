"""The page of an event's results."""

from html.parser import HTMLParser

import pytest
from msgspec.structs import replace

from tests.unit.server.domain.event.event_driver import EventDriver
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import EventView, Report
from thieves_protocol.messages.race import Options
from thieves_server.domain.event import views
from thieves_server.domain.event.round_tables import rounds_table
from thieves_server.domain.event.tables import standings_table
from thieves_server.service.exports.html import as_html


class Page(HTMLParser):
    """The tags, and the words of each row of a table and each match of a bracket."""

    def __init__(self, results):
        super().__init__()
        self.tags, self.attributes, self.rows, self.words, self._row = set(), set(), [], [], []
        self.feed(as_html(*results).decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)
        if tag in ("tr", "li"):
            self._row = []

    def handle_endtag(self, tag):
        if tag in ("tr", "li"):
            self.rows.append(" ".join(self._row))

    def handle_data(self, data):
        self.words.append(data)
        self._row += data.split()


def report(driver, name="Club"):
    event = driver.event
    view = EventView("e", name, event.plan.format, Options(best_of=event.plan.options.best_of), event.phase)
    return Report(view, driver.standings, views.round_reports(event))


def results(driver, name="Club"):
    event, standings = driver.event, driver.standings
    return report(driver, name), [standings_table(event, standings), rounds_table(event, standings)]


def alphabetical(name):
    return 100 - ord(name[0])


@pytest.mark.parametrize("format", FORMATS)
def test_names_stay_text_at_every_stage(format):
    names = ["<script>alert(1)</script>", '"><img src=x onerror=a>', "' onfocus='a", "&amp; </title>"]
    driver = EventDriver(format, names)
    pages = [Page(results(driver, names[3]))]
    while not driver.event.finished:
        driver.start()
        pages.append(Page(results(driver, names[3])))
        driver.play(len)
        pages.append(Page(results(driver, names[3])))
    for page in pages:
        assert set(names) <= set(page.words)
        assert page.tags.isdisjoint({"script", "img", "link", "a"})
        assert page.attributes.isdisjoint({"src", "href", "onerror", "onfocus", "style"})
        assert not [it for it in page.words if "url(" in it or "@import" in it]


def test_a_cross_table_of_duels():
    driver = EventDriver("swiss", "ABC", rounds=2)
    driver.round(alphabetical)
    driver.do("correct", "A", result="draw", text="a slip")
    driver.start()
    assert Page(results(driver)).rows == [
        *(
            "Place Player Points Buchholz Home",
            "1 C 1 1 0",
            "2 A corrected 0.5 0.5 35",
            "3 B corrected 0.5 0.5 34",
        ),
        *("Row Player Points R1 R2", "1 C 1 bye v2", "2 A 0.5 D3* 35 v1", "3 B 0.5 D2* 34 ·"),
    ]


def test_a_long_event_has_several_cross_tables():
    driver = EventDriver("all-play", "AB", rounds=11)
    for _ in range(11):
        driver.round({"A": 9, "B": "absent"})
    assert Page(results(driver)).rows[-3:] == [
        "Row Player Points R7 R8 R9 R10 R11",
        f"1 A 11{' 1 9' * 5}",
        f"2 B 0{' abs' * 5}",
    ]


def test_a_bracket_shows_who_has_reached_the_rounds_to_come():
    driver = EventDriver("knockout", "ABCDE")
    driver.round(alphabetical)
    assert Page(results(driver)).rows[6:] == ["A bye", "D 32 E 31", "B bye", "C bye", "A D", "B C", "· ·"]


def test_the_match_for_third_place_stands_beside_the_tree():
    driver = EventDriver("knockout", "ABCD")
    driver.event = replace(driver.event, plan=replace(driver.event.plan, third_place=True))
    driver.round(alphabetical)
    driver.start()
    assert Page(results(driver)).rows[5:] == ["A 35 D 32", "B 34 C 33", "A B", "D C"]
    driver.play(alphabetical)
    page = Page(results(driver))
    assert page.rows[-2:] == ["A 35 B 34", "D 32 C 33"]
    assert [page.words.count(it) for it in ("Semi-finals", "Final", "Third place")] == [1, 1, 1]


def test_an_event_that_nobody_entered():
    assert "Nobody has checked in." in Page(results(EventDriver("knockout", ""))).words
