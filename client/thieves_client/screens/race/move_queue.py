"""The moves that I have asked for and the server has not yet answered."""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple, Protocol

from thieves_protocol.cards import FACE_DOWN, NAMES, rank_of
from thieves_protocol.errors import Refusal, ThievesError, fill
from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, Move, pile_name
from thieves_protocol.text import counted

from ...config.keys import Keymap
from ..base import Failed, Sent, Shell
from ..board.highlights import descending_length, pile_cards
from ..canvas import WARNING
from ..words import SYMBOLS, card_name
from .prediction import offers_from, predict

_MOST_AHEAD = 400


class _QueuedMove(NamedTuple):
    intent: str
    loose: Move | None = None  # a move whose length, or whose card from home, the offers must supply
    seen: tuple[int, bytes] | None = None  # the pile, and its cards as shown when its key was pressed


class Table(Protocol):
    """Where the moves go: my race, or an analysis board."""

    @property
    def board(self) -> Board | None:
        """As the server last sent it."""

    @property
    def takes_back(self) -> bool: ...

    @property
    def is_open(self) -> bool: ...

    def play(self, move: str, failed: Failed) -> Sent: ...


class _MyRace:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    @property
    def board(self) -> Board | None:
        return self._shell.state.board

    @property
    def takes_back(self) -> bool:
        race = self._shell.state.race
        return race is None or race.options.take_back

    @property
    def is_open(self) -> bool:
        race, me = self._shell.state.race, self._shell.state.me
        return race is not None and race.phase != "over" and (me is None or me.status == "racing")

    def play(self, move: str, failed: Failed) -> Sent:
        return self._shell.play(move, self._shell.settings.auto_play, failed)


class MoveQueue:
    """Keys are played in the order typed. A refusal drops those behind it: they were for another board."""

    def __init__(self, shell: Shell, table: Table | None = None) -> None:
        self._shell, self.table = shell, table or _MyRace(shell)
        self._sent: list[tuple[str, Sent]] = []
        self._queued: deque[_QueuedMove] = deque()
        self._reason, self._dropped = "", 0
        self._last_act: Callable[[], None] | None = None

    def shown(self) -> tuple[Board, bool]:
        """My board as it will be, as far as can be told, and whether that takes in every key."""
        board = self.table.board
        assert board
        self._sent = [(intent, sent) for intent, sent in self._sent if not sent.done()]
        shown, whole = predict(board, [intent for intent, _ in self._sent])
        return shown, whole and not self._queued

    def play(self, intent: str) -> None:
        self._enqueue(_QueuedMove(intent))

    def play_pile(self, pile: int) -> None:
        shown, whole = self.shown()
        cards = pile_cards(shown, pile)
        at_risk = whole and cards and self._sent and self._shell.settings.auto_play
        self._enqueue(_QueuedMove(pile_name(pile), seen=(pile, cards) if at_risk else None))

    def place(self, move: Move) -> None:
        """Play an exact move. If its single card does not fit, the run that does is played."""
        shown, whole = self.shown()
        cards, onto = pile_cards(shown, move.source), pile_cards(shown, move.target)
        known = whole and cards and cards[-1] < FACE_DOWN and not self._shell.settings.auto_play
        single = known and (not onto or rank_of(onto[-1]) == rank_of(cards[-1]) + 1)
        loose = move.card is None if move.source == HOME else move.length == 1 and min(move[:2]) >= 0
        self._enqueue(_QueuedMove(str(move), loose=move if loose and not single else None))

    def after_queued_moves(self, act: Callable[[], None]) -> None:
        """Do this once every queued move has been sent, so that ending a game loses none of them."""
        self._last_act = act
        self.send_queued()

    def send_queued(self) -> None:
        """Send the keys that were waiting for a board."""
        while self._queued and (board := self.table.board):
            queued = self._queued[0]
            if (queued.loose or queued.seen) and any(not sent.done() for _, sent in self._sent):
                return
            self._queued.popleft()
            if intent := self._intent_for(queued, board):
                self._sent.append((intent, self.table.play(intent, self._failed)))
        if self._last_act and not self._queued:
            act, self._last_act = self._last_act, None
            act()

    def _enqueue(self, queued: _QueuedMove) -> None:
        blind = self._shell.state.link != "ok" and not self.shown()[1]
        if blind or len(self._queued) + len(self._sent) >= _MOST_AHEAD:
            self._shell.tell("Not played: your last move is still waiting for the server.", WARNING)
            return
        self._reason = ""
        self._queued.append(queued)
        self.send_queued()

    def _intent_for(self, queued: _QueuedMove, board: Board) -> str | None:
        if queued.seen and len(pile_cards(board, queued.seen[0])) < len(queued.seen[1]):
            # Auto-play has sent that card home already; the key must not fall on the one beneath.
            return None
        if queued.loose is None:
            return queued.intent
        fitting = [
            move for move in offers_from(board, queued.loose.source) if move.target == queued.loose.target
        ]
        if fitting:
            return str(min(fitting, key=lambda move: move.length))
        if queued.loose.source == HOME:
            self._failed(Refusal("illegal", "no card from home can go there"))
            return None
        return str(queued.loose._replace(length=_length_by_rank(board, queued.loose)))

    def _failed(self, error: ThievesError) -> None:
        if isinstance(error, Refusal) and error.code == "stale" and self._reason:
            self._dropped += 1
        else:
            self._reason, self._dropped = _as_on_board(error, self._shell.settings.keys), 0
        self._dropped += len(self._queued)
        self._queued.clear()
        note = f" ({counted(self._dropped, 'later key')} dropped)" if self._dropped else ""
        # Once my game has ended, the refusal would only cover the result's own status line.
        if self.table.is_open:
            self._shell.tell(self._reason + note, WARNING)


def _length_by_rank(board: Board, move: Move) -> int:
    """The run that the player must have meant, so that the server's reason is about that run."""
    cards, onto = pile_cards(board, move.source), pile_cards(board, move.target)
    length = rank_of(onto[-1]) - rank_of(cards[-1]) if cards and onto else 1
    return length if 1 < length <= descending_length(cards) else 1


def _as_on_board(error: ThievesError, keys: Keymap) -> str:
    """Why a move was refused, with its cards and its column as the board shows them."""
    if not isinstance(error, Refusal):
        return str(error)
    cards = {name: card_name(card) for card, name in enumerate(NAMES)}
    columns = {str(index + 1): keys.column_label(index) for index in range(len(keys.columns))}
    shown = {name: (columns if name == "column" else cards).get(it, it) for name, it in error.fields.items()}
    # Some fonts draw a suit two cells wide, over any mark that follows it.
    words = fill(error.template, shown)
    return re.sub(f"([{SYMBOLS}])([,:]?) ?", lambda it: f"{it[1]} {'· ' * (it[2] == ':')}", words)
