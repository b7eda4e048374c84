"""What `--json` says of a challenge, a daily race or a league's round."""

from thieves_protocol.messages.windows import WindowRow, WindowView

from ..model.windows import is_settling, may_begin, my_table
from .event_lines import JsonLine


def window_line(view: WindowView) -> JsonLine:
    fields = ("window", "kind", "title", "phase", "closes_at", "turn", "seats", "played", "note")
    players = [
        {"name": row.name, "turn": row.turn} | (_place(row, view) if row.place else _seat(row, view))
        for row in view.rows
    ]
    return (
        {"type": "window", "game": view.game.name}
        | {name: getattr(view, name) for name in fields}
        | {"commitment": view.commitment.hex(), "players": players}
        | ({"day": view.day, "streak": view.streak} if view.day else {})
    )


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
    places = [_place(row, view) for row in my_table(view) if row.place]
    line: JsonLine = {"type": "result", "race": view.window, "places": places, "final": view.phase == "over"}
    if view.void:
        line["void"] = True
    if view.seed:
        line["seed"] = view.seed.hex()
    if view.number:
        line["number"] = view.number
    if view.phase == "over":
        line["verified"] = verified
    if view.day:
        line |= {"day": view.day, "streak": view.streak, "share": view.share}
    return line


def _seat(row: WindowRow, view: WindowView) -> JsonLine:
    return {
        **({"table": row.table} if view.kind == "round" else {}),
        **({"bot": row.bot} if row.bot else {}),
    }


def _place(row: WindowRow, view: WindowView) -> JsonLine:
    return {name: getattr(row, name) for name in ("name", "place", "home", "status", "time")} | _seat(
        row, view
    )
