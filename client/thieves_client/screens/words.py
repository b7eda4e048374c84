"""How cards, moves, places and players are put into words."""

import datetime
import shlex

from thieves_protocol.cards import FACE_DOWN, RANKS, rank_of, suit_of
from thieves_protocol.errors import BadInput
from thieves_protocol.messages.race import Board, Racer, RaceView, Sentence
from thieves_protocol.notation import DRAW, HOME, REDEAL, WASTE, Move, parse_move
from thieves_protocol.text import counted

from ..config.keys import Keymap
from .canvas import ACCENT, GOOD, WARNING, Span

SYMBOLS = "♣♦♥♠"

_TONES = {"plain": ACCENT, "good": GOOD, "warning": WARNING}


def card_name(card: int) -> str:
    """Put a space after it: some fonts draw a suit two cells wide."""
    return "??" if card >= FACE_DOWN else RANKS[rank_of(card) - 1] + SYMBOLS[suit_of(card)]


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def as_sentence(words: str) -> str:
    return words and f"{capitalised(words)}."


def day(date: int) -> str:
    return _local(date, "{0:%Y-%m-%d}")


def time_of_day(date: float) -> str:
    return _local(date, "{0:%H:%M %Z}")


def moment(date: int) -> str:
    return _local(date, "{0:%a} {0.day} {0:%b %H:%M %Z}") or "an unknown date"


def _local(unix_seconds: float, template: str) -> str:
    """In this machine's zone. A time of day names it, since the other players may be in others."""
    try:
        return template.format(datetime.datetime.fromtimestamp(unix_seconds).astimezone())
    except (OverflowError, OSError, ValueError):
        return ""


def as_move(text: str) -> Move | None:
    """None for `undo`, `auto` and the like."""
    try:
        return parse_move(text)
    except BadInput:
        return None


def pile_words(pile: int, keys: Keymap | None = None) -> str:
    """On a player's own board, a column is labelled with its key. Elsewhere it is counted from 1."""
    label = keys.column_label(pile) if keys and 0 <= pile < len(keys.columns) else pile + 1
    return {WASTE: "the waste", HOME: "home"}.get(pile) or f"column {label}"


def move_words(move: Move, card: int | None, keys: Keymap | None = None) -> str:
    cards = "a card" if card is None else card_name(card)
    if move.length > 1:
        cards += f" and {move.length - 1} more"
    if move.target == HOME:
        return f"{cards} home from {pile_words(move.source, keys)}"
    return f"{cards} from {pile_words(move.source, keys)} to {pile_words(move.target, keys)}"


def last_move(board: Board, keys: Keymap | None = None) -> str:
    move = as_move(board.last)
    if move is None:
        return {"undo": "Undone.", "auto": f"{counted(board.auto, 'safe card')} went home."}.get(
            board.last, ""
        )
    if move == REDEAL:
        return "Turned the waste over."
    if move == DRAW:
        words = "Drew a card" if board.card is None else f"Drew {card_name(board.card)}"
    else:
        words = move_words(move, board.card, keys)
    return f"{words} and {counted(board.auto, 'safe card')} home" if board.auto else words


def status_word(racer: Racer) -> str:
    """Nothing for someone who is simply racing."""
    if racer.away and racer.status in ("waiting", "ready", "racing"):
        return "away"
    return {"racing": "", "waiting": "not ready"}.get(racer.status, racer.status)


def table_name(race: RaceView, table: int) -> str:
    return race.table_names[table] if table < len(race.table_names) else f"Table {table + 1}"


def port_advice(port: int) -> str:
    return f"The public address must lead to port {port} on this machine."


def return_options(server: str | None, name: str | None) -> str:
    """The end of a command that leads back here."""
    given = {"--server": server, "--name": name}
    return "".join(f" {option} {shlex.quote(value)}" for option, value in given.items() if value)


def spoken(sentence: Sentence) -> Span:
    text = sentence.text.replace("{date}", moment(sentence.date)) if sentence.date else sentence.text
    return text, _TONES[sentence.tone]


def is_practice(race: RaceView) -> bool:
    return race.options.players == 1 and not race.event and not race.window
