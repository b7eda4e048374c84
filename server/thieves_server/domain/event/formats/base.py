"""What the rest of the code may ask of an event's format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.events import Standing
from thieves_protocol.text import quoted

from ...race.facts import Terms
from .. import facts as f
from ..standings import BuchholzTerm, rank, seeding
from ..state import Event

Tables = tuple[f.Table, ...]
# A pairing that can take seconds. It holds only plain data, so that another process can run it.
Search = Callable[[], Tables]

_POINTS = re.compile(r"([0-9]{1,4})?(?:[.,]0|([.,]5|½))?")


class FormatRules(ABC):
    scoring: str  # how points are won and ties are broken, in sentences for a player
    duels = False  # whether each table seats two
    eliminates = False  # it has a bracket: whoever loses is out, and nobody enters once that is drawn
    buchholz = False  # whether the standings show Buchholz scores
    cards_break_ties = True

    @abstractmethod
    def planned_rounds(self, event: Event) -> int:
        """How many rounds the event will have had, as things stand."""

    @abstractmethod
    def tables(self, event: Event, players: list[int]) -> Tables | Search:
        """The next round's tables for these players, who are at least two and in order of seeding."""

    @abstractmethod
    def seats_to_fill(self, event: Event) -> list[tuple[int, int]]:
        """The table and entrant of each seat in the open round's next deal. Empty if it needs none."""

    @abstractmethod
    def results(self, event: Event) -> tuple[f.RoundResult, ...]:
        """The open round's results, once it has no seats to fill."""

    @abstractmethod
    def correct(self, event: Event, table: list[f.RoundResult], typed: str) -> list[f.RoundResult]:
        """The results that follow from an organiser's typing this for the first of these. Raises BadInput."""

    def check_terms(self, terms: Terms) -> None:  # noqa: B027
        """Raises BadInput if the format cannot be played on these terms."""

    def preparation(self) -> Callable[[], None] | None:
        """Work that makes a later Search start sooner, if the process that will run it does this first."""
        return None

    def can_keep_apart(self, event: Event) -> bool:
        """Whether the pairing of the next round heeds `event.apart`."""
        return False

    def complete(self, event: Event, by_hand: Tables, rest: list[int]) -> Tables | Search:
        """The tables for the `rest` of the field, who follow those that an organiser has made."""
        raise Refusal(RefusalCode.NOT_ALLOWED, "everyone shares one table, so there is nothing to pair")

    def plays_for_third(self, event: Event, round: int) -> bool:
        """Whether the last table of the round with this index is a match for third place."""
        return False

    def is_out(self, event: Event) -> Callable[[int], bool]:
        """A test for the entrants who can play no further round, whatever they wish."""
        return lambda entrant: False

    def buchholz_terms(self, event: Event) -> list[dict[int, BuchholzTerm]]:
        """For each round that is over, what it adds to each entrant's first tie-break."""
        return [{} for _ in event.closed_rounds]

    def standings(self, event: Event) -> list[Standing]:
        return rank(event, self.buchholz_terms(event), self.cards_break_ties, self.is_out(event))

    def field(self, event: Event) -> list[int]:
        """Those who can play the next round, by seeding."""
        is_out = self.is_out(event)
        ready = [entrant for entrant in event.entrants if entrant.attendance == "in"]
        return [entrant.number for entrant in sorted(ready, key=seeding) if not is_out(entrant.number)]

    def pair(self, event: Event) -> Tables | Search:
        """The next round's tables, or the search for them. Both this and the search may raise Refusal."""
        players = self.field(event)
        if len(players) < 2:
            fields = {"name": event.entrants[players[0]].name} if players else {}
            who = "only {name} is" if players else "nobody is"
            where = "left to play" if event.rounds else "checked in"
            reason = f"no round can start: {who} {where}, and a round needs two"
            raise Refusal(RefusalCode.TOO_FEW, reason, **fields)
        return self.tables(event, players)


def parse_halves(typed: str, most: int, other_choices: str = "") -> int:
    """Read up to `most` points, such as `2`, `1.5` or `½`, as halves. Raises BadInput."""
    points = _POINTS.fullmatch(typed)
    halves = 2 * int(points[1] or 0) + bool(points[2]) if points and typed else -1
    if not 0 <= halves <= 2 * most:
        advice = f"give {other_choices}points from 0 to {most}, in halves"
        raise BadInput(f"{quoted(typed)} is not a result: {advice}")
    return halves
