import pytest

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.events.event_list import EventList
from thieves_client.screens.race_list import RaceList
from thieves_protocol.messages.events import Events
from thieves_protocol.messages.lobby import Lists, Races


@pytest.mark.parametrize("screen", [RaceList, EventList])
@pytest.mark.parametrize("more", [False, True])
def test_a_list_that_was_cut_short_says_so(screen, more):
    shell = FakeShell()
    shell.push(screen(shell))
    shell.screens[-1].hear(Lists(live=Races([], more), events=Events([], more)))
    assert ("there are more" in shell.text()) == more
