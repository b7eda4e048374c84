"""Moves of my own from a board of a replay. The server keeps nothing, so each request has the whole line."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.exploring import Explore, Explored

from ..base import Failed, Screen, Sent
from .track import Track


class _Asked(NamedTuple):
    move: str
    failed: Failed
    sent: Future[None]


class Variation:
    """The table of an analysis board. `answered` is called after each answer from the server."""

    is_open = True

    def __init__(
        self, screen: Screen, track: Track, index: int, blind: bool, answered: Callable[[], object]
    ) -> None:
        self._screen, self._answered = screen, answered
        self._request = partial(Explore, track.positions[index], blind=blind)
        self.board, self.takes_back = track.boards[index], track.record.take_back
        self.moves: list[str] = []  # those that stand
        self.stopped = False  # whether a blind line has come to a card that it may not show
        self._line: list[str] = []  # every move that was accepted, undos included
        self._asked: deque[_Asked] = deque()

    @property
    def waits(self) -> bool:
        return bool(self._asked)

    def play(self, move: str, failed: Failed) -> Sent:
        self._asked.append(asked := _Asked(move, failed, Future()))
        if len(self._asked) == 1:
            self._send()
        return asked.sent

    def _send(self) -> None:
        request = self._request(" ".join([*self._line, self._asked[0].move]))
        self._screen.ask_patiently(request, Explored, self._played, self._refused)

    def _played(self, explored: Explored) -> None:
        asked = self._asked.popleft()
        asked.sent.set_result(None)
        self._line.append(asked.move)
        self.board, self.moves, self.stopped = explored.board, explored.moves, explored.stopped
        if self._asked:
            self._send()
        self._answered()

    def _refused(self, error: ThievesError) -> None:
        while self._asked:
            asked = self._asked.popleft()
            asked.sent.set_result(None)
            asked.failed(error)
            error = Refusal(RefusalCode.STALE, "the board changed")
        self._answered()
