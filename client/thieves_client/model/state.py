"""Everything that the server has said and that still holds."""

from collections import deque
from dataclasses import dataclass, field
from typing import Literal, TypeVar, cast

from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.evenings import EventChat
from thieves_protocol.messages.events import EventView
from thieves_protocol.messages.lobby import Queued
from thieves_protocol.messages.race import (
    Board,
    Chart,
    Chat,
    Commentary,
    GameInfo,
    Progress,
    Racer,
    RaceView,
    Result,
)
from thieves_protocol.messages.windows import WindowView

from .deal_check import DealCheck

# stalled: silent for too long. waiting: the server's store is down. down: reconnecting. closed: for good.
LinkState = Literal["ok", "stalled", "waiting", "down", "closed"]
R = TypeVar("R", bound=Reply)

_CHAT_KEPT = 200


@dataclass
class State:
    link: LinkState = "down"
    link_reason: str = ""
    round_trip: int = 0  # milliseconds
    queued: Queued | None = None
    event: EventView | None = None  # the one that I follow; `latest` has its Standings
    window: WindowView | None = None  # the one that I follow; in a league, the latest deal's
    window_check: tuple[str, DealCheck] | None = None  # the latest window's ID, and what I saw of its deal
    event_chat: deque[EventChat] = field(default_factory=lambda: deque(maxlen=_CHAT_KEPT))
    race: RaceView | None = None
    progress: Progress | None = None
    boards: dict[int, Board] = field(default_factory=dict)  # by seat
    chart: Chart = field(default_factory=lambda: Chart({}))  # the server's, carried on from the scores
    commentary: Commentary | None = None
    chat: deque[Chat] = field(default_factory=lambda: deque(maxlen=_CHAT_KEPT))
    result: Result | None = None
    verified: bool | None = None  # whether the revealed deal matches its hash and the cards seen
    _deal_check: DealCheck | None = None
    _heard: set[int] = field(default_factory=set)
    _latest: dict[type[Reply], Reply] = field(default_factory=dict)

    @property
    def board(self) -> Board | None:
        """My own."""
        return None if self.race is None or self.race.you is None else self.boards.get(self.race.you)

    @property
    def me(self) -> Racer | None:
        if self.race is None or self.progress is None:
            return None
        return next((racer for racer in self.progress.players if racer.seat == self.race.you), None)

    @property
    def window_verified(self) -> bool | None:
        """As `verified`. It is None, too, for a deal that matches its hash but of which I saw no card."""
        if self.window is None or self.window_check is None:
            return None
        check = self.window_check[1]
        verdict = check.verdict(self.window)
        return None if verdict and not check.seen else verdict

    def latest(self, kind: type[R]) -> R | None:
        """The last message of this type, whichever race it came in."""
        return cast(R | None, self._latest.get(kind))

    def take(self, reply: Reply) -> bool:
        """Take a message in. Returns False if it only repeats what is known."""
        self._latest[type(reply)] = reply
        match reply:
            case RaceView():
                if self._deal_check is None or self.race is None or self.race.race != reply.race:
                    self.leave()
                    self._deal_check = self._check_for(reply.window, reply.game)
                elif self.race.phase == "over" and reply.phase not in ("over", "cancelled"):
                    # The server's store has lost its latest writes, and the race goes on.
                    self.result = self.verified = None
                if reply.phase in ("waiting", "countdown"):
                    # Such a loss can even take a race back to before its deal, or an event to its check-in.
                    self.boards = {}
                self.race = reply
                if self.window and self.window.window != reply.window:
                    self.window = None
                if self.event and self.event.event != reply.event:
                    self.event = None
                self._deal_check.promised(reply.commitment)
            case Board():
                if self._deal_check:
                    self._deal_check.saw(reply, self.boards.get(reply.seat))
                self.boards[reply.seat] = reply
            case Progress():
                self.progress, self.chart = reply, _carried_on(self.chart, reply)
            case Chart():
                # In a large race, it has only the seats that are being watched.
                self.chart = Chart(self.chart.seats | reply.seats)
            case Commentary():
                self.commentary = reply
            case Chat():
                if reply.number in self._heard:
                    return False
                self._heard.add(reply.number)
                self.chat.append(reply)
            case EventChat():
                if self.event_chat and self.event_chat[-1].event != reply.event:
                    self.event_chat.clear()
                if self.event_chat and reply.number <= self.event_chat[-1].number:
                    return False
                self.event_chat.append(reply)
            case Result():
                if reply == self.result:
                    return False
                self.result = reply
                self.verified = self._deal_check.verdict(reply) if self._deal_check else None
            case Queued():
                self.leave()
                self.queued, self.event, self.window = reply, None, None
            case EventView():
                if self.queued or (
                    self.race and (self.race.event != reply.event or reply.phase == "check-in")
                ):
                    self.leave()
                if self.window and self.window.event != reply.event:
                    self.window = None
                self.event = reply
            case WindowView():
                if self.queued or (self.race and self.race.window != reply.window):
                    self.leave()
                if self.event and self.event.event != reply.event:
                    self.event = None
                self.window = reply
                self._check_for(reply.window, reply.game).promised(reply.commitment)
        return True

    def leave(self) -> None:
        self.queued = self.race = self.progress = self.result = None
        self.verified = self._deal_check = self.commentary = None
        self.boards, self.chart = {}, Chart({})
        self.chat.clear()
        self._heard.clear()

    def _check_for(self, window: str, game: GameInfo) -> DealCheck:
        """A window's check outlasts the attempt, since the seed comes later."""
        if not window:
            return DealCheck(game)
        if self.window_check is None or self.window_check[0] != window:
            self.window_check = window, DealCheck(game)
        return self.window_check[1]


def _carried_on(chart: Chart, progress: Progress) -> Chart:
    seats = dict(chart.seats)
    for racer in progress.players:
        kept = seats.get(racer.seat, ())[: racer.home]
        seats[racer.seat] = kept + (racer.time,) * (racer.home - len(kept))
    return Chart(seats)
