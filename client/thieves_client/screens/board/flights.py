"""Watched cards on their way from one pile to another."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from thieves_protocol.messages.race import Board
from thieves_protocol.notation import HOME, REDEAL, STOCK, WASTE

from ..canvas import Area, Canvas
from ..words import as_move
from . import large
from .highlights import Highlights, Spot, last_spot
from .layout import Layout
from .parts import short_face

_SECONDS = 0.25
# Boards that come closer together than this are one jump, and nothing travels.
_AT_ONCE = 0.05


class _Arrival(NamedTuple):
    board: Board
    at: float
    before: Board | None  # None unless a single move lies between the two


class Flights:
    """Times are in seconds."""

    def __init__(self, boards: dict[int, Board]) -> None:
        self._latest = {seat: _Arrival(board, -math.inf, None) for seat, board in boards.items()}

    def note(self, board: Board, now: float) -> None:
        old = self._latest.get(board.seat)
        before = None
        if old and old.board.columns and board.step == old.board.step + 1 and now - old.at >= _AT_ONCE:
            before = old.board
        self._latest[board.seat] = _Arrival(board, now, before)

    def draw(self, canvas: Canvas, layout: Layout, board: Board, marks: Highlights, now: float) -> None:
        """The board, which takes in its last move only once the card has landed."""
        _, at, before = self._latest.get(board.seat, (board, now, None))
        part, move, landing = (now - at) / _SECONDS, as_move(board.last), last_spot(board)
        if before and part < 1 and move and move != REDEAL and landing and board.card is not None:
            source = Spot(move.source, move.length)
            target = landing if landing.pile == HOME else landing._replace(card=None)
            start, end = _area_of(source, layout, before), _area_of(target, layout, board)
            if start and end:
                layout.draw(canvas, _lifted(source, before), Highlights(marks.labels, targets=marks.targets))
                y, x = round(start.y + (end.y - start.y) * part), round(start.x + (end.x - start.x) * part)
                if layout.shapes:
                    large.draw_face(canvas, end._replace(y=y, x=x), board.card, landing, marks)
                else:
                    canvas.put(y, x, f" {short_face(board.card)} ", marks.face(board.card, landing))
                canvas.moving = True
                return
        layout.draw(canvas, board, marks)


def _area_of(spot: Spot, layout: Layout, board: Board) -> Area | None:
    highlights = Highlights()
    layout.draw(Canvas(0, 0), board, highlights)
    return highlights.areas.get(spot)


def _lifted(spot: Spot, board: Board) -> Board:
    if spot.pile == STOCK:
        return replace(board, stock=board.stock - 1)
    if spot.pile == WASTE:
        return replace(board, waste=board.waste[:-1])
    columns = (it[: -spot.length] if pile == spot.pile else it for pile, it in enumerate(board.columns))
    return replace(board, columns=tuple(columns))
