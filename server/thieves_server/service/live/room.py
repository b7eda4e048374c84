"""The connections that one node has at one race, and what each of them is told."""

import asyncio
from collections.abc import Callable

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.race import RaceView
from thieves_protocol.messages.session import Notice
from thieves_protocol.times import MINUTE

from ...domain.race import facts as f
from ...domain.race import views
from ...domain.race.options import MOST_SEATS
from ...domain.race.state import Race
from ...runtime.tasks import Tasks
from ..races.races import RaceLog
from ..session import Session
from .frames import Scores
from .presence import Crowd, Presence
from .spectators import Gallery, Watcher

_SCORES_EVERY = 0.4
_BIG_SCORES_EVERY = 1.0
_TOLD_AT_A_TIME = 32
_BOARDS_IN_A_CROWD = 4
_IDLE_WARNING = MINUTE


class Guest:
    """A session at a race, and what it has been told. A spectator has no seat."""

    __slots__ = (
        "answering",
        "board",
        "chat",
        "progress",
        "result",
        "room",
        "seat",
        "session",
        "view",
        "warned",
    )

    def __init__(self, room: "Room", session: Session, seat: int | None) -> None:
        self.room = room
        self.session = session
        self.seat = seat
        self.answering = 0  # the Play that the next board answers
        self.view: RaceView | None = None
        self.board: int | None = None  # its step
        self.progress = self.result = b""
        self.chat = 0, False  # lines so far, and whether the watchers' were among them
        self.warned = -1

    def leave(self) -> None:
        self.room.remove(self)


