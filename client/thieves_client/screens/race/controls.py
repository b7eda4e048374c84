"""The keys and clicks that move cards, in a game or on an analysis board."""

from functools import partial

from thieves_protocol.cards import RANKS, SUITS, parse_card
from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, STOCK, WASTE

from ...config.keys import latin
from ..base import Choice, Shell
from ..board.highlights import BUILDS, FILLS_A_SPACE, GOES_HOME, Highlights, last_spot, pile_cards
from ..canvas import WARNING, Span
from ..words import as_move, card_name, pile_words
from .key_repeat import KeyRepeat
from .move_queue import MoveQueue
from .pointer import Pointer


class Controls:
    def __init__(self, shell: Shell, moves: MoveQueue) -> None:
        self.shell, self._moves, self._keys = shell, moves, shell.settings.keys
        self.pointer = Pointer(shell, moves)
        self._repeat = KeyRepeat()
        self._finding: str | None = None  # the rank typed so far

    def choices(self, *early: Choice) -> list[Choice]:
        """`early` goes before the rarer keys, which a full key bar leaves out."""
        keys, pointer, board = self._keys, self.pointer, self._moves.shown()[0]
        width = len(board.columns)

        def intent(action: str, label: str = "") -> Choice:
            return Choice(keys.of(action), label, partial(self.play, action))

        span = f"{keys.column_label(0)}-{keys.column_label(min(width, 10) - 1)}"
        extra = "".join(map(keys.column_label, range(10, width)))
        redeal = "redeal" in board.offers
        return [
            Choice("", "play", self._explain, f"{span}{extra} {keys.shown('waste')}"),
            *(
                Choice(key, "", partial(pointer.choose, pile))
                for pile, key in enumerate(keys.columns[:width])
            ),
            Choice(keys.of("waste"), "", partial(pointer.choose, WASTE)),
            Choice(keys.of("home"), "", partial(pointer.choose, HOME)),
            intent("draw", "" if redeal else "draw"),
            intent("redeal", "redeal" if redeal else ""),
            intent("elsewhere", "elsewhere"),
            intent("undo", "undo"),
            intent("redo"),
            *early,
            intent("auto", "auto"),
            Choice(keys.of("find"), "find", self._start_finding),
            Choice(keys.of("move"), "move", pointer.start_picking),
            Choice("left", "", partial(pointer.step, -1)),
            Choice("right", "", partial(pointer.step, 1)),
            Choice("up", "", pointer.up),
            Choice("down", "", pointer.down),
            Choice("enter", "", pointer.enter),
            Choice("esc", "", pointer.cancel),
        ]

    def takes(self, key: str, meant: str) -> bool:
        """Whether a key is used up, as a held draw or as a part of a card to find. Call it for every key."""
        if meant not in self._keys.actions["draw"]:
            self._repeat.interrupt()
        elif self._repeat.is_held(self.shell.seconds()):
            self.shell.tell(f"Holding {self._keys.shown('draw')} draws no more: tap it for each card.")
            return True
        if self._finding is None or key.startswith("wheel"):
            return False
        self._find(key)
        return True

    def play(self, intent: str) -> None:
        self.pointer.put_down()
        self._moves.play(intent)

    def prompt(self) -> str:
        if self._finding is None:
            return self.pointer.prompt()
        wanted = "its suit: c, d, h or s" if self._finding else "its rank: a, 2 to 9, t, j, q or k"
        return f"Find {self._finding or 'a card'}: type {wanted}. Esc cancels."

    def highlights(self, board: Board) -> Highlights:
        pointer, keys = self.pointer, self._keys
        labels = {pile: keys.column_label(pile) for pile in range(len(board.columns))}
        labels |= {WASTE: keys.shown("waste"), STOCK: keys.shown("redeal")}
        highlights = Highlights(
            labels, self._playable(board), last_spot(board), pointer.picked, pointer.targets()
        )
        highlights.cursor, highlights.found, highlights.touch = pointer.cursor, pointer.found, pointer.touch
        return highlights

    def _playable(self, shown: Board) -> dict[int, Span]:
        """A sign for each pile's best offer. Piles that unanswered moves have changed get none."""
        offered = self._moves.table.board or shown
        signs: dict[int, Span] = {}
        for move in filter(None, map(as_move, offered.offers)):
            if move.source in signs or move.source in (STOCK, HOME) or move.target == STOCK:
                continue
            if all(pile_cards(offered, pile) == pile_cards(shown, pile) for pile in move[:2]):
                builds = BUILDS if pile_cards(shown, move.target) else FILLS_A_SPACE
                signs[move.source] = GOES_HOME if move.target == HOME else builds
        return signs

    def _explain(self) -> None:
        self.shell.tell("Press the key above a column, or click its last card.")

    def _start_finding(self) -> None:
        self.pointer.put_down()
        self._finding, self.pointer.found = "", None

    def _find(self, key: str) -> None:
        letter, rank = latin(key).upper(), self._finding
        self._finding = None
        if not rank and letter in (*RANKS, "1", "0"):
            self._finding = letter if letter in RANKS else "T"
        elif rank == "T" and letter == "0":
            self._finding = rank
        elif rank and letter in tuple(SUITS):
            self._show_found(parse_card(rank + letter))
        elif key not in ("esc", "backspace"):
            self.shell.tell("That is no card: type a rank and a suit, such as 7h or td.", WARNING)

    def _show_found(self, card: int) -> None:
        board = self._moves.shown()[0]
        self.pointer.found = card
        places = [
            pile_words(n, self._keys) for n, cards in enumerate(board.columns) for it in cards if it == card
        ]
        places += [
            f"waste, {n} deep" if n else "waste" for n, it in enumerate(board.waste[::-1]) if it == card
        ]
        suit, below = divmod(card, 13)
        places += ["home" for height in board.foundations[2 * suit : 2 * suit + 2] if height > below]
        if places:
            other = " The other is out of sight." if len(places) == 1 else ""
            self.shell.tell(f"{card_name(card)} is at: {'; '.join(places)}.{other} Esc clears.")
        else:
            self.shell.tell(f"Neither {card_name(card)} is in sight.")
