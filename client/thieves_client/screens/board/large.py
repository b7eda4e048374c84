"""A board of cards in their real shapes, for a window with room."""

from thieves_protocol.cards import FACE_DOWN, suit_of
from thieves_protocol.messages.race import Board, GameInfo
from thieves_protocol.notation import HOME, STOCK, WASTE

from ..canvas import CHOSEN, FAINT, GOOD, WARNING, Area, Canvas, Style
from ..words import SYMBOLS, card_name
from .highlights import BACK, SUIT_INKS, Highlights, Spot, folded, foundation_tops
from .parts import can_redeal, clickable, draw_buried_waste, pass_words

LEAST_HEIGHT = 26
_LEAST_CARD = 4
_TALL = 30
ROOMY_HEIGHT = 42


def waste_width(pitch: int, most_cards: int) -> int:
    """The width of a board that can show a waste of this many cards."""
    return 2 * pitch + 1 + 3 * -(-(most_cards - 1) // _LEAST_CARD)


def draw(
    canvas: Canvas, area: Area, pitch: int, game: GameInfo, board: Board, highlights: Highlights
) -> None:
    tall = area.height >= _TALL
    card = Area(area.y, area.x, _LEAST_CARD + tall + (pitch > 8), pitch - 1)
    left = area.x + (area.width - len(board.columns) * pitch) // 2
    _draw_foundations(canvas, card._replace(x=area.x + (area.width - 8 * pitch) // 2), board, highlights)
    card = card._replace(y=card.y + card.height + 1)
    _draw_stock(canvas, card, game, board, highlights)
    _draw_waste(canvas, card._replace(x=area.x + pitch), area.width - 2 * pitch - 1, board.waste, highlights)
    top = card.y + card.height + 1 + tall
    for pile, cards in enumerate(board.columns):
        column = Area(top, left + pile * pitch, area.y + area.height - top, card.width)
        _draw_label(canvas, column, highlights, pile)
        if pile in highlights.targets:
            clickable(canvas, column, highlights, Spot(pile))
        _draw_column(canvas, column, card.height, pile, cards, highlights)


def draw_card(canvas: Canvas, area: Area, name: str, suit: str, style: Style, whole: bool = True) -> None:
    """A whole card fills the area. Of a covered one, the area shows the top."""
    inner = area.width - 2
    edge = style._replace(ink=style.ink if style.reverse else "faint", bold=False, underline=False)
    blank = ("░" if style == BACK else " ") * inner
    for row in range(area.height):
        if row == 0:
            line = f"╭{'─' * inner}╮"
        else:
            line = f"╰{'─' * inner}╯" if whole and row == area.height - 1 else f"│{blank}│"
        canvas.put(area.y + row, area.x, line, edge)
    on_edge = area.height == 1 or (whole and area.height <= _LEAST_CARD)
    if name:
        canvas.put(area.y + (not on_edge), area.x + 1, f"{name} ", style)
    elif not whole and style == BACK and on_edge:
        canvas.put(area.y, area.x + 1, blank, edge)
    if suit and whole and area.height >= _LEAST_CARD:
        canvas.put(area.y + area.height - 2, area.x + inner - 1, suit, style._replace(underline=False))


def draw_face(
    canvas: Canvas, area: Area, card: int, spot: Spot, highlights: Highlights, whole: bool = True
) -> None:
    name, suit = ("", "") if card >= FACE_DOWN else (card_name(card), SYMBOLS[suit_of(card)])
    draw_card(canvas, area, name, suit, highlights.face(card, spot), whole)
    clickable(canvas, area, highlights, spot)
    if whole and spot.pile in highlights.playable:
        canvas.put(area.y + (area.height > 2), area.x + area.width, *highlights.playable[spot.pile])


def _draw_space(
    canvas: Canvas, area: Area, text: str, style: Style, highlights: Highlights, spot: Spot
) -> None:
    draw_card(canvas, area, "", "", FAINT)
    canvas.put(area.y + (area.height - 1) // 2, area.x + (area.width - len(text)) // 2, text, style)
    clickable(canvas, area, highlights, spot)


def _draw_label(canvas: Canvas, card: Area, highlights: Highlights, pile: int) -> None:
    text, style = highlights.label(pile)
    canvas.put(card.y - 1, card.x + max((card.width - len(text)) // 2, 0), text, style)
    clickable(canvas, card._replace(y=card.y - 1, height=1), highlights, Spot(pile))


def _draw_foundations(canvas: Canvas, first: Area, board: Board, highlights: Highlights) -> None:
    for index, card in enumerate(foundation_tops(board)):
        area = first._replace(x=first.x + index * (first.width + 1))
        if card is None:
            _draw_space(
                canvas, area, SYMBOLS[index // 2], Style(SUIT_INKS[index // 2]), highlights, Spot(HOME)
            )
        else:
            draw_face(canvas, area, card, Spot(HOME, 1, card), highlights)
    style = CHOSEN if highlights.cursor == HOME else GOOD if HOME in highlights.targets else FAINT
    text = f"{board.home} home"
    canvas.put(first.y - 1, first.x + 4 * (first.width + 1) - len(text) // 2 - 1, text, style)


def _draw_stock(canvas: Canvas, area: Area, game: GameInfo, board: Board, highlights: Highlights) -> None:
    if board.stock:
        draw_card(canvas, area, "", "", BACK)
        count = f"{board.stock:^{area.width - 2}}"
        middle = area.y + (area.height - 1) // 2
        canvas.put(middle, area.x + (area.width - len(count)) // 2, count, Style("text", "card", bold=True))
        clickable(canvas, area, highlights, Spot(STOCK))
    else:
        key = highlights.labels.get(STOCK, "")[: area.width - 2] if can_redeal(game, board) else ""
        _draw_space(canvas, area, key or "0", WARNING if key else FAINT, highlights, Spot(STOCK))
    words = "redeal" if can_redeal(game, board) else "stock"
    x = area.x + (area.width - len(words)) // 2
    canvas.put(area.y - 1, x, words, CHOSEN if highlights.cursor == STOCK else FAINT)
    canvas.put(area.y - 1, area.x + 2 * area.width + 3, pass_words(game, board), FAINT)


def _draw_waste(canvas: Canvas, top: Area, beside: int, waste: bytes, highlights: Highlights) -> None:
    _draw_label(canvas, top, highlights, WASTE)
    if not waste:
        _draw_space(canvas, top, "", FAINT, highlights, Spot(WASTE))
        return
    draw_face(canvas, top, waste[-1], Spot(WASTE), highlights)
    buried = Area(top.y + (top.height > _LEAST_CARD), top.x + top.width + 2, _LEAST_CARD, beside)
    draw_buried_waste(canvas, buried, waste, highlights)


def _draw_column(
    canvas: Canvas, area: Area, height: int, pile: int, cards: bytes, highlights: Highlights
) -> None:
    if not cards:
        _draw_space(canvas, area._replace(height=height), "", FAINT, highlights, Spot(pile))
        return
    # A long column first closes up, then cuts its last card short, and only then folds.
    rows = folded(cards, area.height - 1)
    step = 2 if height > _LEAST_CARD and 2 * (len(rows) - 1) + height <= area.height else 1
    for place, index in enumerate(rows):
        strip = area._replace(y=area.y + place * step, height=step)
        if isinstance(index, range):
            style = highlights.fold(cards[index.start : index.stop])
            draw_card(canvas, strip, f"+{len(index)}", "", style, whole=False)
        elif index < len(cards) - 1:
            draw_face(canvas, strip, cards[index], Spot(pile, len(cards) - index), highlights, whole=False)
        else:
            last = strip._replace(height=min(height, area.height - place * step))
            draw_face(canvas, last, cards[index], Spot(pile), highlights)
