"""One player's game: the board, the line that led to it, and what can be undone."""

from msgspec import Struct

from thieves_protocol.notation import STOCK, Move, parse_move, parse_pile_name

from .advice import safe_moves
from .board import Board
from .games import Game
from .moves import IllegalMove, expand, moved_card, shift
from .offers import best_move, moves_from


class Step(Struct, frozen=True, array_like=True, gc=False):
    """What an intent came to. Logs keep this, so that a later release's preferences cannot change a game."""

    undo: bool  # first take back the last turn
    move: str  # as the player would write it, or `auto`; empty for a plain undo
    singles: str  # the legal moves that it stands for, safe cards included, with spaces between
    auto: int = 0  # how many of them are safe cards


class Turn(Struct, frozen=True, gc=False):
    before: Board
    step: Step


class Patience(Struct, frozen=True, gc=False):
    board: Board
    line: str = ""  # the single moves that stand, a line of text for each turn
    moves: int = 0
    turns: tuple[Turn, ...] = ()  # those that can be undone
    undone: tuple[Step, ...] = ()
    last: Turn | None = None  # None at the deal and after an undo


def resolve(game: Game, patience: Patience, intent: str, auto: bool = False) -> Step:
    """What a move, a pile, `undo`, `redo`, `elsewhere` or `auto` comes to. Raises IllegalMove or BadInput."""
    board = patience.board
    word = intent.strip().lower()
    if word == "undo":
        _last_turn(patience)
        return Step(True, "", "")
    if word == "redo":
        if not patience.undone:
            raise IllegalMove("there is nothing to redo")
        again = patience.undone[-1]
        return Step(False, again.move, again.singles, again.auto)
    if word == "auto":
        safe = safe_moves(game, board)
        if not safe:
            raise IllegalMove("no card is safe to send home")
        return Step(False, "auto", " ".join(map(str, safe)), len(safe))
    if word == "elsewhere":
        turn = _last_turn(patience)
        return _step(game, turn.before, _next_place(game, turn), auto, undo=True)
    pile = parse_pile_name(word) if len(word) <= 3 else None
    move = parse_move(intent) if pile is None else best_move(game, board, pile)
    return _step(game, board, move, auto, undo=False)


def advance(patience: Patience, step: Step, free_undo: bool = False) -> Patience:
    """Play a resolved step. Without `free_undo`, a draw, a flip or the redeal closes undo behind it."""
    board, line, moves = patience.board, patience.line, patience.moves
    turns, undone = patience.turns, patience.undone
    if step.undo:
        turn = turns[-1]
        board, line, moves, turns = turn.before, line[: -len(turn.step.singles) - 1], moves - 1, turns[:-1]
        if not step.move:
            return Patience(board, line, moves, turns, (*undone, turn.step))
    turn = Turn(board, step)
    for single in step.singles.split():
        board = shift(board, parse_move(single))
    redone = bool(undone) and not step.undo and undone[-1].singles == step.singles
    turns = (*turns, turn) if free_undo or not shows_cards(turn.before, board) else ()
    return Patience(board, f"{line}{step.singles}\n", moves + 1, turns, undone[:-1] if redone else (), turn)


def shows_cards(before: Board, after: Board) -> bool:
    return len(before.stock) != len(after.stock) or before.hidden != after.hidden


def last_card(turn: Turn) -> int | None:
    return None if turn.step.move == "auto" else moved_card(turn.before, parse_move(turn.step.move))


def _step(game: Game, board: Board, move: Move, auto: bool, undo: bool) -> Step:
    singles = expand(game, board, move)
    safe: list[Move] = []
    # Auto-play would send a card that was just taken back straight home again.
    if auto and move.card is None:
        for single in singles:
            board = shift(board, single)
        safe = safe_moves(game, board)
    return Step(undo, str(move), " ".join(map(str, singles + safe)), len(safe))


def _last_turn(patience: Patience) -> Turn:
    if patience.turns:
        return patience.turns[-1]
    if patience.moves:
        raise IllegalMove("cannot undo past a draw, a turned card or the redeal")
    raise IllegalMove("there is nothing to undo")


def _next_place(game: Game, turn: Turn) -> Move:
    played = None if turn.step.move == "auto" else parse_move(turn.step.move)
    if played is None or STOCK in (played.source, played.target):
        raise IllegalMove("play a card first, then send it elsewhere")
    places = [move for move in moves_from(game, turn.before, played.source) if move[2:] == played[2:]]
    if len(places) < 2:
        raise IllegalMove("that card has no other place")
    return places[(places.index(played) + 1) % len(places)]
