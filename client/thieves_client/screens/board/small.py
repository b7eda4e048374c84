"""A board at one row a card, which fits 80x24."""

from thieves_protocol.cards import DECK_SIZE, FACE_DOWN
from thieves_protocol.messages.race import Board, GameInfo
from thieves_protocol.notation import HOME, STOCK, WASTE

from ..canvas import BOLD, CHOSEN, FAINT, GOOD, WARNING, Area, Canvas, Style
from ..words import SYMBOLS
from .highlights import SUIT_INKS, Highlights, Spot, folded, foundation_tops
from .parts import can_redeal, clickable, draw_buried_waste, pass_words, short_face

WASTE_ROWS = 3
_WIDE = 76


def draw(
    canvas: Canvas, area: Area, pitch: int, whole: int, game: GameInfo, board: Board, highlights: Highlights
) -> None:
    """`whole` is the width of the first row and of the waste, which may be more than the area's."""
    _draw_home(canvas, area._replace(width=whole), game, board, highlights)
    waste = Area(0, area.x + 1, 0, whole - 1)
    # The label and the top card take the places of three buried cards.
    needed = -(-(len(board.waste) + 2) // (waste.width // 3))
    spare = area.height - 2 - max(map(len, board.columns), default=0)
    rows = max(needed, min(spare, WASTE_ROWS), 1)
    _draw_waste(canvas, waste._replace(y=area.y + area.height - rows, height=rows), board.waste, highlights)
    for pile, cards in enumerate(board.columns):
        column = Area(area.y + 2, area.x + 1 + pile * pitch, area.height - 2 - rows, min(pitch, 5))
        canvas.put(area.y + 1, column.x - (pitch < 5), *highlights.label(pile))
        clickable(
            canvas,
            column._replace(y=area.y + 1, height=column.height + 1 if pile in highlights.targets else 2),
            highlights,
            Spot(pile),
        )
        _draw_column(canvas, column, pile, cards, highlights)


def _draw_home(canvas: Canvas, area: Area, game: GameInfo, board: Board, highlights: Highlights) -> None:
    wide = area.width >= _WIDE
    y, x = area.y, area.x + 1
    if wide:
        x = canvas.put(y, x, "HOME", _heading(highlights, HOME)) + 1
        clickable(canvas, Area(y, area.x + 1, 1, 5), highlights, Spot(HOME))
    for index, card in enumerate(foundation_tops(board)):
        spot = Spot(HOME, 1, card)
        if card is None:
            face, style = f"-{SYMBOLS[index // 2]}", Style(SUIT_INKS[index // 2])
        else:
            face, style = short_face(card), highlights.face(card, spot)
        end = canvas.put(y, x, f" {face} " if wide else f"{face} ", style)
        clickable(canvas, Area(y, x, 1, end - x), highlights, spot)
        x = end + (wide and index % 2)
    if not wide:
        x = canvas.put(y, x + 1, str(board.home), BOLD) + 1
        end = canvas.put(y, x, f"stock {board.stock}", FAINT)
        clickable(canvas, Area(y, x, 1, end - x), highlights, Spot(STOCK))
        return
    x = canvas.spans(y, x + 1, (str(board.home), BOLD), (f"/{DECK_SIZE}", FAINT))
    x = max(x + 1, area.x + 52)
    end = canvas.spans(y, x, ("STOCK", _heading(highlights, STOCK)), (f" {board.stock}", BOLD))
    if can_redeal(game, board) and STOCK in highlights.labels:
        end = canvas.put(y, end + 2, f"{highlights.labels[STOCK]} redeals", WARNING)
    else:
        end = canvas.put(y, end + 2, pass_words(game, board), FAINT)
    clickable(canvas, Area(y, x, 1, end - x), highlights, Spot(STOCK))


def _heading(highlights: Highlights, pile: int) -> Style:
    if highlights.cursor == pile:
        return CHOSEN
    return GOOD._replace(underline=True) if pile in highlights.targets else FAINT


def _draw_column(canvas: Canvas, area: Area, pile: int, cards: bytes, highlights: Highlights) -> None:
    roomy = area.width >= 5
    if not cards:
        canvas.put(area.y, area.x, "[  ]" if roomy else "[]", GOOD if pile in highlights.targets else FAINT)
    for y, index in enumerate(folded(cards, area.height), area.y):
        if isinstance(index, range):
            style = highlights.fold(cards[index.start : index.stop], "card" if roomy else "none")
            canvas.put(y, area.x, f"{'+' + str(len(index)):^4}" if roomy else f"+{len(index)}", style)
            continue
        card, spot = cards[index], Spot(pile, len(cards) - index)
        if roomy:
            face = "░░░░" if card >= FACE_DOWN else f" {short_face(card)} "
            canvas.put(y, area.x, face, highlights.face(card, spot))
        else:
            canvas.put(y, area.x, f"{short_face(card)} ", highlights.face(card, spot, "none"))
        clickable(canvas, Area(y, area.x, 1, area.width), highlights, spot)
        if spot.length == 1 and pile in highlights.playable:
            canvas.put(y, area.x + area.width - 1, *highlights.playable[pile])


def _draw_waste(canvas: Canvas, area: Area, waste: bytes, highlights: Highlights) -> None:
    canvas.put(area.y, area.x, *highlights.label(WASTE), width=3)
    if not waste:
        canvas.put(area.y, area.x + 3, "[  ]", FAINT)
        return
    canvas.put(area.y, area.x + 3, f" {short_face(waste[-1])} ", highlights.face(waste[-1], Spot(WASTE)))
    if WASTE in highlights.playable:
        canvas.put(area.y, area.x + 7, *highlights.playable[WASTE])
    clickable(canvas, Area(area.y, area.x, 1, 8), highlights, Spot(WASTE))
    draw_buried_waste(canvas, area, waste, highlights, skip=3)
