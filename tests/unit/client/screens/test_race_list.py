import pytest

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.events.event_list import EventList
from thieves_client.screens.race_list import RaceList
from thieves_protocol.messages.events import Events
from thieves_protocol.messages.lobby import Races


@pytest.mark.parametrize(("screen", "reply"), [(RaceList, Races), (EventList, Events)])
@pytest.mark.parametrize("more", [False, True])
def test_a_list_that_was_cut_short_says_so(screen, reply, more):
    shell = FakeShell()
    shell.ask = lambda request, kind, then, failed: then(reply([], more))
    shell.push(screen(shell))
    assert ("there are more" in shell.text()) == more