class Room:
    def __init__(
        self,
        log: RaceLog,
        presence: Presence,
        tasks: Tasks,
        on_news: Callable[[Guest], None],
        on_empty: Callable[["Room"], None],
    ) -> None:
        self.log = log
        self._presence = presence
        self._tasks = tasks
        self._on_news = on_news
        self._on_empty = on_empty
        self._racers: dict[Session, Guest] = {}
        self._spectators: dict[Session, Guest] = {}
        self._holders: dict[int, Guest] = {}  # by seat
        self._gallery: Gallery | None = None
        self._scores: Scores | None = None
        self._phase = log.state.phase
        self._resting = self._stale = False
        log.listeners.append(self._hear)

    def seat(self, session: Session, seat: int) -> None:
        guest = self._racers[session] = self._holders[seat] = Guest(self, session, seat)
        self._admit(guest)
        self._tell(guest)
        self._on_news(guest)

    def show(self, session: Session) -> None:
        guest = self._spectators[session] = Guest(self, session, None)
        self._admit(guest)
        self._open_gallery().add(Watcher(session))
        session.send(views.chart(self.log.state))
        self._on_news(guest)

    def focus(self, session: Session, seats: list[int]) -> None:
        if self._gallery and (watcher := self._gallery.watchers.get(session)):
            watcher.focus = frozenset(seats)
            self._gallery.show(watcher)

    def finish_telling(self, guest: Guest) -> None:
        """Send now what waits for the gallery's tick, so that none of it is skipped or trails the result."""
        if self._gallery and (watcher := self._gallery.watchers.get(guest.session)):
            self._gallery.update(watcher)

    def remove(self, guest: Guest) -> None:
        guests = self._spectators if guest.seat is None else self._racers
        if guests.get(guest.session) is guest:
            del guests[guest.session]
        if guest.seat is not None and self._holders.get(guest.seat) is guest:
            del self._holders[guest.seat]
        if self._gallery:
            self._gallery.watchers.pop(guest.session, None)
        self._count()
        if not self._racers and not self._spectators:
            self.log.listeners.remove(self._hear)
            self._gallery = None
            self._on_empty(self)

    def scores_changed(self) -> None:
        """The first change goes out at once, and those hard behind it together."""
        self._stale = True
        if self._gallery:
            self._gallery.changed()
        if not self._resting:
            self._resting = True
            asyncio.get_running_loop().call_soon(self._send_scores)

    def warn_the_idle(self, now: int) -> None:
        race = self.log.state
        if race.phase != "racing" or not race.setup.idle_limit:
            return
        for index, guest in self._holders.items():
            seat = race.seats[index]
            left = race.starts_at + seat.moved_at + race.setup.idle_limit - now
            if not seat.ended and left <= _IDLE_WARNING and guest.warned != seat.step:
                guest.warned = seat.step
                guest.session.send(Notice("make a move within a minute, or your game ends as it stands"))

    def _admit(self, guest: Guest) -> None:
        # After it is listed here: leaving an earlier visit to this same room must not close it.
        guest.session.go_to(guest)
        self._count()

    def _count(self) -> None:
        players = frozenset(session.player.id for session in self._racers)
        self._presence.set(self.log.id, Crowd(players, len(self._spectators)))
        self.crowd_changed()

    def crowd_changed(self) -> None:
        self._scores = None
        self.scores_changed()

    def _current(self) -> Scores:
        race = self.log.state
        if self._scores is None:
            self._scores = Scores(race, self._presence.crowd(race.id))
        elif self._scores.race is not race:
            self._scores = Scores(race, self._scores.crowd)
        return self._scores

    def _open_gallery(self) -> Gallery:
        self._gallery = self._gallery or Gallery(self._current, self._tasks)
        return self._gallery

    def _hear(self, fact: f.RaceFact | None) -> None:
        if isinstance(fact, f.Moved):
            if guest := self._holders.get(fact.seat):
                self._send_board(guest, self.log.state, fact.seat)
            if fact.may_change_score:
                self.scores_changed()
            elif self._gallery:
                self._gallery.changed()
            return
        if fact is None:
            for session in [*self._racers, *self._spectators]:
                session.peer.cut("store lost facts")
                session.close()
            return
        race = self.log.state
        if isinstance(fact, f.Joined | f.Left | f.Reseated):
            self._reseat(race)
        turning = race.phase != self._phase or isinstance(fact, f.Settled | f.RematchAsked)
        self._phase = race.phase
        for guest in self._concerned(race, None if turning else fact):
            self._tell(guest)
        if turning:
            for guest in [*self._racers.values(), *self._spectators.values()]:
                self._on_news(guest)
        self.scores_changed()

    def _concerned(self, race: Race, fact: f.RaceFact | None) -> list[Guest]:
        """Who must hear at once. In a crowd, the others learn of one seat's doings with the next scores."""
        if not isinstance(fact, f.SeatFact) or len(race.seats) <= MOST_SEATS:
            return list(self._racers.values())
        table = race.table(race.seats[fact.seat].who.table)
        seats = table if len(table) <= MOST_SEATS else [fact.seat]
        return [self._holders[seat] for seat in seats if seat in self._holders]

    def _reseat(self, race: Race) -> None:
        for session in list(self._spectators):
            try:
                check_may_watch(race, session.player.id)
            except Refusal as refusal:
                session.dismiss(refusal.code, refusal.reason)
        self._holders = {}
        for session, guest in list(self._racers.items()):
            seat = race.seat_of(session.player.id)
            if seat is None:
                if race.began:
                    session.dismiss(RefusalCode.REPLACED, "your seat has moved to another terminal")
                session.go_to(None)
            else:
                guest.seat, self._holders[seat] = seat, guest

    def _tell(self, guest: Guest) -> None:
        """Send a racer whatever they lack."""
        race, session, index = self.log.state, guest.session, guest.seat
        assert index is not None
        seat = race.seats[index]
        if seat.connection != session.token and not race.closed:
            session.dismiss(RefusalCode.REPLACED, "your seat has moved to another terminal")
            return
        if (view := views.race_view(race, index)) != guest.view:
            session.send(view)
            guest.view = view
        if race.phase == "paused":
            guest.board = None
        elif guest.board != seat.step:
            self._send_board(guest, race, index)
        self._send_progress(guest, self._current())
        spoilers = views.may_hear_spoilers(race, index)
        for line in views.chat(race, guest.chat[0] if guest.chat[1] == spoilers else 0, spoilers):
            session.send(line)
        guest.chat = race.chat_count, spoilers
        if (result := self._current().result(seat.who.table)) and result != guest.result:
            self.finish_telling(guest)
            session.peer.push(result)
            guest.result = result
        if seat.ended and not race.closed and session not in self._open_gallery().watchers:
            self._let_watch(session, race, index)

    def _let_watch(self, session: Session, race: Race, index: int) -> None:
        watcher = Watcher(session, index)
        if len(race.seats) > MOST_SEATS:
            watcher.focus = frozenset(
                racer.seat for racer in self._current().near(index)[:_BOARDS_IN_A_CROWD]
            )
        self._open_gallery().watchers[session] = watcher
        session.send(views.chart(race, watcher.focus))

    @staticmethod
    def _send_board(guest: Guest, race: Race, index: int) -> None:
        if board := views.own_board(race, index):
            board.id, guest.answering = guest.answering, 0
            guest.board = board.step
            guest.session.send(board)

    @staticmethod
    def _send_progress(guest: Guest, scores: Scores) -> None:
        assert guest.seat is not None
        if (frame := scores.progress_for(guest.seat)) != guest.progress:
            guest.session.peer.push(frame)
            guest.progress = frame

    def _send_scores(self) -> None:
        if not (self._stale and self._racers):
            self._resting = False
            return
        self._stale = False
        if len(self.log.state.seats) > MOST_SEATS:
            self._tasks.start(self._send_scores_to_a_crowd())
            return
        for guest in self._racers.values():
            self._send_progress(guest, self._current())
        asyncio.get_running_loop().call_later(_SCORES_EVERY, self._send_scores)

    async def _send_scores_to_a_crowd(self) -> None:
        scores = self._current()
        for count, guest in enumerate(list(self._racers.values()), 1):
            # These scores age as others move, and must not follow the final ones.
            if guest.session.visit is guest and not guest.result:
                self._send_progress(guest, scores)
            if count % _TOLD_AT_A_TIME == 0:
                await asyncio.sleep(0)
        asyncio.get_running_loop().call_later(_BIG_SCORES_EVERY, self._send_scores)


def check_may_watch(race: Race, player: str) -> None:
    if race.still_has(player):
        raise Refusal(RefusalCode.OWN_RACE, "you cannot watch a race that you are still in")
