import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from tests.unit.client.screens.race.test_playing import playing
from thieves_client.config.keys import Keymap
from thieves_client.screens.invites import QrScreen
from thieves_client.screens.race.tips import Tips
from thieves_protocol.messages.race import DealAgain, Forfeit


def test_forfeit_is_asked_twice():
    shell = playing()
    shell.press("Q", "F")
    assert "Forfeit? You come last" in shell.text()
    shell.press("F")
    assert not shell.requests
    shell.press("Q", "F", "y")
    assert shell.requests == [Forfeit()]


@pytest.mark.parametrize(("key", "same"), [("y", False), ("r", True)])
def test_practice_deals_again_or_restarts_its_deal(key, same):
    shell = FakeShell(names=("Ana",))
    shell.press("n")
    assert "r restart this deal" in shell.text()
    shell.press(key)
    assert shell.requests == [DealAgain("race", same, bytes(16))]


def test_practice_offers_hints_in_any_game_and_shows_no_clock():
    shell = FakeShell("lucas", names=("Ana",))
    shell.hear(replace(shell.state.race, ends_at=0))
    assert "h hint" in shell.text(140, 36)
    assert "00:00" not in shell.text()


@pytest.mark.parametrize(
    ("key", "intent"), [("г", "undo"), ("Г", "redo"), ("θ", "undo"), ("ц", "w"), ("W", "w"), ("Ц", "w")]
)
def test_keys_work_in_other_alphabets_and_with_caps_lock(key, intent):
    shell = playing(waste="AS")
    shell.press(key)
    assert [play[0] for play in shell.plays] == [intent]


def test_the_first_tip_is_of_a_card_that_can_go_home():
    assert Tips(Keymap()).tip(playing("5H", "6H", "AS").state.board) == "Press 3 to play A♠ home."


@pytest.mark.parametrize(("letters", "rows", "zone"), [(12, 24, 4), (40, 24, 4), (50, 24, 2), (50, 26, 4)])
def test_a_tunnels_qr_code_fits_with_the_widest_quiet_zone_that_it_can(letters, rows, zone):
    shell, host = FakeShell(), f"{'a' * letters}.trycloudflare.com"
    shell.push(QrScreen(shell, f"https://{host}/#{host}/{'b' * 20}"))
    canvas = shell.canvas(80, rows)
    white = [(y, x) for y in range(rows - 1) for x in range(80) if "card" in canvas.styles[y][x]]
    dark = [(y, x) for y, x in white if canvas.lines()[y].ljust(80)[x] != " "]
    assert (2 * (dark[0][0] - white[0][0]), dark[0][1] - white[0][1]) == (zone, zone)
