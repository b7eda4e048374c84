"""What small cards and large ones have in common."""

from functools import partial

from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.messages.race import Board, GameInfo
from thieves_protocol.notation import WASTE

from ..canvas import Area, Canvas
from ..words import card_name
from .highlights import Highlights, Spot


def clickable(canvas: Canvas, area: Area, highlights: Highlights, spot: Spot) -> None:
    highlights.areas[spot] = area
    if touch := highlights.touch:
        left, right = partial(touch, spot, False), partial(touch, spot, True)
        canvas.on_click(area.y, area.x, area.width, left, right, area.height)


def short_face(card: int) -> str:
    return "░░" if card >= FACE_DOWN else card_name(card)


def pass_words(game: GameInfo, board: Board) -> str:
    return f"pass {board.pass_number} of {game.passes}" if game.passes > 1 else ""


def can_redeal(game: GameInfo, board: Board) -> bool:
    return not board.stock and bool(board.waste) and board.pass_number < game.passes


def draw_buried_waste(
    canvas: Canvas, area: Area, waste: bytes, highlights: Highlights, skip: int = 0
) -> None:
    """All but the top card, in the order they will come up. The first `skip` places stay free."""
    across = max(area.width // 3, 1)
    for place, card in enumerate(waste[-2::-1], skip):
        row, column = divmod(place, across)
        if row < area.height:
            y, x, spot = area.y + row, area.x + 3 * column, Spot(WASTE, place - skip + 2)
            style = highlights.face(card, spot, "none")
            canvas.put(y, x, f"{short_face(card)} ", style)
            clickable(canvas, Area(y, x, 1, 3), highlights, spot)
