"""A window's table. It is made from a view, so it cannot tell what the view keeps secret."""

from thieves_protocol.messages.tables import Cell, Column, Table
from thieves_protocol.messages.windows import WindowRow, WindowView
from thieves_protocol.times import clock_face

from ..tables import BLANK, Field, figures, tabulate

THIS_DEAL = "This deal"
_HIDDEN = "Scores show once your own game has ended, or nobody can still play."


def window_table(view: WindowView) -> Table:
    fields: list[Field[WindowRow]] = [
        (
            Column("Player"),
            lambda it: Cell(it.name, "name" if it.bot or view.event else "player", turn_word(it)),
        )
    ]
    if view.scores:
        fields = [
            figures("Place", lambda it: it.place or None, "faint"),
            *fields,
            figures("Home", lambda it: it.home if it.turn == "played" else None, "strong"),
            (
                Column(priority=1),
                lambda it: Cell(role="bar", value=it.home) if it.turn == "played" else BLANK,
            ),
            figures("At", lambda it: clock_face(it.time) if it.home else None, "faint"),
        ]
    if any(row.rating for row in view.rows):
        fields.append(figures("Rating", lambda it: it.rating and f"{it.rating} ({it.rating_change:+})"))
    if any(row.table for row in view.rows):
        fields.insert(0, figures("Table", lambda it: it.table + 1, "faint"))
    empty, note = ("Nobody played.", "") if view.scores else (_HIDDEN, _HIDDEN)
    table = tabulate(THIS_DEAL, view.rows, fields, empty, note, lambda it: it.name, lambda it: it.race)
    table.of = view.window
    return table


def turn_word(row: WindowRow) -> str:
    if row.status in ("won", "forfeit", "absent"):
        return row.status
    return {"waiting": "yet to play", "playing": "playing now"}.get(row.turn, row.turn)
