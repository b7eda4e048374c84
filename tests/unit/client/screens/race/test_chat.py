from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.prompts import ChatLine
from thieves_protocol.messages.race import Say


def test_a_line_that_is_begun_in_the_countdown_is_not_taken_for_moves():
    shell = FakeShell()
    race = shell.state.race
    shell.hear(replace(race, phase="paused"))
    shell.press("t", "g", "o")
    shell.hear(race)
    shell.press("space", "1")
    assert "Say: go 1" in shell.text() and "STOCK" in shell.text() and "Q end" not in shell.text()
    shell.press("enter")
    assert (shell.requests, list(shell.plays)) == ([Say("go 1")], [])


def test_once_a_line_is_sent_a_new_stage_closes_the_help_again():
    shell = FakeShell()
    shell.press("t", "enter", "?")
    shell.hear(replace(shell.state.race, phase="paused"))
    assert "Paused" in shell.text()


def test_the_keys_that_a_line_covers_cannot_be_clicked():
    shell = FakeShell()
    x = shell.text().splitlines()[-1].index("Q end")
    shell.press("t")
    shell.click(23, x)
    assert "Say:" in shell.text()


def test_a_line_leaves_the_mouse_and_the_pace_to_the_screen_beneath():
    shell = FakeShell()
    shell.hear(replace(shell.state.race, phase="countdown"))
    shell.press("t")
    shell.text()
    *_, race, line = shell.screens
    assert line.tick_seconds == race.tick_seconds != ChatLine.tick_seconds
    shell.hear(replace(shell.state.progress, seats=3))
    shell.hear(replace(shell.state.race, phase="waiting", join=b"12345678"))
    assert "Say:" in shell.text() and not line.captures_mouse


def test_a_click_cancels_a_line_for_an_event():
    shell = FakeShell()
    shell.push(ChatLine(shell.screens[-1], event=True))
    assert "Say:" in shell.text()
    shell.click(5, 5)
    assert "Say:" not in shell.text() and not shell.plays
