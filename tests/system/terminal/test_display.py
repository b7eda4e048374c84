"""Terminals of every kind and size, and leaving them as they were found."""

import re
import signal
import subprocess
import sys

import pytest

from tests.support.servers import clean_environment
from tests.support.terminal import THIEVES

CARD = "[A2-9TJQK][♣♦♥♠]"
BROKEN = """
from thieves_client import cli
from thieves_client.screens.race.playing import Playing
Playing.press = lambda *_: 1 / 0
cli.main()
"""


def test_the_largest_waste_is_all_there_with_a_spare_cell_after_each_suit(solo):
    terminal = solo("--game", "indian")
    for stock in range(74, 0, -1):
        terminal.expect(rf"STOCK {stock}\b")
        # Another key between two draws, so that this is not a held key.
        terminal.type("x ")
    terminal.expect(r"STOCK 0\b")
    terminal.until(lambda: len(re.findall(CARD, "\n".join(terminal.lines[19:22]))) == 74)
    assert not re.search(r"[♣♦♥♠]\S", terminal.text)
    assert "\ufe0f".encode() not in terminal.output


def test_resizing_redraws_every_screen_without_a_key(thieves, club):
    terminal = thieves("--server", club.place, "--name", "Resizer")
    screens = [
        ("", "Race a friend"),
        ("h", "Statistics"),
        ("ql", "Leaderboard"),
        ("qw", "Live races"),
        ("qf", "Time limit"),
        ("\r", "thieves join"),
        ("qy", "Race a friend"),
        ("d", "Q end"),
        ("?", "Rules"),
        (" Qy", "Game over"),
        ("v", "move 0/0"),
    ]
    for keys, sign in screens:
        terminal.type(keys)
        terminal.expect(sign)
        for size, wanted in [
            ((1, 1), "^1$"),
            ((200, 60), sign),
            ((79, 23), "79x23.*80x24"),
            ((80, 24), sign),
        ]:
            terminal.resize(*size)
            terminal.expect(wanted)
    terminal.resize(12, 2)
    terminal.expect(r"12x2 needs\s+80x24")


@pytest.mark.parametrize(("args", "env"), [((), {"LC_ALL": "C"}), (("--ascii",), {})])
def test_ascii(solo, args, env):
    terminal = solo(*args, env=env)
    terminal.resize(120, 36)
    terminal.expect("0 home")
    terminal.type("8?")
    terminal.expect("Rules")
    terminal.type(" ")
    terminal.expect("TH")
    assert terminal.output.isascii()


@pytest.mark.parametrize(
    "term", ["vt100", "xterm-color", "linux", "screen", "tmux-256color", "unheard-of", None]
)
def test_playable_on(solo, term):
    terminal = solo(env={"TERM": term})
    terminal.type("8")
    terminal.expect("A♦ +↑")
    terminal.type("8 ")
    terminal.expect("1/104 +STOCK 63")


def test_no_color_paints_no_colour(solo):
    terminal = solo(env={"NO_COLOR": "1"})
    terminal.type("88")
    terminal.expect("1/104")
    cells = [cell for y in range(24) for cell in terminal.cells(y)]
    assert {(cell.fg, cell.bg) for cell in cells} <= {("default", "default"), ("white", "black")}
    assert any(cell.underscore for cell in cells)


@pytest.mark.parametrize("settings", ["", 'background = "light"', 'palette = "colour-blind"'])
def test_each_suit_has_its_own_colour(solo, home, settings):
    home.mkdir()
    (home / "settings.toml").write_text(settings)
    terminal = solo()
    for rows in ([1], range(3, 7)):
        inks = {(cell.data, cell.fg) for y in rows for cell in terminal.cells(y) if cell.data in "♣♦♥♠"}
        assert len(inks) == len({ink for _, ink in inks}) == 4


def test_no_seat_is_taken_without_a_screen(thieves, club, home):
    host = thieves("race", "--server", club.place, "--name", "Host")
    invite = host.expect(r"thieves join (\S+)")[1]
    dumb = thieves("join", invite, "--name", "Dumb", env={"TERM": "dumb"})
    assert dumb.exit_status() == 1
    assert dumb.output.count(b"\n") == 1
    assert b"set TERM=" in dumb.output
    command = [*THIEVES, "join", invite, "--name", "Piped"]
    piped = subprocess.run(
        command, capture_output=True, text=True, env=clean_environment(THIEVES_HOME=str(home))
    )
    assert (piped.returncode, piped.stderr.count("\n")) == (1, 1)
    assert "--json" in piped.stderr
    thieves("join", invite, "--name", "Guest")
    host.expect("Guest")


@pytest.mark.parametrize(("way", "status"), [("quit", 0), ("ctrl-c", 0), ("sigterm", 143), ("exception", 1)])
def test_the_terminal_is_restored_after(solo, way, status):
    terminal = solo(program=(sys.executable, "-c", BROKEN) if way == "exception" else THIEVES)
    assert not terminal.modes_restored
    if way == "sigterm":
        terminal.process.send_signal(signal.SIGTERM)
    else:
        terminal.press({"quit": "Ql", "exception": "x"}.get(way, way))
    assert terminal.exit_status() == status
    assert terminal.modes_restored
    assert not terminal.screen.cursor.hidden
    for mode in (b"1049", b"1000", b"1006", b"2004"):
        assert terminal.output.rindex(b"\x1b[?%sl" % mode) > terminal.output.rindex(b"\x1b[?%sh" % mode)
    assert (b"ZeroDivisionError" in terminal.output.rpartition(b"\x1b[?1049l")[2]) == (way == "exception")


def test_a_mistake_in_the_settings_is_one_line(thieves, home):
    home.mkdir()
    (home / "settings.toml").write_bytes(b'\xef\xbb\xbfascii = true\r\n[keys]\r\ndrw = "d"\r\n')
    terminal = thieves()
    assert terminal.exit_status() == 1
    assert terminal.output.count(b"\n") == 1
    assert b"settings.toml, line 3: 'drw': no such setting; did you mean draw?" in terminal.output
