"""The result, and what can follow it."""

from functools import partial
from typing import Literal

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.lobby import GetReplay, Replay
from thieves_protocol.messages.race import Place, RaceView, Ready, Rematch, Result
from thieves_protocol.text import ordinal
from thieves_protocol.times import clock_face

from ..base import Choice
from ..canvas import ACCENT, BAD, BOLD, FAINT, GOOD, PLAIN, WARNING, Area, Canvas, Span
from ..challenging import challenge_choice
from ..replay.screen import replay_choices, save_replay
from ..widgets import draw_score, left_edge
from ..words import is_practice, spoken, table_name
from .chart import draw_chart
from .grid import in_duels
from .practice import deal_again
from .stage import Played, Stage

_LEAST_CHART = 7
_REMATCH_KEYS: dict[str, list[tuple[str, str, Literal["yes", "no"]]]] = {
    "offer": [("r", "rematch", "yes")],
    "accept": [("r", "accept", "yes"), ("x", "decline", "no")],
    "withdraw": [("x", "withdraw", "no")],
}


class Results(Stage):
    @property
    def game(self) -> Played:
        assert self.shell.state.result
        return Played(self.race, self.shell.state.result, self.shell.state.chart)

    @property
    def result(self) -> Result:
        return self.game.result

    def choices(self) -> list[Choice]:
        race, result, shell = self.race, self.result, self.shell
        choices = []
        if is_practice(race):
            again = f"{shell.settings.keys.of('new_deal')} enter"
            choices.append(Choice(again, "new deal", partial(deal_again, shell, race)))
            choices.append(Choice("r", "restart this deal", partial(deal_again, shell, race, same=True)))
        for key, label, answer in _REMATCH_KEYS.get(race.rematch.code, ()):
            choices.append(Choice(key, label, partial(shell.send, Rematch(answer))))
        rivals = [it.name for it in result.places if it.seat != race.you and not (it.bot or it.ghost)]
        if len(rivals) == 1 and not race.event:
            choices.append(challenge_choice(self, rivals[0], race.game.name))
        if not result.secret:
            mine = next((it.name for it in result.places if it.seat == race.you), "")
            choices += replay_choices(shell, result.race, mine, lessons=bool(mine))
            save = partial(
                shell.ask, GetReplay(result.race), Replay, lambda it: save_replay(shell, it.records)
            )
            choices.append(Choice("s", "save", save))
        choices.append(Choice("b", "boards", partial(setattr, self.host, "shows_boards", True)))
        talk = [] if is_practice(race) else self.talk_choices()
        return [*choices, *talk, self.help_choice(), Choice("q Q", "leave", self.host.leave)]

    def hear(self, reply: Reply) -> None:
        if isinstance(reply, RaceView) and self._status()[0]:
            self.shell.tell("")

    def draw(self, canvas: Canvas) -> None:
        x, y = left_edge(canvas), max((canvas.height - 32) // 3, 0) + 2
        bottom = min(canvas.height - 2, y + 36)
        event = self.shell.state.event
        corrected = event.correction if event and event.race == self.race.race else ""
        canvas.centre(y, *(("Results corrected", WARNING) if corrected else spoken(self.result.headline)))
        canvas.centre(y + 1, corrected or self.result.remark, PLAIN)
        chat = min(len(self.shell.state.chat), 3)
        y = self._draw_places(canvas, Area(y + 2, x, bottom - y - 6 - chat, 76))
        if self.result.par_words:
            y += canvas.paragraphs(Area(y, x + 1, 2, 77), (self.result.par_words, PLAIN))
        room = min(bottom - chat - y - 4, 16)
        if room >= _LEAST_CHART:
            race, result, chart = self.game
            draw_chart(canvas, Area(y + 1, x, room, 76), chart, result.places, race.elapsed)
            y += room + 1
        canvas.spans(y + 1, x + 1, *self._proof(), width=75)
        self.host.chat.draw(canvas, Area(y + 2, x + 1, min(bottom - y - 2, chat + 1), 75))
        self.frame(canvas, self._status())

    def _draw_places(self, canvas: Canvas, area: Area) -> int:
        places, you = self.result.places, self.race.you
        room = area.height - 1 - (area.height - 1) % 2 * in_duels(places)
        wanted = sorted(places, key=lambda place: place.seat != you)[:room]
        shown = [place for place in places if place in wanted]
        more = f", {len(shown)} of {len(places)}" * (len(shown) < len(places))
        alone = len(places) == 1 and is_practice(self.race)
        canvas.spans(area.y, area.x + 1, ("Result", BOLD), (more, FAINT))
        canvas.right(area.y, area.x + 31, "home", FAINT)
        canvas.right(area.y, area.x + 59, "at", FAINT)
        duels = in_duels(places)
        for y, place in enumerate(shown, area.y + 1):
            style = ACCENT if place.seat == you else PLAIN
            if duels and (y == area.y + 1 or shown[y - area.y - 2].table != place.table):
                canvas.put(y, area.x + 1, table_name(self.race, place.table), BOLD)
            x = area.x + 10 * duels
            canvas.right(y, x + 5, "" if alone else ordinal(place.place), style)
            canvas.put(y, x + 6, place.name, style, area.x + 21 - x)
            canvas.right(y, area.x + 31, str(place.home), BOLD)
            draw_score(canvas, y, area.x + 32, 19, place.home, place.seat == you)
            canvas.right(y, area.x + 59, clock_face(place.time) if place.home else "", FAINT)
            canvas.spans(y, area.x + 61, *_remarks(place), width=16)
        return area.y + 1 + len(wanted)

    def _proof(self) -> list[Span]:
        result = self.result
        if result.secret:
            return [("Others are still playing this deal, so it stays secret for now.", FAINT)]
        if self.shell.state.verified is False:
            return [("The cards were NOT the deal that the server promised.", BAD)]
        parts = deal_words(result.number, self.shell.state.verified), f"thieves replay {result.race}"
        return [(" · ".join(filter(None, parts)), FAINT)]

    def _status(self) -> Span:
        if self.result.more:
            return "The next game starts in a moment.", ACCENT
        news = self.race.rematch
        if self.race.you is None and not news.text:
            return self.comment(), ACCENT
        return news.text + " Press r to accept." * (news.code == "accept"), ACCENT


class BetweenGames(Results):
    """The last game's result, while the players get ready for the next."""

    @property
    def game(self) -> Played:
        assert self.host.last_game
        return self.host.last_game

    def choices(self) -> list[Choice]:
        awaited = self.race.waiting.code == "ready"
        ready = [Choice("enter r space", "ready", partial(self.shell.send, Ready()))] * awaited
        return [*ready, *self.talk_choices(), self.help_choice(), Choice("q Q", "leave", self.host.leave)]

    def _status(self) -> Span:
        return self.waiting_words(), ACCENT if self.race.ready_by else WARNING


def deal_words(number: str, verified: bool | None) -> str:
    """What the check of a deal has shown, unless it has failed."""
    if number:
        return f"Deal {number}" + ", verified against the cards" * bool(verified)
    return "Fair deal: no card changed after the start" if verified else ""


def _remarks(place: Place) -> list[Span]:
    status = "" if place.status == "done" else f"{place.status} "
    if place.rating is None:
        return [(status, FAINT)]
    change = f"{place.rating_change:+}"
    return [
        (f"{place.rating} ", PLAIN),
        (change, GOOD if place.rating_change >= 0 else BAD),
        (f" {status}", FAINT),
    ]
