"""The frames that each follower of a window should have. These are pure functions of the window's state."""

from functools import cached_property

from msgspec import Raw
from msgspec.structs import replace

from thieves_protocol import codec
from thieves_protocol.messages.race import Sentence
from thieves_protocol.messages.windows import WindowView

from ...domain.window import views, words
from ...domain.window.attempts import Attempt
from ...domain.window.state import Window
from ...domain.window.tables import window_table
from ...domain.window.views import Sheet
from ..live.delivery import Frames

VIEW, TABLE = range(2)

# An attempt and its place.
Row = tuple[Attempt, int]


class Shared:
    """What is the same for all who may see a window's scores, or for all who may not."""

    def __init__(self, view: WindowView) -> None:
        self.view = replace(view, rows=[replace(it, you=False) for it in view.rows])
        self.encoded = [Raw(codec.encode(row)) for row in self.view.rows]
        self.positions = {row: index for index, row in enumerate(self.view.rows)}

    @cached_property
    def table(self) -> bytes:
        return codec.encode(window_table(self.view))


class WindowFrames:
    """One state of a window. Its rows are encoded once with scores, and once without."""

    def __init__(self, window: Window, sheet: Sheet, correction: str = "") -> None:
        self.window, self.sheet, self.correction = window, sheet, correction
        self.rows: dict[str, Row] = {row[0].player: row for row in sheet.rows}
        self._shared: dict[bool, Shared] = {}

    def shared(self, own: Row | None) -> Shared:
        mine = own[0] if own else None
        scores = views.may_see_scores(self.window, mine)
        if self.window.plan.rated and not scores:
            return Shared(views.window_view(self.window, self.sheet, mine))
        if scores not in self._shared:
            self._shared[scores] = Shared(views.window_view(self.window, self.sheet, mine))
        return self._shared[scores]

    def for_follower(self, own: Row | None, streak: int, with_table: bool) -> Frames:
        """In a daily race, the follower's `own` row need not be one of the sheet's."""
        mine, shared = own[0] if own else None, self.shared(own)
        shown = [own] if own and (own[0].ended or own[0].player in self.rows) else []
        view = views.window_view(self.window, Sheet(self.sheet.tally, shown), mine, streak)
        rows, view.note = shared.encoded, shared.view.note
        view.headline = words.headline(view, shared.view.rows)
        if self.correction:
            view.note, view.headline = self.correction, Sentence("This round's results have been corrected.")
        # The follower's own row takes the place of the shared one, or else comes last.
        at = shared.positions.get(replace(view.rows[0], you=False), len(rows)) if view.rows else len(rows)
        due: Frames = {VIEW: codec.encode(replace(view, rows=[*rows[:at], *view.rows, *rows[at + 1 :]]))}
        if with_table:
            last = view.rows if at == len(rows) else []
            due[TABLE] = window_table(replace(view, rows=shared.view.rows + last)) if last else shared.table
        return due
