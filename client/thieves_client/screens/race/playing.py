"""Playing my own board."""

from functools import partial

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Advice, Board, Cancel, Done, Forfeit, Hint
from thieves_protocol.notation import DRAW, REDEAL, Move
from thieves_protocol.text import counted

from ..base import Choice
from ..board.highlights import Highlights, Spot, pile_cards
from ..board.layout import lay_out
from ..canvas import ACCENT, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..prompts import Confirm
from ..widgets import draw_heading, draw_score
from ..words import as_move, is_practice, last_move, move_words
from .controls import Controls
from .move_queue import MoveQueue
from .panel import draw_notes, draw_scores, gap_words
from .practice import deal_again
from .stage import Stage
from .tips import Tips

_TIPS_SEEN = "tips"
_MOVES_TO_LEARN = 5


class Playing(Stage):
    def open(self) -> None:
        self._keys = self.shell.settings.keys
        self._moves = MoveQueue(self.shell)
        self._controls = Controls(self.shell, self._moves)
        self._tips = None if self.shell.recall(_TIPS_SEEN) else Tips(self._keys)
        self._learnt = self._tips is None
        self._hint: tuple[int, Move] | None = None

    def choices(self) -> list[Choice]:
        keys, practice = self._keys, is_practice(self.race)
        hint = Choice(keys.of("hint"), "hint" if practice else "", self._ask_hint)
        new_deal = Choice(keys.of("new_deal"), "new deal", self._ask_new_deal)
        return [
            *self._controls.choices(hint),
            *([new_deal] if practice else self.talk_choices()),
            Choice(keys.of("auto_play"), "", self._toggle_auto_play),
            self.help_choice(),
            Choice(keys.of("end"), "end", self._ask_end),
        ]

    def press(self, key: str) -> None:
        if not self._controls.takes(key, self.key_meant(key)):
            super().press(key)

    def clock(self) -> Span | None:
        """Practice has none, unless there is a ghost to keep up with."""
        return None if is_practice(self.race) and len(self.racers) < 2 else super().clock()

    def hear(self, reply: Reply) -> None:
        self.tick()
        if isinstance(reply, Board) and not self._learnt and reply.step >= _MOVES_TO_LEARN:
            self._learnt = True
            self.shell.remember(_TIPS_SEEN, "seen")

    def tick(self) -> None:
        # While a link comes back, the board is ahead of the moves that the client counts as unanswered.
        if self.shell.state.link == "ok":
            self._moves.send_queued()

    def draw(self, canvas: Canvas) -> None:
        board = self._moves.shown()[0]
        area = Area(1, 0, canvas.height - 3, canvas.width)
        layout = lay_out(area, self.race.game, self.shell.settings.cards)
        layout.draw(canvas, board, self._highlights(board))
        assert layout.panel
        self._draw_panel(canvas, layout.panel, board)
        chat = self.host.chat.fresh_line() if layout.panel.height == 1 or len(self.racers) > 8 else None
        self.frame(canvas, self._status(board, chat))

    def _highlights(self, board: Board) -> Highlights:
        highlights = self._controls.highlights(board)
        if (
            self._hint
            and self._hint[0] == board.step
            and board is self.shell.state.board
            and not highlights.picked
        ):
            move = self._hint[1]
            highlights.picked, highlights.targets = Spot(move.source, move.length, move.card), [move.target]
        return highlights

    def _draw_panel(self, canvas: Canvas, area: Area, board: Board) -> None:
        state, practice = self.shell.state, is_practice(self.race)
        alone = practice and not any(racer.ghost for racer in self.racers)
        if not alone:
            y = draw_scores(canvas, area, self.racers, [board.seat])
        elif area.height > 1:
            draw_heading(canvas, area.y, area.x, area.width, "Practice")
            canvas.spans(area.y + 1, area.x, (str(board.home), BOLD), (f" of {DECK_SIZE} cards home", FAINT))
            draw_score(canvas, area.y + 2, area.x, area.width, board.home, mine=True)
            y = area.y + 3
        if area.height == 1:
            return
        notes = [
            (gap_words(self.racers, state.me) if state.me and not alone else "", PLAIN),
            (counted(board.moves, "move") + (f", {board.undo} to undo" if board.undo else ""), FAINT),
            ("Auto-play is on" if self.shell.settings.auto_play else "", FAINT),
            (self.audience(), FAINT),
        ]
        room = draw_notes(canvas, area, y, notes)
        if not practice:
            self.host.chat.draw(canvas, room)

    def _status(self, board: Board, chat: Span | None) -> Span:
        if prompt := self._controls.prompt():
            return prompt, ACCENT
        if board.stuck:
            undo = f"{self._keys.shown('undo')} undoes, " if board.undo else ""
            return f"No progress possible: {undo}{self._keys.shown('end')} ends your game.", WARNING
        if chat:
            return chat
        if self._tips and (tip := self._tips.tip(board)):
            return f"Tip: {tip}", GOOD._replace(bold=False)
        return last_move(board, self._keys), PLAIN

    def _toggle_auto_play(self) -> None:
        settings = self.shell.settings
        settings.auto_play = not settings.auto_play
        self.shell.tell("Auto-play is on: safe cards go home." if settings.auto_play else "Auto-play is off.")

    def _ask_hint(self) -> None:
        self.shell.tell("Thinking…", FAINT)
        self.shell.ask(Hint(), Advice, self._show_hint)

    def _show_hint(self, advice: Advice) -> None:
        board, move = self.shell.state.board, as_move(advice.move)
        if board is None or board.step != advice.step:
            self.shell.tell("The hint was for an earlier board: ask again.")
            return
        if move is None:
            self.shell.tell("Hint: nothing seems to help from here.", GOOD)
        elif move in (DRAW, REDEAL):
            self.shell.tell(f"Hint: {move}, with {self._keys.shown(str(move))}. {advice.reason}", GOOD)
        else:
            self._hint = board.step, move
            card = pile_cards(board, move.source)[-move.length] if move.card is None else move.card
            self.shell.tell(f"Hint: {move_words(move, card, self._keys)}. {advice.reason}", GOOD)

    def _ask_new_deal(self) -> None:
        again = Choice("y Y", "new deal", partial(deal_again, self.shell, self.race))
        same = Choice("r R", "restart this deal", partial(deal_again, self.shell, self.race, same=True))
        self.shell.push(Confirm(self, "End this game, and deal again?", [again, same]))

    def _ask_forfeit(self) -> None:
        forfeit = Choice("y Y", "forfeit", partial(self.shell.send, Forfeit()))
        self.shell.push(Confirm(self, "Forfeit? You come last, whatever your score.", [forfeit]))

    def _ask_end(self) -> None:
        send, home = self.shell.send, counted(self._moves.shown()[0].home, "card")
        answers = [Choice("y Y", "done", partial(self._moves.after_queued_moves, partial(send, Done())))]
        if is_practice(self.race):
            answers.append(Choice("l", "leave, and resume later", self.host.leave))
        else:
            answers.append(Choice("F", "forfeit", self._ask_forfeit))
            answers.append(Choice("l", "leave, clock running", self.host.leave))
            if self.may_cancel():
                answers.append(Choice("C", "cancel the race", partial(send, Cancel())))
        self.shell.push(Confirm(self, f"End your game with {home} home?", answers))
