"""Watching a race: as a spectator, or as a racer whose game has ended."""

from functools import partial

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Board, Focus, Hurry, Racer
from thieves_protocol.messages.session import Notice
from thieves_protocol.notation import WASTE
from thieves_protocol.text import counted, ordinal

from ..base import Choice
from ..board.flights import Flights
from ..board.highlights import Highlights, last_spot
from ..board.layout import Layout, lay_out
from ..canvas import ACCENT, BOLD, FAINT, PLAIN, WARNING, Area, Canvas, Span, wrap
from ..help import KeyHelp
from ..profile import ProfileScreen
from ..widgets import cycled
from ..words import as_move, as_sentence, last_move, status_word, table_name
from .chart import draw_chart
from .grid import Grid, choose, fit, in_duels
from .panel import draw_notes, draw_scores, strip_rows
from .stage import Stage, elapsed

_PANEL = 30
_CHART_AND_PANEL = 110
# The commentary keeps the lesser number of rows, so that the boards seldom move.
_COMMENTARY_ROWS = 2, 4
# With more seats than this, only the boards on screen are asked for.
_ALL_BOARDS = 16


class Watching(Stage):
    def open(self) -> None:
        self._seat: int | None = None  # None follows the leader
        # A racer who has ended wants to see those who play on, until they ask for the leader.
        self._skips_ended = self.race.you is not None
        self._chart = False
        self._single = False
        self._fit = 1
        self._focus: list[int] = []
        self._flights = Flights(self.shell.state.boards)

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
            Choice("l", "" if self._follows_leader else "leader", partial(self._show, None)),
            Choice("c", "boards" if self._chart else "chart", self._toggle_chart),
            Choice("s", "" if self._fit < 2 else "all boards" if self._single else "one board", self._toggle),
            Choice("p", "", self._open_profile),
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
            ("p", "that player's profile"),
            ("c", "the chart, or the boards"),
            ("s", "one board, or a grid"),
            (
                f"{self.shell.settings.keys.shown('chat')} {self.shell.settings.keys.shown('mute')}",
                "chat, mute",
            ),
            ("q", "the result" if self.shell.state.result else "leave"),
        ]

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, Board):
            self._flights.note(reply, self.shell.seconds())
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
        footer = self._footer(canvas.width - 2)
        # A racer who has ended is told so in a status of two rows.
        area = Area(1, 0, canvas.height - 3 - len(footer) - (self.race.you is not None), canvas.width)
        strip = area._replace(height=strip_rows(area.width, self.racers))
        under_strip = area._replace(y=area.y + strip.height, height=area.height - strip.height)
        grid = fit(under_strip, self.race.game, self.racers)
        self._fit = min(grid.across * grid.down, len(self.racers))
        shown = self._shown()
        beside = Area(2, area.width - _PANEL + 1, area.height - 1, _PANEL - 2)
        narrower = area._replace(width=area.width - _PANEL)
        if self._chart:
            panel, room = (beside, narrower) if area.width >= _CHART_AND_PANEL else (strip, under_strip)
            chart = room._replace(y=room.y + 1, height=min(room.height - 2, 30))
            draw_chart(
                canvas, chart, self.shell.state.chart, self.racers, elapsed(self.race, self.shell.now())
            )
        elif len(shown) > 1:
            roomy = narrower.width >= grid.across * grid.least_width
            panel, room = (beside, narrower) if roomy else (strip, under_strip)
            self._draw_grid(canvas, room, grid, shown)
        else:
            layout = self._lay_out(area, panel=True)
            assert layout.panel
            panel, room = (layout.panel, area) if layout.panel.height > 1 else (strip, under_strip)
            if panel is strip:
                layout = self._lay_out(room, panel=False)
            for racer in shown:
                self._draw_caption(canvas, room.y, layout.board.x + 1, layout.waste_width - 2, racer)
                self._draw_board(canvas, layout, racer)
        commentary = self.shell.state.commentary
        marked = [racer.seat for racer in shown]
        y = draw_scores(
            canvas, panel, self.racers, marked, self._show, commentary.stuck if commentary else ()
        )
        if panel is not strip:
            self.host.chat.draw(canvas, draw_notes(canvas, panel, y, [(self.audience(), FAINT)]))
        for y, (line, style) in enumerate(footer, area.y + area.height):
            canvas.put(y, 1, line, style)
        self.frame(canvas, self._status(shown, panel is strip))

    @property
    def _follows_leader(self) -> bool:
        return self._seat is None and not self._skips_ended

    def _shown(self) -> list[Racer]:
        """The chosen racer first, and then the best."""
        commentary = self.shell.state.commentary
        first = commentary.leader if commentary and self._follows_leader else self._seat

        def rank(racer: Racer) -> tuple[int, ...]:
            passed_over = (
                racer.status != "racing" if self._skips_ended else racer.status in ("forfeit", "absent")
            )
            return racer.seat != first, passed_over, -racer.home, racer.place

        racers = sorted((racer for racer in self.racers if not racer.ghost), key=rank)
        return choose(racers, 1 if self._single else max(self._fit, 1))

    def _footer(self, width: int) -> list[Span]:
        """The commentary, about the table on the screen if there is only one; and why a board is held."""
        state, shown = self.shell.state, [] if self._chart else self._shown()
        tables = state.commentary.tables if state.commentary and shown and not in_duels(shown) else {}
        least, most = _COMMENTARY_ROWS
        lines = wrap((tables and tables.get(shown[0].table)) or self.comment(), width)[:most]
        footer = [(line, ACCENT) for line in lines + [""] * (least - len(lines))]
        if self.race.options.watch != "fair":
            return footer
        boards = filter(None, (state.boards.get(racer.seat) for racer in shown))
        why = next((it.held for it in boards if it.held and it.columns), "")
        return [(as_sentence(why), WARNING), *footer]

    def _lay_out(self, area: Area, panel: bool) -> Layout:
        """Under a row for its caption."""
        area = area._replace(y=area.y + 1, height=area.height - 1)
        return lay_out(area, self.race.game, self.shell.settings.cards, panel)

    def _draw_grid(self, canvas: Canvas, area: Area, grid: Grid, shown: list[Racer]) -> None:
        # The order is by table and seat, so that boards do not swap places whenever the lead changes.
        in_order = sorted(shown, key=lambda racer: (racer.table, racer.seat))
        for racer, cell in zip(in_order, grid.cells(area, len(shown)), strict=True):
            canvas.on_click(
                cell.y, cell.x, cell.width, partial(self._enlarge, racer.seat), height=cell.height
            )
            self._draw_caption(canvas, cell.y, cell.x + 1, cell.width - 1, racer)
            self._draw_board(canvas, self._lay_out(cell, panel=False), racer)

    def _draw_caption(self, canvas: Canvas, y: int, x: int, width: int, racer: Racer) -> None:
        board = self.shell.state.boards.get(racer.seat)
        # An attempt has one seat, so its place says nothing of the window's table.
        facts = [ordinal(racer.place) if racer.place and not self.race.window else "", status_word(racer)]
        held = ""
        if board and board.columns:
            held = f"  held at move {board.moves}" if board.held else ""
            facts.append("" if held else f"move {board.moves}")
        table = f"{table_name(self.race, racer.table)}  " if any(it.table for it in self.racers) else ""
        start = canvas.put(y, x, table, BOLD)
        x_end = canvas.put(y, start, racer.name, ACCENT, width // 2)
        canvas.on_click(y, start, x_end - start, partial(self._open_profile, racer))
        spans = [(f"  {' · '.join(filter(None, facts))}", FAINT), (held, WARNING), (" " + "─" * width, FAINT)]
        for text, style in spans:
            x_end = canvas.put(y, x_end, text[: max(x + width - x_end, 0)], style)

    def _draw_board(self, canvas: Canvas, layout: Layout, racer: Racer) -> None:
        board, area = self.shell.state.boards.get(racer.seat), layout.board
        if board and board.columns:
            self._flights.draw(canvas, layout, board, _last_move_marked(board), self.shell.seconds())
            return
        why = f"This board is {board.held}." if board else "Waiting for this board."
        canvas.paragraphs(Area(area.y + 6, area.x + 3, area.height, area.width - 4), (why, WARNING))

    def _status(self, shown: list[Racer], crowded: bool) -> Span:
        """`crowded` is for when there is no panel to hold the chat and the audience."""
        state = self.shell.state
        if crowded and (chat := self.host.chat.fresh_line()):
            return chat
        if state.me and self.race.phase == "racing":
            return f"Your game has ended with {counted(state.me.home, 'card')} home. {self._way_out()}", BOLD
        board = state.boards.get(shown[0].seat) if len(shown) == 1 and not self._chart else None
        parts = [
            "Following the leader" if self._follows_leader and not (self.race.window or self._chart) else "",
            self.audience() if crowded else "",
            last_move(board) if board else "",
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
        seats = [racer.seat for racer in self.racers if not racer.ghost]
        if seats:
            self._show(cycled(seats, self._shown()[0].seat, by))

    def _show(self, seat: int | None) -> None:
        self._seat, self._chart, self._skips_ended = seat, False, False

    def _open_profile(self, racer: Racer | None = None) -> None:
        racer = racer or next(iter(self._shown()), None)
        if racer and not racer.bot:
            self.shell.push(ProfileScreen(self.shell, name=racer.name))

    def _enlarge(self, seat: int) -> None:
        self._seat, self._single = seat, True

    def _toggle_chart(self) -> None:
        self._chart = not self._chart

    def _toggle(self) -> None:
        self._single = not self._single


def _last_move_marked(board: Board) -> Highlights:
    """Its cards stand out, and so do the labels of the piles that it left and reached."""
    move = as_move(board.last)
    piles = [pile for pile in move[:2] if pile >= 0 or pile == WASTE] if move else []
    labels = {pile: "w" if pile == WASTE else str(pile + 1) for pile in piles}
    return Highlights(labels, last=last_spot(board), targets=[move.target] if move else ())
