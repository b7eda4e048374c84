"""The wall in a terminal of 80x24."""

import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from tests.unit.server.domain.event.event_driver import EventDriver
from tests.unit.server.domain.event.walls import shown, stages
from thieves_client.screens.events.projector import Projector
from thieves_client.screens.events.screen import EventScreen
from thieves_protocol.formats import FORMATS
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.tables import WALL, Wall
from thieves_server.domain.event import views


def showing(driver, wall):
    shell = FakeShell()
    shell.date = lambda: 0
    shell.state.take(replace(views.event_view(driver.event, None), table=WALL, watch=b"watch"))
    shell.start(Projector(shell))
    shell.hear(wall)
    return shell


def text(shell):
    return "\n".join(shell.canvas().lines())


@pytest.mark.parametrize("count", [3, 20, pytest.param(256, marks=pytest.mark.ci_only)])
@pytest.mark.parametrize("format", FORMATS)
def test_every_page_comes_by_itself_and_fits(format, count):
    for driver, pages in stages(format, count):
        shell = showing(driver, Wall("e", pages, "scene", call="Scan to play", code=b"join"))
        for page in pages:
            table, drawn = page.table, text(shell)
            sides = [side for stage in table.bracket for match in stage.matches for side in match]
            names = [it.text[:4] for row in table.rows + sides for it in row.cells if it.text[:2] in "N0N1N2"]
            assert [it for it in [table.title, *names] if it not in drawn] == []
            assert page.kind != "words" or "all." in drawn
            shell.clock += 10
            shell.screens[0].tick()


def test_check_in_has_a_code_to_scan():
    driver = EventDriver("swiss", "AB")
    shell = showing(driver, Wall("e", shown(driver), "scene", call="Scan to play", code=b"join"))
    assert "█▀▀▀▀▀█" in text(shell)


def test_the_time_left_leaves_out_the_countdown():
    shell = showing(EventDriver("swiss", "AB"), Wall("e", []))
    view = shell.state.event
    shell.hear(replace(view, phase="playing", until=38_000, options=replace(view.options, limit=35_000)))
    assert "00:35 left" in text(shell)
    shell.clock += 8
    assert "00:30 left" in text(shell)


def test_it_asks_once_for_the_next_of_a_series_and_goes_there():
    driver = EventDriver("swiss", "AB")
    shell = showing(driver, Wall("e", shown(driver), next_event="next"))
    shell.hear(Wall("e", [], next_event="next"))
    assert shell.requests == [FollowEvent("next")]
    shell.hear(replace(shell.state.event, event="next", name="Next week"))
    assert "Next week" in text(shell)


def test_a_spectator_is_offered_the_wall_and_the_scoreboard():
    shell = showing(EventDriver("swiss", "AB"), Wall("e", []))
    shell.start(EventScreen(shell))
    shell.press("V")
    assert all(
        it in text(shell).replace("\n", "") for it in ("?view=wall", "--standings", "?view=scoreboard")
    )
