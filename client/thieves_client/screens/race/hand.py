"""The moves that I have asked for and the server has not yet answered."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from thieves_protocol.cards import FACE_DOWN, rank_of
from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, Move, pile_name

from ..base import Sent, Shell
from ..canvas import WARNING
from ..table.marks import falling, pile_cards
from ..words import counted, with_suits
from .foresight import foresee, offers_from

_MOST_AHEAD = 400


class _Wish(NamedTuple):
    intent: str
    loose: Move | None = None  # a move whose length, or whose card from home, the offers must supply
    seen: tuple[int, bytes] | None = None  # the pile, and its cards as shown when its key was pressed


class Hand:
    """Keys are played in the order typed. A refusal drops those behind it: they were for another board."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._sent: list[tuple[str, Sent]] = []
        self._held: deque[_Wish] = deque()
        self._reason, self._dropped = "", 0
        self._last_act: Callable[[], None] | None = None

    def shown(self) -> tuple[Board, bool]:
        """My board as it will be, as far as can be told, and whether that takes in every key."""
        board = self._shell.state.board
        assert board
        self._sent = [(intent, sent) for intent, sent in self._sent if not sent.done()]
        shown, whole = foresee(board, [intent for intent, _ in self._sent])
        return shown, whole and not self._held

    def play(self, intent: str) -> None:
        self._wish(_Wish(intent))

    def play_pile(self, pile: int) -> None:
        shown, whole = self.shown()
        cards = pile_cards(shown, pile)
        at_risk = whole and cards and self._sent and self._shell.settings.auto_play
        self._wish(_Wish(pile_name(pile), seen=(pile, cards) if at_risk else None))

    def place(self, move: Move) -> None:
        """A single card that does not fit stands for the run that does."""
        shown, whole = self.shown()
        cards, onto = pile_cards(shown, move.source), pile_cards(shown, move.target)
        known = whole and cards and cards[-1] < FACE_DOWN and not self._shell.settings.auto_play
        single = known and (not onto or rank_of(onto[-1]) == rank_of(cards[-1]) + 1)
        loose = move.card is None if move.source == HOME else move.length == 1 and min(move[:2]) >= 0
        self._wish(_Wish(str(move), loose=move if loose and not single else None))

    def after_my_keys(self, act: Callable[[], None]) -> None:
        """An ending must not overtake the keys that still wait for a board."""
        self._last_act = act
        self.carry_on()

    def carry_on(self) -> None:
        """Send the keys that were waiting for a board."""
        while self._held and (board := self._shell.state.board):
            wish = self._held[0]
            if (wish.loose or wish.seen) and any(not sent.done() for _, sent in self._sent):
                return
            self._held.popleft()
            if intent := self._spell(wish, board):
                self._sent.append(
                    (intent, self._shell.play(intent, self._shell.settings.auto_play, self._failed))
                )
        if self._last_act and not self._held:
            act, self._last_act = self._last_act, None
            act()

    def _wish(self, wish: _Wish) -> None:
        blind = self._shell.state.link != "ok" and not self.shown()[1]
        if blind or len(self._held) + len(self._sent) >= _MOST_AHEAD:
            self._shell.tell("Not played: your last move is still waiting for the server.", WARNING)
            return
        self._reason = ""
        self._held.append(wish)
        self.carry_on()

    def _spell(self, wish: _Wish, board: Board) -> str | None:
        if wish.seen and len(pile_cards(board, wish.seen[0])) < len(wish.seen[1]):
            # Auto-play has sent that card home already; the key must not fall on the one beneath.
            return None
        if wish.loose is None:
            return wish.intent
        fitting = [move for move in offers_from(board, wish.loose.source) if move.target == wish.loose.target]
        if fitting:
            return str(min(fitting, key=lambda move: move.length))
        if wish.loose.source == HOME:
            self._failed(Refusal("illegal", "no card from home can go there"))
            return None
        return str(wish.loose._replace(length=_length_by_rank(board, wish.loose)))

    def _failed(self, error: ThievesError) -> None:
        if isinstance(error, Refusal) and error.code == "stale" and self._reason:
            self._dropped += 1
        else:
            self._reason, self._dropped = with_suits(str(error)), 0
        self._dropped += len(self._held)
        self._held.clear()
        note = f" ({counted(self._dropped, 'later key')} dropped)" if self._dropped else ""
        self._shell.tell(self._reason + note, WARNING)


def _length_by_rank(board: Board, move: Move) -> int:
    """The run that the player must have meant, so that the server's reason is about that run."""
    cards, onto = pile_cards(board, move.source), pile_cards(board, move.target)
    length = rank_of(onto[-1]) - rank_of(cards[-1]) if cards and onto else 1
    return length if 1 < length <= falling(cards) else 1
