"""An event's screen names the table that it shows, and keeps its cursor on one player."""

from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from tests.unit.server.domain.event.event_driver import EventDriver
from thieves_client.screens.events.screen import EventScreen
from thieves_protocol.messages.base import Ok
from thieves_protocol.messages.tables import ShowTable
from thieves_server.domain.event import views
from thieves_server.domain.event.tables import standings_table


class Shell(FakeShell):
    """It answers ShowTable as a server does."""

    def __init__(self, driver):
        super().__init__()
        self.driver, self.view = driver, views.event_view(driver.event, None)
        self.state.take(self.view)
        self.start(EventScreen(self))

    def ask(self, request, kind, then, failed=None):
        self.requests.append(request)
        self.hear(replace(self.view, table=request.title))
        then(Ok())

    def send_standings(self):
        self.hear(self.driver.standings)
        self.hear(replace(standings_table(self.driver.event, self.driver.standings), of=self.view.event))


def test_a_table_is_named_once_and_again_after_a_reconnect():
    shell = Shell(EventDriver("swiss", "AB"))
    for _ in range(3):
        shell.screens[0].tick()
    shell.press("tab")
    shell.hear(shell.view)
    assert shell.requests == [ShowTable("Standings"), ShowTable("This deal"), ShowTable("This deal")]


def test_a_watcher_who_has_chosen_a_page_keeps_it_through_a_new_deal_until_they_watch_again():
    shell = Shell(EventDriver("swiss", "AB"))
    race = replace(FakeShell().state.race, you=None, event=shell.view.event)
    shell.start(screen := EventScreen(shell))

    def deal(id):
        shell.view = replace(shell.view, phase="playing", race=id)
        shell.hear(shell.view)
        shell.hear(replace(race, race=id))
        return len(shell.screens) > 1

    shell.press("tab")
    assert not deal("first")
    shell.press("w")
    shell.hear(replace(race, race="first", phase="over"))
    del shell.screens[1:]
    screen.uncover()
    assert deal("second")


def test_the_cursor_stays_on_its_player_when_rows_change_places():
    shell = Shell(EventDriver("all-play", "ABC", rounds=2))
    shell.send_standings()
    shell.press("end")
    assert shell.screens[0].chosen.name == "C"
    shell.driver.round({"A": 1, "B": 2, "C": 3})
    shell.send_standings()
    assert (shell.screens[0].chosen.name, shell.screens[0].table.picker.index) == ("C", 0)


def test_a_change_clears_what_the_status_line_said_before_it_and_nothing_said_since():
    shell = Shell(EventDriver("swiss", "AB"))
    for said_since in ("Done for A.", ""):
        shell.tell("Old news.")
        shell.view = replace(shell.view, revision=shell.view.revision + 1)
        shell.hear(shell.view)
        if said_since:
            shell.tell(said_since)
        shell.screens[0].tick()
        assert shell.status[0] == said_since
