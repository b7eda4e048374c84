import contextlib
import itertools

import pytest

from tests.support.servers import Server
from tests.support.terminal import Terminal

_visitors = itertools.count(1)


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """One server for a file's tests, since starting one takes longer than most of them."""
    with Server(tmp_path_factory.mktemp("club"), "--bot-pace", "0.02", "--max-rate", "1000") as server:
        yield server


@pytest.fixture
def thieves(home, tmp_path):
    """Starts the client in a terminal, and ends it with the test."""
    with contextlib.ExitStack() as stack:

        def start(*args, **options):
            return stack.enter_context(Terminal(home, *args, cwd=tmp_path, **options))

        yield start


@pytest.fixture
def solo(thieves, club):
    """A new player's practice game, with the cards on the screen."""

    def start(*args, deal=1, place=club.place, **options):
        name = f"Player {next(_visitors)}"
        terminal = thieves("solo", "--deal", deal, "--server", place, "--name", name, *args, **options)
        terminal.expect("0 moves|0/104")
        terminal.expect("Q end")
        return terminal

    return start
