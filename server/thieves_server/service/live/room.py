"""The connections that one node has at one race, and when each of them is brought up to date."""

from collections.abc import Callable, Iterator

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.race import Board
from thieves_protocol.messages.session import Notice
from thieves_protocol.times import MINUTE

from ...domain.race import facts as f
from ...domain.race import ghosts, ranking, views
from ...domain.race.options import MOST_SEATS
from ...domain.race.state import Race
from ...domain.race.waiting import GONE_AFTER, Absences, can_hurry
from ...eventlog.log import RaceLog
from ...runtime.context import Runtime
from .. import permissions
from ..session import Session
from .delivery import Throttle
from .frames import PROGRESS, RESULT, WATCHED, RaceFrames
from .presence import Crowd, Presence
from .spectators import Spectators
from .viewer import Viewer

_SCORES_SECONDS = 0.4
_CROWD_SCORES_SECONDS = 1.0
_BOARDS_IN_A_CROWD = 4
_IDLE_WARNING = MINUTE

SEAT_MOVED = "your seat has moved to another device or window"
_CAN_HURRY = Notice("the others have been away for two minutes, so you may end their games", "can-hurry")
_IDLE = Notice("make a move within a minute, or your game ends as it stands", "idle")


class Room:
    """`on_news` gets a viewer whenever it may be time to take them elsewhere.

    That is on arrival, and when the race changes phase, is settled or is offered a rematch.
    """

    def __init__(
        self,
        log: RaceLog,
        runtime: Runtime,
        presence: Presence,
        on_news: Callable[[Viewer], None],
        on_empty: Callable[["Room"], None],
    ) -> None:
        self.log = log
        self.needs_clock = True  # whether `look_at_clock` may have anything to do
        self._runtime, self._presence = runtime, presence
        self._on_news, self._on_empty = on_news, on_empty
        self._racers: dict[Session, Viewer] = {}
        self._unseated: dict[Session, Viewer] = {}
        self._holders: dict[int, Viewer] = {}  # by seat
        self._spectators: Spectators | None = None  # while anybody watches
        self._frames: RaceFrames | None = None
        self._phase = log.state.phase
        self._away_since: dict[str, int] = {}  # on the store's clock, as far as this room has seen
        self._gone: frozenset[str] = frozenset()
        self._ghost_homes: tuple[int, ...] = ()
        self._scores = Throttle(runtime.clock, self._send_scores, self._scores_rest)
        log.listeners.append(self._hear)

    def seat(self, session: Session, seat: int) -> None:
        viewer = self._racers[session] = self._holders[seat] = Viewer(session, self, seat)
        self._admit(viewer)
        self._update(viewer)
        if session.visit is viewer and any(it.home for it in self.log.state.seats):
            # Clients chart scores as they arrive, so one that comes back has missed some.
            near = [it.seat for it in self._current().near(seat)]
            session.send(views.chart(self.log.state, near))
        self._on_news(viewer)

    def show(self, session: Session, invited: bool) -> None:
        viewer = self._unseated[session] = Viewer(session, self, None, invited)
        self._admit(viewer)
        self._let_watch(viewer).serve_now(viewer)
        session.send(views.chart(self.log.state))
        self._on_news(viewer)

    def answer_move(self, viewer: Viewer, id: int | None) -> None:
        """Send the board that the viewer's move has led to, and the news that it has held back.

        `id` is the request's, or None if the move was refused.
        """
        viewer.moving, answer = False, None
        if id is not None:
            assert viewer.seat is not None
            answer = views.playable_board(self.log.state, viewer.seat)
            answer.id = id
        if viewer.missed_news and viewer.session.visit is viewer:
            self._update(viewer, answer)
        elif answer:
            viewer.step_shown = answer.step
            viewer.session.send(answer)

    def focus(self, viewer: Viewer, seats: list[int]) -> None:
        """Narrow the boards that a watcher gets, and send those afresh."""
        if self._spectators and viewer in self._spectators.followers:
            viewer.focus = frozenset(seats)
            watched = {(WATCHED, seat) for seat in range(len(self.log.state.seats))}
            viewer.sent = {slot: frame for slot, frame in viewer.sent.items() if slot not in watched}
            self._spectators.serve_now(viewer)

    def flush(self, viewer: Viewer) -> None:
        """Send now what waits for the spectators' tick, before the viewer is taken to another race."""
        if self._spectators:
            self._spectators.serve_now(viewer)

    def remove(self, viewer: Viewer) -> None:
        viewers = self._unseated if viewer.seat is None else self._racers
        if viewers.get(viewer.session) is viewer:
            del viewers[viewer.session]
        if viewer.seat is not None and self._holders.get(viewer.seat) is viewer:
            del self._holders[viewer.seat]
        if self._spectators:
            self._spectators.remove(viewer)
            self._spectators = self._spectators if self._spectators.followers else None
        self._count()
        if not self._racers and not self._unseated:
            self.log.listeners.remove(self._hear)
            self._scores.stop()
            self._on_empty(self)

    def crowd_changed(self) -> None:
        self._frames = None
        if self.log.state.policy.has_opener:
            self._away_since = {it: at for it, at in self._away_since.items() if it in self.absences.away}
        self._changed()

    @property
    def absences(self) -> Absences:
        return self._current().absences

    def look_at_clock(self, now: int) -> None:
        """Call this each second while `needs_clock`, with the store's time."""
        race = self.log.state
        if race.setup.ghosts and (homes := ghosts.homes_at(race, now)) != self._ghost_homes:
            self._ghost_homes, self._frames = homes, None
            self._changed()
        if race.setup.idle_limit and race.phase == "racing":
            self._warn_the_idle(race, now)
        elif race.policy.has_opener and not race.closed:
            self._note_absences(now)
        self.needs_clock = bool(race.setup.ghosts or race.setup.idle_limit or self._away_since)

    def _note_absences(self, now: int) -> None:
        self._away_since = {player: self._away_since.get(player, now) for player in self.absences.away}
        gone = frozenset(player for player, since in self._away_since.items() if now - since >= GONE_AFTER)
        if gone != self._gone:
            self._gone, self._frames = gone, None
            for viewer in list(self._racers.values()):
                self._update(viewer)
            if gone and can_hurry(self.log.state, self.absences):
                for session in self._racers:
                    session.send(_CAN_HURRY)

    def _warn_the_idle(self, race: Race, now: int) -> None:
        for index, viewer in self._holders.items():
            seat = race.seats[index]
            left = race.starts_at + seat.moved_at + race.setup.idle_limit - now
            if not seat.ended and left <= _IDLE_WARNING and viewer.warned_at_step != seat.step:
                viewer.warned_at_step = seat.step
                viewer.session.send(_IDLE)

    @property
    def _crowded(self) -> bool:
        return len(self.log.state.seats) > MOST_SEATS

    def _admit(self, viewer: Viewer) -> None:
        # The viewer is listed first, so that leaving an earlier visit to this room does not close it.
        viewer.session.go_to(viewer)
        self._count()

    def _count(self) -> None:
        players = frozenset(session.player.id for session in self._racers)
        self._presence.set(self.log.id, Crowd(players, len(self._unseated)))
        self.crowd_changed()

    def _current(self) -> RaceFrames:
        race = self.log.state
        if self._frames is None:
            self._frames = RaceFrames(race, self._presence.crowd(race.id), self._gone, self._ghost_homes)
        elif self._frames.race is not race:
            self._frames = RaceFrames(race, self._frames.crowd, self._gone, self._ghost_homes)
        return self._frames

    def _let_watch(self, viewer: Viewer) -> Spectators:
        self._spectators = self._spectators or Spectators(self._runtime, self._current)
        self._spectators.followers[viewer] = None
        return self._spectators

    def _changed(self) -> None:
        self.needs_clock = True
        self._scores.changed()
        if self._spectators:
            self._spectators.changed()

    def _hear(self, fact: f.RaceFact | None) -> None:
        if isinstance(fact, f.Moved):
            if ranking.may_change_score(self.log.state, fact):
                self._scores.changed()
            if self._spectators:
                self._spectators.changed()
            return
        if fact is None:
            for session in [*self._racers, *self._unseated]:
                session.drop("store lost facts")
            return
        race = self.log.state
        if isinstance(fact, f.Joined | f.Left | f.Reseated):
            self._reseat(race, freed=isinstance(fact, f.Left))
        turning = race.phase != self._phase or isinstance(fact, f.Settled | f.RematchAsked)
        self._phase = race.phase
        for viewer in self._concerned(race, None if turning else fact):
            self._update(viewer)
        if turning:
            for viewer in [*self._racers.values(), *self._unseated.values()]:
                self._on_news(viewer)
        self._changed()

    def _concerned(self, race: Race, fact: f.RaceFact | None) -> list[Viewer]:
        """Who must hear at once. In a crowd, the others learn of one seat's doings with the next scores."""
        if not isinstance(fact, f.SeatFact) or not self._crowded:
            return list(self._racers.values())
        table = race.table(race.seats[fact.seat].who.table)
        seats = table if len(table) <= MOST_SEATS else [fact.seat]
        return [self._holders[seat] for seat in seats if seat in self._holders]

    def _reseat(self, race: Race, freed: bool) -> None:
        for session in list(self._unseated):
            try:
                permissions.check_may_spectate(session.player, race)
            except Refusal as refusal:
                session.dismiss(refusal.code, refusal.reason)
        self._holders = {}
        for session, viewer in list(self._racers.items()):
            seat = race.seat_of(session.player.id)
            if seat is None and viewer.moving:
                # It is dismissed once its move has been answered.
                viewer.missed_news = True
            elif seat is None:
                if freed:
                    session.dismiss(
                        RefusalCode.NO_SEAT, "the player who opened this race has freed your seat"
                    )
                elif race.began:
                    session.dismiss(RefusalCode.REPLACED, SEAT_MOVED)
                session.go_to(None)
            else:
                viewer.seat, self._holders[seat] = seat, viewer

    def _update(self, viewer: Viewer, answer: Board | None = None) -> None:
        """Send a racer whatever they lack. The answer to their move takes the place of their board."""
        viewer.missed_news = viewer.moving
        if viewer.moving:
            return
        race, session, index = self.log.state, viewer.session, viewer.seat
        assert index is not None
        replaced = race.seats[index].connection != session.token and not race.closed
        if answer and (replaced or race.phase == "paused"):
            # The move came first, and no board may follow this news.
            session.send(answer)
            answer = None
        if replaced:
            session.dismiss(RefusalCode.REPLACED, SEAT_MOVED)
            return
        watched = self._spectators.boards_for(viewer) if self._spectators else {}
        board = answer
        # A player gets one board for each move, and no other unless they return from a pause.
        if answer or viewer.step_shown != race.seats[index].step or race.phase == "paused":
            board = answer or views.own_board(race, index)
            viewer.step_shown = board.step if board else None
        viewer.deliver(self._current().for_racer(index, board, watched))
        watching = self._spectators and viewer in self._spectators.followers
        if race.seats[index].ended and not race.closed and not watching:
            if self._crowded:
                viewer.focus = frozenset(it.seat for it in self._current().near(index)[:_BOARDS_IN_A_CROWD])
            self._let_watch(viewer).changed()
            session.send(views.chart(race, viewer.focus))

    def _send_scores(self) -> Iterator[None]:
        # Ranking a crowd is slow, so a whole pass uses one ranking, which must not follow a final one.
        crowded, frames = self._crowded, self._current()
        for viewer in list(self._racers.values()):
            outdated = crowded and RESULT in viewer.sent
            if viewer.session.visit is not viewer or viewer.seat is None or outdated:
                continue
            if self._phase == "waiting" or ((self._gone or self._phase == "over") and not crowded):
                # Who is away also changes what the race's view says.
                self._update(viewer)
            else:
                progress = (frames if crowded else self._current()).progress_for(viewer.seat)
                viewer.deliver(viewer.sent | {PROGRESS: progress})
            yield None
        if not (crowded or self._spectators):
            # The next move outdates them, and they cost far less to free while the CPU has them cached.
            self._frames = None

    def _scores_rest(self) -> float:
        return _CROWD_SCORES_SECONDS if self._crowded else _SCORES_SECONDS
