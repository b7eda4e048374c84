"""The frames that each follower of a window should have. These are pure functions of the window's state."""

from msgspec import Raw
from msgspec.structs import replace

from thieves_protocol import codec
from thieves_protocol.messages.windows import WindowRow

from ...domain.window import views, words
from ...domain.window.attempts import Attempt
from ...domain.window.state import Window
from ...domain.window.views import Sheet
from ..live.delivery import Frames

VIEW = 0

# An attempt and its place.
Row = tuple[Attempt, int]


class WindowFrames:
    """One state of a window. Its rows are encoded once with scores, and once without."""

    def __init__(self, window: Window, sheet: Sheet) -> None:
        self.window, self.sheet = window, sheet
        self.rows: dict[str, Row] = {row[0].player: row for row in sheet.rows}
        self._shared: dict[bool, tuple[list[WindowRow], list[Raw], dict[WindowRow, int]]] = {}

    def for_follower(self, own: Row | None, streak: int) -> Frames:
        """In a daily race, the follower's `own` row need not be one of the sheet's."""
        mine = own[0] if own else None
        shown = [own] if own and (own[0].ended or own[0].player in self.rows) else []
        view = views.window_view(self.window, Sheet(self.sheet.tally, shown), mine, streak)
        if view.scores not in self._shared:
            all_rows = [
                replace(it, you=False) for it in views.window_view(self.window, self.sheet, mine).rows
            ]
            positions = {row: index for index, row in enumerate(all_rows)}
            self._shared[view.scores] = all_rows, [Raw(codec.encode(row)) for row in all_rows], positions
        all_rows, rows, positions = self._shared[view.scores]
        view.headline = words.headline(view, all_rows)
        # The follower's own row takes the place of the shared one, or else comes last.
        at = positions.get(replace(view.rows[0], you=False), len(rows)) if view.rows else len(rows)
        return {VIEW: codec.encode(replace(view, rows=[*rows[:at], *view.rows, *rows[at + 1 :]]))}
