"""What `--json` says of a challenge, a daily race or a league's round."""

from thieves_protocol.messages.windows import WindowRow, WindowView

from ..model.windows import is_settling, may_begin, my_table
from .event_lines import JsonLine, pick


def window_line(view: WindowView) -> JsonLine:
    players = [
        _row(row, view, "name turn" + " place home status time" * bool(row.place)) for row in view.rows
    ]
    fields = "window kind title phase closes_at turn seats played note commitment" + " day streak" * bool(
        view.day
    )
    return {"type": "window", "game": view.game.name, "players": players} | pick(view, fields)


class WindowLines:
    """Each thing is said once, though a reconnect brings it again."""

    def __init__(self) -> None:
        self._window: JsonLine = {}
        self._seated = ""
        self._result: tuple[str, bool] | None = None

    def of(self, view: WindowView, verified: bool | None) -> list[JsonLine]:
        lines: list[JsonLine] = []
        if may_begin(view) and view.window != self._seated:
            self._seated = view.window
            lines.append({"type": "seated"})
        if window_line(view) != self._window:
            self._window = window_line(view)
            lines.append(self._window)
        result = view.window, view.phase == "over"
        # The last to play gets only the final result, which is a moment away.
        if view.scores and not is_settling(view) and result != self._result:
            self._result = result
            lines.append(_result_line(view, verified))
        return lines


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
