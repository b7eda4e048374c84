import click
import pytest
from click.testing import CliRunner

from tests.unit.client.screens.test_windows import Shell
from thieves_client.commands.options import race_options
from thieves_client.screens.forms import FriendForm
from thieves_client.screens.race.practice import numbered
from thieves_protocol.messages.lobby import Games
from thieves_protocol.messages.race import Options
from thieves_server.domain.race.views import game_info
from thieves_server.rules.games import find_game


@pytest.mark.parametrize(
    ("flags", "wish"),
    [([], (False, True)), (["--winnable"], (True, False)), (["--no-winnable"], (False, False))],
)
def test_a_command_prefers_a_winnable_deal_unless_it_is_told(flags, wish):
    given = []
    CliRunner().invoke(click.command("race")(race_options(lambda options: given.append(options))), flags)
    assert (given[0].winnable, given[0].prefer_winnable) == wish


def test_a_form_offers_a_winnable_deal_first_where_the_game_has_them():
    shell = Shell()
    shell.push(form := FriendForm(shell))
    shell.answers[-1](Games([game_info(find_game(it)) for it in ("josephine", "lucas")], []))
    assert form.chosen()["prefer_winnable"]
    shell.press("right")
    assert "prefer_winnable" not in form.chosen()


def test_practice_that_prefers_a_winnable_deal_is_given_no_number():
    assert numbered(Options(players=1, prefer_winnable=True), b"1").deal == ""
