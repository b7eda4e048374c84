"""The real client in a pseudo-terminal, and the screen that a terminal would show."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

from thieves_client.config.keys import LAYOUTS
from thieves_protocol.notation import DRAW, HOME, WASTE
from thieves_protocol.shuffle import numbered_deck
from thieves_server.rules.board import deal
from thieves_server.rules.games import GAMES
from thieves_server.rules.moves import shift
from thieves_server.rules.offers import best_move
from thieves_server.solver.search import solve

KEYS = {"up": "\x1b[A", "down": "\x1b[B", "right": "\x1b[C", "left": "\x1b[D", "end": "\x1b[F"}
KEYS |= {"enter": "\r", "tab": "\t", "esc": "\x1b", "space": " ", "ctrl-c": "\x03", "ctrl-l": "\x0c"}
THIEVES = (sys.executable, "-m", "thieves_client")
_PATIENCE = 30
_REST_OF_A_FRAME = 0.002
# Run in the new session, so that the pseudo-terminal becomes its controlling terminal.
_ADOPT = 'exec "$@" <"$0" >"$0" 2>&1'


class _Screen(pyte.Screen):
    """pyte, with the three xterm sequences that ncurses uses and pyte lacks."""

    _last = " "

    def draw(self, data):
        super().draw(data)
        self._last = data[-1]

    def repeat(self, count=1, **_):
        self.draw(self._last * count)

    def scroll_up(self, count=1, **_):
        self._scroll(count, self.index, (self.margins or (0, self.lines - 1))[1])

    def scroll_down(self, count=1, **_):
        self._scroll(count, self.reverse_index, (self.margins or (0, 0))[0])

    def _scroll(self, count, step, edge):
        y, self.cursor.y = self.cursor.y, edge
        for _ in range(count or 1):
            step()
        self.cursor.y = y


class _Stream(pyte.ByteStream):
    csi = pyte.ByteStream.csi | {"b": "repeat", "S": "scroll_up", "T": "scroll_down"}
    events = pyte.ByteStream.events | {"repeat", "scroll_up", "scroll_down"}


class Terminal:
    """Runs `thieves ARGS` with its files in `home`. A variable set to None is left out of its environment."""

    def __init__(self, home, *args, size=(80, 24), env=None, cwd=None, program=THIEVES):
        self.output = b""
        self.heard_at = 0.0
        self.screen = _Screen(*size)
        self._stream = _Stream(self.screen)
        self._master, self._slave = pty.openpty()
        self._set_size(*size)
        self._modes = termios.tcgetattr(self._slave)
        variables = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        variables |= {"THIEVES_HOME": str(home), "HOME": str(home)}
        variables |= {"PYTHONPATH": os.environ.get("PYTHONPATH")} | (env or {})
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _ADOPT, os.ttyname(self._slave), *program, *map(str, args)],
            env={name: value for name, value in variables.items() if value is not None},
            cwd=cwd,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    @property
    def lines(self):
        return ["".join(cell.data for cell in self.cells(y)) for y in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines)

    @property
    def modes_restored(self):
        return termios.tcgetattr(self._slave) == self._modes

    def cells(self, y):
        row = self.screen.buffer[y]
        return [row[x] for x in range(self.screen.columns)]

    def type(self, text):
        os.write(self._master, text.encode())

    def press(self, *keys):
        self.type("".join(KEYS.get(key, key) for key in keys))

    def click(self, y, x, button=0):
        self.type(f"\x1b[<{button};{x + 1};{y + 1}M\x1b[<{button};{x + 1};{y + 1}m")

    def resize(self, width, height):
        self.screen.resize(height, width)
        self.screen.erase_in_display(2)
        self._set_size(width, height)

    def find(self, text, top=0):
        """The row and column where the text first shows."""
        for y in range(top, self.screen.lines):
            cells = [cell.data for cell in self.cells(y)]
            for x in range(len(cells)):
                if cells[x] and "".join(cells[x:]).startswith(text):
                    return y, x
        raise AssertionError(f"no {text!r} on the screen:\n{self.text}")

    def read(self, seconds=0.0):
        """Take in what the program has written, waiting this long for the first of it."""
        data = b""
        while select.select([self._master], [], [], _REST_OF_A_FRAME if data else seconds)[0]:
            data += os.read(self._master, 65536)
            self.heard_at = time.perf_counter()
        self.output += data
        self._stream.feed(data)
        return bool(data)

    def until(self, condition, what="the condition"):
        deadline = time.monotonic() + _PATIENCE
        self.read()
        while not (value := condition()):
            over = self.process.poll() is not None or time.monotonic() > deadline
            assert self.read(0.05) or not over, f"waited in vain for {what}:\n{self.text}"
            assert time.monotonic() < deadline + 1, f"waited in vain for {what}:\n{self.text}"
        return value

    def expect(self, pattern):
        """Wait until the screen matches a regular expression, and return the match."""
        return self.until(lambda: re.search(pattern, self.text), repr(pattern))

    def expect_gone(self, pattern):
        self.until(lambda: not re.search(pattern, self.text), f"the end of {pattern!r}")

    def exit_status(self):
        self.until(lambda: self.process.poll() is not None, "the program to end")
        self.read()
        return self.process.returncode

    def _set_size(self, width, height):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0))


def winning_game(number):
    """A win of a numbered Forty Thieves deal: each move, the keys that play it, and the board after it."""
    game = GAMES["forty-thieves"]
    board = deal(game, numbered_deck(number))
    keys = dict(enumerate(LAYOUTS["qwerty"])) | {WASTE: "w", HOME: "f"}
    for move in solve(game, board, lambda: False).moves:
        if move == DRAW:
            # An unused key first, so that draws typed at a script's speed are not taken for a held key.
            typed = "x "
        elif move == best_move(game, board, move.source):
            typed = keys[move.source]
        else:
            typed = f"m{keys[move.source]}{keys[move.target]}"
        board = shift(board, move)
        yield move, typed, board
