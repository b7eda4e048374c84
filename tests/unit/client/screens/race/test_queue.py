import pytest

from tests.unit.client.fake_shell import FakeShell
from thieves_protocol.messages.lobby import Queued


@pytest.mark.parametrize("may_duel", [False, True])
def test_a_rated_game_is_offered_only_to_someone_who_may_open_one(may_duel):
    shell = FakeShell()
    shell.clock, shell.go = 10, shell.send
    shell.hear(Queued("lucas", 0, may_duel=may_duel))
    assert "Looking for a rival" in shell.text()
    assert ("play a rated game now" in shell.text()) == may_duel
