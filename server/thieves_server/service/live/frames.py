"""The frames that each connection at a race should have. These are pure functions of the race's state."""

from functools import cached_property

from msgspec.structs import replace

from thieves_protocol import codec
from thieves_protocol.messages.race import Board, Progress, Racer, Result

from ...domain.race import ghosts, ranking, views, words
from ...domain.race.commentary import Commentator
from ...domain.race.options import MOST_SEATS
from ...domain.race.state import Race
from ...domain.race.waiting import Absences
from .delivery import Frames
from .presence import Crowd

# The slots. Each line of chat and each watched board has its own, which includes its number.
VIEW, OWN_BOARD, PROGRESS, CHAT, WATCHED, COMMENTARY, CHART, RESULT = range(8)


class RaceFrames:
    """One state of a race. Whatever several connections share is worked out once."""

    def __init__(
        self, race: Race, crowd: Crowd, gone: frozenset[str] = frozenset(), ghost_homes: tuple[int, ...] = ()
    ) -> None:
        self.race = race
        self.crowd = crowd
        self._gone, self._ghost_homes = gone, ghost_homes
        self._tables: dict[int, list[tuple[int, int]]] = {}
        self._racers: dict[int, Racer] = {}
        self._chats: dict[tuple[bool, bool], Frames] = {}
        self._progress: dict[int, bytes] = {}
        self._results: dict[int | None, Result | None] = {}

    def for_racer(self, seat: int, board: Board | None, watched: Frames) -> Frames:
        """`board` is the seat's own, if one is due. `watched` is for a racer who has ended."""
        race = self.race
        due: Frames = {VIEW: views.race_view(race, seat, self.absences)}
        if board:
            due[OWN_BOARD] = board
        due[PROGRESS] = self.progress_for(seat)
        chat = self._chat(views.may_hear_spoilers(race, seat), seated=True)
        return due | chat | watched | self._result(seat)

    def for_spectator(self, watched: Frames) -> Frames:
        view, rest = self._for_all_spectators
        return view | watched | rest

    def commentary(self, seat: int | None, watched: list[int]) -> bytes:
        """For a racer who has ended, or with None a spectator, who is sent these seats' boards."""
        seats = self.race.seats
        if seat is not None:
            return codec.encode(self._commentator.on_table(seats[seat].who.table))
        tables = {seats[index].who.table for index in watched} if len(watched) <= MOST_SEATS else set()
        return codec.encode(self._commentator.on_race(tables))

    @cached_property
    def in_brief(self) -> str:
        return self._commentator.in_brief()

    @cached_property
    def _commentator(self) -> Commentator:
        return Commentator(self.race)

    @cached_property
    def _for_all_spectators(self) -> tuple[Frames, Frames]:
        progress = Progress(self.everyone, self.race.size, self.crowd.watchers)
        chat = self._chat(spoilers=True, seated=False)
        rest: Frames = {PROGRESS: codec.encode(progress), **chat, **self._result(None)}
        return {VIEW: codec.encode(views.race_view(self.race, None, self.absences))}, rest

    @cached_property
    def absences(self) -> Absences:
        away = frozenset(seat.who.player for seat in self.race.seats if not seat.who.bot) - self.crowd.players
        return Absences(away, away & self._gone)

    @cached_property
    def everyone(self) -> list[Racer]:
        return views.racers(self.race, self.crowd.players)

    def _standing(self, table: int) -> list[tuple[int, int]]:
        # Each fact outdates the frames, so ranking all of a round's tables for one would cost too much.
        if table not in self._tables:
            self._tables |= ranking.standing(self.race, table)
        return self._tables[table]

    def near(self, seat: int) -> list[Racer]:
        """The racers whose scores a seat is sent. In a crowd, making everyone's row would cost too much."""
        shown = views.around(self._standing(self.race.seats[seat].who.table), seat)
        for index, place in shown:
            if index not in self._racers:
                self._racers[index] = views.racer_view(self.race, index, place, self.crowd.players)
        return [self._racers[index] for index, _ in shown]

    def progress_for(self, seat: int) -> bytes:
        number = self.race.seats[seat].who.table
        if number in self._progress:
            return self._progress[number]
        size = len(self._standing(number))
        size = self.race.size if size == len(self.race.seats) else size
        rows = self.near(seat)
        if self.race.setup.ghosts:
            rows = ghosts.ranked_with_ghosts(self.race, rows[0], self._ghost_homes)
            size = len(rows)
        frame = codec.encode(Progress(rows, size, self.crowd.watchers))
        if size <= MOST_SEATS:
            self._progress[number] = frame
        return frame

    def _chat(self, spoilers: bool, seated: bool) -> Frames:
        if (spoilers, seated) not in self._chats:
            lines = views.chat(self.race, spoilers, seated)
            self._chats[spoilers, seated] = {(CHAT, line.number): codec.encode(line) for line in lines}
        return self._chats[spoilers, seated]

    def _result(self, seat: int | None) -> Frames:
        race = self.race
        table = None if seat is None else race.seats[seat].who.table
        if table not in self._results:
            self._results[table] = views.result(race, table)
        if (result := self._results[table]) is None:
            return {}
        due: Frames = {}
        if race.hurried or race.setup.ghosts:
            # Clients chart scores as they arrive, which would put all of a hurried bot's at one instant.
            due[CHART] = codec.encode(views.chart(race, [it.seat for it in result.places if not it.ghost]))
        par = words.par_words(result.par, None if seat is None else race.seats[seat].home)
        mine = replace(result, headline=words.headline(race, result, seat), par_words=par)
        return due | {RESULT: codec.encode(mine)}
