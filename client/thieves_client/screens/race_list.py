"""Lists of races under way: public ones to watch, above the one that the server shows, and mine to resume."""

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import Featured, Listing, Lists
from thieves_protocol.messages.race import Resume, Watch
from thieves_protocol.times import clock_face

from .base import Choice, Screen, Shell
from .board.layout import lay_out
from .canvas import ACCENT, BOLD, CHOSEN, FAINT, PLAIN, WARNING, Area, Canvas, wrap
from .loading import after
from .race.panel import draw_scores
from .replay.screen import replay_of
from .widgets import SentList, draw_frame, left_edge

_ROWS_FOR_FEATURED = 17
_NONE_LIVE = "No public race is on just now."
_HINTS = "This list keeps itself up to date.", "For a private race: thieves watch INVITE"


class RaceList(Screen):
    def __init__(self, shell: Shell, mine: bool = False) -> None:
        super().__init__(shell)
        self._mine = mine
        self._races = SentList(self._enter, key=lambda it: it.race)
        self._featured = Featured()
        self.lists = ("mine",) if mine else ("live", "featured")

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Lists) and (races := reply.mine if self._mine else reply.live):
            self._races.show(races.races, races.more)
        if isinstance(reply, Lists) and reply.featured:
            self._featured = reply.featured

    def choices(self) -> list[Choice]:
        choices = self._races.choices("resume" if self._mine else "watch")
        if self._featured.race:
            label = "open the replay" if self._featured.replay else "watch this race"
            choices.append(Choice("f" if self._races.items else "enter f", label, self._open_featured))
        return [*choices, self.back()]

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width - 2, 120)
        x, races = left_edge(canvas, width), self._races.items
        rows = canvas.height - 6
        if self._featured.race:
            rows = min(len(races), rows - _ROWS_FOR_FEATURED + 1)
            self._draw_featured(canvas, 4 + rows)
        if races:
            canvas.put(2, x + 2, f"{'Game':<24}Players and cards home", FAINT)
            canvas.right(2, x + width, "watching       clock", FAINT)
        elif self._featured.race:
            canvas.put(2, x + 2, _NONE_LIVE if self._races.came else "One moment…", FAINT)
        elif self._mine:
            self._races.draw_if_empty(canvas, "Nothing to resume.")
        else:
            self._races.draw_if_empty(canvas, _NONE_LIVE, *_HINTS)
        for y, race, here in self._races.rows(canvas, 3, x, width, rows):
            canvas.put(y, x + 2, race.title or race.game, ACCENT if here else PLAIN, 23)
            canvas.put(y, x + 26, race.words, PLAIN, width - 44)
            canvas.right(y, x + width - 12, str(race.watchers or ""), FAINT)
            running = race.phase == "racing" and race.ends_at
            clock = clock_face(race.ends_at - self.shell.now()) if running else race.phase
            canvas.right(y, x + width, "" if race.practice else clock, FAINT)
        title = "Resume" if self._mine else "Live races"
        draw_frame(canvas, self, title, self.shell.server or "", advice=self._races.advice())

    def _draw_featured(self, canvas: Canvas, y: int) -> None:
        """The leader's board, beside the scores."""
        it = self._featured
        assert it.race
        label = " Replay " if it.replay else " Finished " if it.race.phase == "over" else " Live "
        leader, board = it.players[0], it.boards[0]
        title = f" {it.race.title or it.race.game.title}  "
        canvas.spans(y, 1, (label, CHOSEN), (title, BOLD), (f"{leader.name}'s board", FAINT))
        held = f"This board is {board.held}." if board.held else ""
        lines = [(line, PLAIN) for line in wrap(it.words, canvas.width - 2)[:2]]
        lines += [(line, WARNING) for line in wrap(held, canvas.width - 2)[:2] if line]
        area = Area(y + 1, 0, canvas.height - y - 3 - max(len(lines), 2), canvas.width)
        layout = lay_out(area, it.race.game, self.shell.settings.cards)
        assert layout.panel
        draw_scores(canvas, layout.panel, it.players, [leader.seat])
        if board.columns:
            layout.draw(canvas, board)
        for row, (line, style) in enumerate(lines, area.y + area.height):
            canvas.put(row, 1, line, style)

    def _open_featured(self) -> None:
        it, shell = self._featured, self.shell
        assert it.race
        id = it.race.race
        shell.push(replay_of(shell, id) if it.replay else after(shell, Watch(race=id)))

    def _enter(self, listing: Listing) -> None:
        request = Resume(listing.race) if self._mine else Watch(race=listing.race)
        self.shell.push(after(self.shell, request))
