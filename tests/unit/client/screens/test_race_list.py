import re

import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.events.event_list import EventList
from thieves_client.screens.race_list import RaceList
from thieves_protocol.messages.events import Events
from thieves_protocol.messages.lobby import Featured, GetReplay, Listing, Lists, Races
from thieves_protocol.messages.race import Watch
from thieves_server.rules.games import GAMES


@pytest.mark.parametrize("screen", [RaceList, EventList])
@pytest.mark.parametrize("more", [False, True])
def test_a_list_that_was_cut_short_says_so(screen, more):
    shell = FakeShell()
    shell.push(screen(shell))
    shell.screens[-1].hear(Lists(live=Races([], more), events=Events([], more)))
    assert ("there are more" in shell.text()) == more


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("replay", "label", "sent"), [(False, "Live", Watch), (True, "Replay", GetReplay)])
def test_the_featured_race_is_shown_under_the_list_and_can_be_opened(game, replay, label, sent):
    shell = FakeShell(game)
    state, listed = shell.state, Listing(race="other", game="Lucas", phase="waiting", players=[], seats=2)
    featured = Featured(
        "Ana leads.", replay, state.race, state.progress.players, [replace(state.board, held="held")]
    )
    shell.push(RaceList(shell))
    shell.screens[-1].hear(Lists(live=Races([listed] * 30), featured=featured))
    assert re.search(
        rf"▸ Lucas[\s\S]* {label} .*s board[\s\S]*STOCK[\s\S]*Ana leads.\s+This board is held", shell.text()
    )
    shell.press("f")
    assert type(shell.requests[-1]) is sent


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("live", "words"), [(None, "One moment"), (Races([]), "No public race is on")])
def test_with_no_race_to_list_that_is_said_above_the_featured_one(game, live, words):
    shell = FakeShell(game)
    state = shell.state
    featured = Featured("Ana leads.", True, state.race, state.progress.players, [state.board])
    shell.push(RaceList(shell))
    shell.screens[-1].hear(Lists(live=live, featured=featured))
    assert re.search(rf"{words}[\s\S]* Replay [\s\S]*STOCK[\s\S]*Ana leads", shell.text())
    assert "Waiting for the server" not in shell.text()


def test_the_cursor_stays_on_its_race_while_others_come_and_go():
    shell = FakeShell()
    shell.push(screen := RaceList(shell))
    a, b, c = (Listing(race=it, game="Lucas", phase="waiting", players=[], seats=2) for it in "abc")
    screen.hear(Lists(live=Races([a, b])))
    shell.press("down")
    screen.hear(Lists(live=Races([c, a, b])))
    shell.press("enter")
    assert shell.requests == [Watch(race="b")]
