"""Sharing out a window between a board and the panel beside it."""

from typing import NamedTuple

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.race import Board, GameInfo

from ..canvas import Area, Canvas
from . import large, small
from .highlights import Highlights, last_spot

_LEAST_PANEL, _MOST_PANEL = 26, 40
_SMALL_PITCH = 5
_FOUNDATIONS = 8


class Layout(NamedTuple):
    game: GameInfo
    board: Area
    panel: Area | None  # one row high where there is no room beside the board
    pitch: int  # from one column to the next
    shapes: bool  # whether cards are drawn as cards
    waste_width: int  # small cards' waste runs on under the panel

    def draw(self, canvas: Canvas, board: Board, highlights: Highlights | None = None) -> None:
        """Without `highlights`, only the last move stands out."""
        highlights = highlights or Highlights(last=last_spot(board))
        if self.shapes:
            large.draw(canvas, self.board, self.pitch, self.game, board, highlights)
        else:
            small.draw(canvas, self.board, self.pitch, self.waste_width, self.game, board, highlights)


def lay_out(area: Area, game: GameInfo, cards: str, panel: bool = True) -> Layout:
    """`cards` is the setting of that name."""
    beside = _LEAST_PANEL + 3 if panel else 0
    if cards != "small" and area.height >= large.LEAST_HEIGHT:
        for pitch in (10, 8, 7) if area.height >= large.ROOMY_HEIGHT else (8, 7):
            width = max(
                max(game.columns, _FOUNDATIONS) * pitch,
                large.waste_width(pitch, DECK_SIZE - game.columns * game.depth),
            )
            if width + beside + 1 <= area.width:
                return _with_shapes(game, area, pitch, width, panel)
    if not panel:
        return Layout(game, area, None, min(max(area.width // game.columns, 3), 6), False, area.width)
    if game.columns * _SMALL_PITCH + beside > area.width:
        board = Area(area.y + 1, area.x, area.height - 1, area.width)
        pitch = min(area.width // game.columns, 6)
        return Layout(game, board, area._replace(height=1), pitch, False, area.width)
    pitch = min((area.width - beside) // game.columns, 6)
    width = max(game.columns * pitch, 50)
    panel_width = min(area.width - width - 3, _MOST_PANEL)
    whole = max(width + 3 + panel_width, min(area.width, 80))
    x, height = area.x + (area.width - whole) // 2, min(area.height, 23)
    side = Area(area.y + 1, x + width + 2, height - 1 - small.WASTE_ROWS, panel_width)
    return Layout(game, Area(area.y, x, height, width), side, pitch, False, whole)


def _with_shapes(game: GameInfo, area: Area, pitch: int, width: int, panel: bool) -> Layout:
    panel_width = min(area.width - width - 4, _MOST_PANEL) if panel else 0
    x = area.x + (area.width - width - (panel_width + 2 if panel else 0)) // 2
    board = Area(area.y + 1, x, area.height - 1, width)
    side = Area(board.y, x + width + 2, board.height - 1, panel_width) if panel else None
    return Layout(game, board, side, pitch, True, width)
