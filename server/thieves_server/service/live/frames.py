"""Views of one race that many connections share, each worked out once for a state."""

from functools import cached_property

from thieves_protocol import codec
from thieves_protocol.messages.race import Place, Progress, Racer, Result

from ...domain.race import ranking, views
from ...domain.race.options import MOST_SEATS
from ...domain.race.state import Race
from .presence import Crowd


class Scores:
    def __init__(self, race: Race, crowd: Crowd) -> None:
        self.race = race
        self.crowd = crowd
        self._racers: dict[int, Racer] = {}
        self._progress: dict[int, bytes] = {}
        self._results: dict[int | None, bytes | None] = {}

    @cached_property
    def present(self) -> set[int]:
        return {index for index, seat in enumerate(self.race.seats) if seat.who.player in self.crowd.players}

    @cached_property
    def tables(self) -> dict[int, list[Racer]]:
        return views.racers(self.race, self.present)

    @cached_property
    def _standing(self) -> dict[int, list[tuple[int, int]]]:
        return ranking.standing(self.race)

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {
            seat: position for table in self._standing.values() for position, (seat, _) in enumerate(table)
        }

    @cached_property
    def _places(self) -> list[Place]:
        return ranking.places(self.race)

    def near(self, seat: int) -> list[Racer]:
        """Those whom a racer is shown. Only they are made: in a crowd, every arrival asks for this anew."""
        table = self._standing[self.race.seats[seat].who.table]
        shown = table if len(table) <= MOST_SEATS else views.around(table, self._positions[seat])
        for index, place in shown:
            if index not in self._racers:
                self._racers[index] = views.racer_view(self.race, index, place, index in self.present)
        return [self._racers[index] for index, _ in shown]

    def progress_for(self, seat: int) -> bytes:
        number = self.race.seats[seat].who.table
        if number in self._progress:
            return self._progress[number]
        size = self.race.size if len(self._standing) == 1 else len(self._standing[number])
        frame = codec.encode(Progress(self.near(seat), size, self.crowd.watchers))
        if size <= MOST_SEATS:
            self._progress[number] = frame
        return frame

    def progress_of_all(self) -> bytes:
        everyone = [racer for table in self.tables.values() for racer in table]
        return codec.encode(Progress(everyone, self.race.size, self.crowd.watchers))

    def result(self, table: int | None) -> bytes | None:
        if table not in self._results:
            ended = self.race.closed or (table is not None and self.race.table_over(table))
            result: Result | None = views.result(self.race, self._places, table) if ended else None
            self._results[table] = codec.encode(result) if result else None
        return self._results[table]
