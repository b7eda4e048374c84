"""Drawing a replay: its boards, its players, its timeline and its status line."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.messages.exploring import Compared
from thieves_protocol.messages.race import GameInfo
from thieves_protocol.text import ordinal
from thieves_protocol.times import clock_face

from ..board.highlights import Highlights, Spot, last_spot
from ..board.layout import lay_out
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..widgets import draw_bar, draw_heading
from ..words import last_move
from .playback import Playback


def draw_boards(
    canvas: Canvas, playback: Playback, game: GameInfo, cards: str, touch: Callable[[Spot, bool], object]
) -> None:
    area = Area(1, 0, canvas.height - 4 - bool(playback.compared), canvas.width)
    if other := playback.compared:
        half = area.width // 2
        pair = (playback.track, playback.index), (other, other.beside(playback.track, playback.index))
        for side, (track, index) in enumerate(pair):
            part = Area(area.y + 1, side * half, area.height - 1, half)
            ended = " (ended)" if index == track.end else ""
            x = canvas.put(area.y, part.x + 1, track.name, BOLD if side else ACCENT, half - 22)
            canvas.put(area.y, x, f"  move {index}{ended}", FAINT)
            lay_out(part, track.game or game, cards, panel=False).draw(canvas, track.boards[index])
        for y in range(area.y, area.y + area.height):
            canvas.put(y, half, "│", FAINT)
        return
    layout = lay_out(area, game, cards)
    board = playback.track.boards[playback.index]
    layout.draw(canvas, board, Highlights(last=last_spot(board), touch=touch))
    assert layout.panel
    _draw_players(canvas, playback, layout.panel)


def _draw_players(canvas: Canvas, playback: Playback, area: Area) -> None:
    if area.height == 1:
        canvas.put(area.y, area.x + 1, playback.track.name, ACCENT)
        return
    draw_heading(canvas, area.y, area.x, area.width, "Players")
    start = max(playback.tracks.index(playback.track) - area.height + 2, 0)
    for y, track in enumerate(playback.tracks[start : start + area.height - 1], area.y + 1):
        chosen, record = track is playback.track, track.record
        label = f"{'▸' if chosen else ' '} {track.name}"
        canvas.put(y, area.x, label, ACCENT if chosen else PLAIN, area.width - 6)
        canvas.right(y, area.x + area.width, ordinal(record.place) if record.place else "", FAINT)
        canvas.on_click(y, area.x, area.width, partial(playback.show, track))


def draw_turning_point(canvas: Canvas, turn: Compared) -> None:
    key = [] if turn.draw is None else [("t ", ACCENT)]
    canvas.spans(canvas.height - 4, 1, *key, (turn.words, BOLD), width=canvas.width - 2)


def draw_timeline(canvas: Canvas, playback: Playback) -> None:
    track, y = playback.track, canvas.height - 3
    time = track.time_at(playback.index)
    words = f"move {playback.index}/{track.end}  draw {track.draws_at(playback.index)}"
    words += "" if time is None else f"  {clock_face(time)}"
    words += "" if playback.due is None else f"  {playback.speed:g}×"
    width, end = canvas.width - 38, max(track.end, 1)
    draw_bar(canvas, y, 1, width, playback.index / end)
    canvas.put(y, width + 3, words, FAINT)
    for x in range(width):
        canvas.on_click(y, 1 + x, 1, partial(playback.go, round(x * end / (width - 1))))
    for index, sign, style in (
        (track.review.winnable_until if track.review else None, "w", GOOD),
        (playback.divergence(), "×", WARNING),
    ):
        if index is not None:
            canvas.put(y, 1 + round(index * (width - 1) / end), sign, style._replace(reverse=True))


def status(playback: Playback) -> Span:
    track = playback.track
    if not track.boards:
        return f"Setting out the cards… {track.share_traced:.0%}", FAINT
    moved = last_move(track.boards[playback.index]) or "The deal."
    if not playback.compared:
        return moved, PLAIN
    divergence = playback.divergence()
    if divergence is None:
        return f"{moved} · The two games never diverge.", PLAIN
    if divergence == playback.index:
        return f"First divergence: {moved}", WARNING
    return f"{moved} · × first divergence: draw {track.draws_at(divergence)}", PLAIN
