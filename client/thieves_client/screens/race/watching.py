"""Watching a race: as a spectator, or as a racer whose game has ended."""

from functools import partial

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Board, Commentary, Focus, Hurry, Racer
from thieves_protocol.messages.session import Notice
from thieves_protocol.text import counted, ordinal

from ..base import Choice
from ..board.layout import lay_out
from ..canvas import ACCENT, BOLD, FAINT, PLAIN, WARNING, Area, Canvas, Span, wrap
from ..help import KeyHelp
from ..words import last_move, status_word
from .grid import Grid, choose, fit
from .panel import draw_notes, draw_scores
from .stage import Stage, StageHost, elapsed

_PANEL = 30
_CHART_AND_PANEL = 110
# In a lower window, the commentary borrows the status line for a few seconds.
_HEIGHT_FOR_COMMENTARY = 26
_COMMENTARY_SECONDS = 4
# With more seats than this, only the boards on screen are asked for.
_ALL_BOARDS = 16


class Watching(Stage):
    def __init__(self, host: StageHost) -> None:
        super().__init__(host)
        self._seat: int | None = None  # None follows the leader
        self._chart = False
        self._single = False
        self._fit = 1
        self._focus: list[int] = []
        self._commentary, self._commentary_until = "", 0.0

    def choices(self) -> list[Choice]:
        choices = [
            *(
                [Choice("enter", "skip to result", lambda: self.shell.send(Hurry()), "Enter")]
                * self.race.can_hurry
            ),
            Choice("right tab down", "" if self.race.window else "player", partial(self._step, 1), "← →"),
            Choice("left back-tab up", "", partial(self._step, -1)),
            *(
                Choice(str((n + 1) % 10), "", partial(self._show, it.seat))
                for n, it in enumerate(self.racers[:10])
            ),
            Choice("l", "" if self._seat is None else "follow leader", partial(self._show, None)),
            Choice("c", "boards" if self._chart else "chart", self._toggle_chart),
            Choice("s", "" if self._fit < 2 else "all boards" if self._single else "one board", self._toggle),
            *self.talk_choices(),
            self.help_choice(),
        ]
        if self.race.window:
            return [*choices, Choice("q Q esc", "back", self.host.leave)]
        if self.shell.state.result:
            return [
                *choices,
                Choice("q Q esc b", "result", partial(setattr, self.host, "shows_boards", False)),
            ]
        return [*choices, Choice("q Q", "leave", self.host.leave)]

    def key_help(self) -> KeyHelp:
        return [
            ("← → 1…0", "choose a player"),
            ("l", "follow the leader"),
            ("c", "the chart, or the boards"),
            ("s", "one board, or a grid"),
            (
                f"{self.shell.settings.keys.shown('chat')} {self.shell.settings.keys.shown('mute')}",
                "chat, mute",
            ),
            ("q", "the result" if self.shell.state.result else "leave"),
        ]

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Commentary):
            self._commentary, self._commentary_until = reply.text, self.shell.seconds() + _COMMENTARY_SECONDS
        elif isinstance(reply, Notice) and reply.code == "can-hurry":
            # That notice is worded for scripts. This screen's own status line names the key.
            self.shell.tell("")

    def tick(self) -> None:
        progress = self.shell.state.progress
        seats = sorted(racer.seat for racer in self._shown())
        if progress and progress.seats > _ALL_BOARDS and seats != self._focus:
            self._focus = seats
            self.shell.send(Focus(seats))

    def draw(self, canvas: Canvas) -> None:
        own_row = canvas.height >= _HEIGHT_FOR_COMMENTARY
        area = Area(1, 0, canvas.height - 3 - own_row, canvas.width)
        grid = fit(area._replace(height=area.height - 1), self.race.game, self.racers)
        self._fit = min(grid.across * grid.down, len(self.racers))
        shown = self._shown()
        if self._chart:
            panel = Area(2, canvas.width - 28, area.height - 1, 27)
            chart = Area(3, 0, min(area.height - 3, 30), canvas.width - 30)
            if canvas.width < _CHART_AND_PANEL:
                panel, chart = area._replace(height=1), chart._replace(width=canvas.width)
            self.host.chart.draw(canvas, chart, self.racers, elapsed(self.race, self.shell.now()))
        elif len(shown) > 1:
            panel = self._draw_grid(canvas, area, grid, shown)
        else:
            layout = lay_out(
                area._replace(y=2, height=area.height - 1), self.race.game, self.shell.settings.cards
            )
            assert layout.panel
            panel = layout.panel
            for racer in shown:
                self._draw_caption(canvas, 1, layout.board.x + 1, layout.waste_width - 2, racer)
                if board := self._board_or_why(canvas, layout.board, racer):
                    layout.draw(canvas, board)
        y = draw_scores(canvas, panel, self.racers, [racer.seat for racer in shown], self._show)
        if panel.height > 1:
            self.host.chat.draw(canvas, draw_notes(canvas, panel, y, [(self.audience(), FAINT)]))
        if own_row:
            canvas.put(canvas.height - 3, 1, self._commentary, ACCENT)
        fresh = not own_row and self.shell.seconds() < self._commentary_until
        self.frame(canvas, self._status(shown, panel, self._commentary if fresh else ""))

    def _shown(self) -> list[Racer]:
        """The chosen racer first, and then the best."""
        racers = sorted(self.racers, key=self._rank)
        if self._seat is not None:
            racers.sort(key=lambda racer: racer.seat != self._seat)
        racers = [racer for racer in racers if not racer.ghost]
        return choose(racers, 1 if self._single else max(self._fit, 1))

    def _rank(self, racer: Racer) -> tuple[int, ...]:
        """Across all tables. A racer who has ended follows the best of those still playing."""
        passed_over = (
            racer.status != "racing" if self.race.you is not None else racer.status in ("forfeit", "absent")
        )
        return passed_over, -racer.home, racer.place, self.host.chart.last_scored(racer.seat)

    def _draw_grid(self, canvas: Canvas, area: Area, grid: Grid, shown: list[Racer]) -> Area:
        """Returns the room that is left for the scores."""
        if area.width - _PANEL >= grid.across * grid.least_width:
            panel = Area(2, area.width - _PANEL + 1, area.height - 1, _PANEL - 2)
            area = area._replace(width=area.width - _PANEL)
        else:
            panel = area._replace(height=1)
            area = Area(area.y + 1, 0, area.height - 1, area.width)
        # The order is by table and seat, so that boards do not swap places whenever the lead changes.
        in_order = sorted(shown, key=lambda racer: (racer.table, racer.seat))
        for racer, cell in zip(in_order, grid.cells(area, len(shown)), strict=True):
            part = cell._replace(y=cell.y + 1, height=cell.height - 1)
            self._draw_caption(canvas, cell.y, part.x + 1, part.width - 1, racer)
            if board := self._board_or_why(canvas, part, racer):
                lay_out(part, self.race.game, self.shell.settings.cards, panel=False).draw(canvas, board)
            canvas.on_click(
                cell.y, cell.x, cell.width, partial(self._enlarge, racer.seat), height=cell.height
            )
        return panel

    def _draw_caption(self, canvas: Canvas, y: int, x: int, width: int, racer: Racer) -> None:
        board = self.shell.state.boards.get(racer.seat)
        # An attempt has one seat, so its place says nothing of the window's table.
        facts = [ordinal(racer.place) if racer.place and not self.race.window else "", status_word(racer)]
        held = ""
        if board and board.columns:
            held = f"  held at move {board.moves}" if board.held else ""
            facts.append("" if held else f"move {board.moves}")
        table = f"Table {racer.table + 1}  " if any(it.table for it in self.racers) else ""
        x_end = canvas.put(y, canvas.put(y, x, table, BOLD), racer.name, ACCENT, width // 2)
        spans = [(f"  {' · '.join(filter(None, facts))}", FAINT), (held, WARNING), (" " + "─" * width, FAINT)]
        for text, style in spans:
            x_end = canvas.put(y, x_end, text[: max(x + width - x_end, 0)], style)

    def _board_or_why(self, canvas: Canvas, area: Area, racer: Racer) -> Board | None:
        board = self.shell.state.boards.get(racer.seat)
        if board and board.columns:
            return board
        why = f"This board is {board.held}." if board else "Waiting for this board."
        for y, line in enumerate(wrap(why, area.width - 4), area.y + 6):
            canvas.put(y, area.x + 3, line, WARNING)
        return None

    def _status(self, shown: list[Racer], panel: Area, fresh_commentary: str) -> Span:
        state = self.shell.state
        if panel.height == 1 and (chat := self.host.chat.fresh_line()):
            return chat
        if fresh_commentary and not self.race.can_hurry:
            return fresh_commentary, ACCENT
        if state.me and self.race.phase == "racing":
            return f"Your game has ended with {counted(state.me.home, 'card')} home. {self._way_out()}", BOLD
        board = state.boards.get(shown[0].seat) if shown else None
        if board and board.held and board.columns:
            return f"{board.held}."[:1].upper() + board.held[1:], WARNING
        parts = [
            "Following the leader" if self._seat is None and not self.race.window else "",
            self.audience() if panel.height == 1 else "",
            last_move(board) if board and len(shown) == 1 else "",
        ]
        return " · ".join(filter(None, parts)), PLAIN

    def _way_out(self) -> str:
        """How the wait for the result ends."""
        people = [racer for racer in self.racers if racer.status == "racing" and not racer.bot]
        if self.race.can_hurry:
            return "Enter ends the games of those who have gone." if people else "Enter skips to the result."
        if not people or not all(racer.away for racer in people):
            return "The result comes when the rest have, or time is up."
        if self.race.rated or self.race.event:
            return "The rest are away: five minutes without a move end a game."
        return "The rest are away: after two minutes, you can end their games as they stand."

    def _step(self, by: int) -> None:
        seats = sorted(racer.seat for racer in self.racers if not racer.ghost)
        if seats:
            self._show(seats[(seats.index(self._shown()[0].seat) + by) % len(seats)])

    def _show(self, seat: int | None) -> None:
        self._seat, self._chart = seat, False

    def _enlarge(self, seat: int) -> None:
        self._seat, self._single = seat, True

    def _toggle_chart(self) -> None:
        self._chart = not self._chart

    def _toggle(self) -> None:
        self._single = not self._single
