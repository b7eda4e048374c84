"""What `--json` says of a challenge, a daily race or a league's round."""

from collections.abc import Iterator

from thieves_protocol.messages.windows import WindowRow, WindowView

from ..model.windows import is_settling, may_begin, my_table
from .lines import JsonLine, Said, pick


def window_line(view: WindowView) -> JsonLine:
    players = [
        _row(row, view, "name turn" + " place home status time" * bool(row.place)) for row in view.rows
    ]
    fields = "window kind title phase closes_at turn seats played note commitment"
    fields += " day streak" if view.day else ""
    return {"type": "window", "game": view.game.name, "players": players} | pick(view, fields)


def window_lines(view: WindowView, verified: bool | None, said: Said) -> Iterator[JsonLine]:
    if may_begin(view) and said.is_news("seated", view.window):
        yield {"type": "seated"}
    if said.is_news("window", line := window_line(view)):
        yield line
    # The last to play gets only the final result, which is a moment away.
    if view.scores and not is_settling(view) and said.is_news("result", (view.window, view.phase == "over")):
        yield _result_line(view, verified)


def _result_line(view: WindowView, verified: bool | None) -> JsonLine:
    places = [
        _row(row, view, "name place home status time" + " rating rating_change" * bool(row.rating))
        for row in my_table(view)
        if row.place
    ]
    line: JsonLine = {"type": "result", "race": view.window, "places": places, "final": view.phase == "over"}
    line |= pick(view, "day streak share" if view.day else "", "void seed number")
    line |= {"par": view.par} if view.turn == "played" else {}
    return line | ({"verified": verified} if view.phase == "over" else {})


def _row(row: WindowRow, view: WindowView, fields: str) -> JsonLine:
    return pick(row, f"{fields} table" if view.kind == "round" else fields, "bot")
