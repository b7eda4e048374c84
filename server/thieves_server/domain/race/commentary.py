"""Where a race stands, in words for those who watch it.

It is made from the race as it is now, so it is the same on any node and for any arrival. It reads scores and
their times, which all may see. Of a board it reads only whether it is stuck, and only if watchers see it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.race import Commentary
from thieves_protocol.text import counted

from ...rules.advice import no_progress
from . import ranking, secrecy, stakes, words
from .options import MOST_SEATS
from .state import Race, Seat

_LEAST_RUN = 3
_LEAST_COMEBACK = 4
_OPENINGS = {"countdown": "The cards are about to be dealt.", "paused": "Paused."}
# For one player, and for several.
_STATES = {
    "stuck": ("is stuck", "are stuck"),
    "done": ("has finished", "have finished"),
    "won": ("has every card home", "have every card home"),
    "forfeit": ("has forfeited", "have forfeited"),
    "absent": ("did not come", "did not come"),
}

# A stuck board is the slowest to judge, and is asked about again after each of anyone's moves.
_no_progress = lru_cache(1024)(no_progress)


class Commentator:
    """One state of a race. Each table's words are made when they are first asked for."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self._tables = ranking.standing(race)
        self._told: dict[int, Commentary] = {}

    def on_table(self, table: int) -> Commentary:
        """For a racer who has ended, and is sent only this table's scores."""
        if table not in self._told:
            seats = [index for index, _ in self._tables[table]]
            stuck = [index for index in seats[:MOST_SEATS] if self._is_stuck(index)]
            text = _joined(_opening(self._race), *self._sentences(table, stuck))
            self._told[table] = Commentary(text, seats[0], stuck)
        return self._told[table]

    def on_race(self, tables: Iterable[int]) -> Commentary:
        """For a spectator, who has the boards of these tables."""
        if len(self._tables) == 1:
            return self.on_table(*self._tables)
        told = {table: self.on_table(table) for table in sorted(tables)}
        stuck = [index for it in told.values() for index in it.stuck]
        return Commentary(self._overview, self._leader, stuck, {table: it.text for table, it in told.items()})

    def in_brief(self) -> str:
        """One sentence, from the scores alone. Empty unless the race is being played."""
        race, stakes = self._race, self._race.setup.stakes
        leader = race.seats[self._leader or 0]
        if race.phase != "racing" or not leader.home:
            return ""
        if len(self._tables) > 1 and not (stakes and stakes.rounds_to_come == 0):
            return f"{leader.who.name} has most cards home: {leader.home}."
        seats = self._seats(min(self._tables))
        return _lead(seats, all(seat.ended for seat in seats))

    @cached_property
    def _leader(self) -> int | None:
        seats = self._race.seats
        firsts = (table[0][0] for table in self._tables.values())
        return min(firsts, key=lambda it: ranking.merit(seats[it].status, seats[it].reached), default=None)

    @cached_property
    def _shown(self) -> set[int]:
        return secrecy.shown_live(self._race)

    def _is_stuck(self, index: int) -> bool:
        seat = self._race.seats[index]
        board = seat.patience.board
        return (
            not (seat.ended or board.stock) and index in self._shown and _no_progress(self._race.game, board)
        )

    @cached_property
    def _overview(self) -> str:
        race = self._race
        if not race.began or race.cancelled:
            return _joined(_opening(race), stakes.of_round(race))
        tables = {number: self._seats(number) for number in self._tables}
        playing = {number: it for number, it in tables.items() if not all(seat.ended for seat in it)}
        leader = race.seats[self._leader or 0]
        parts = [
            _opening(race),
            f"Still playing: {len(playing)} of {len(tables)} tables." if playing else "The deal is over.",
            f"{leader.who.name} has most cards home: {leader.home}." if leader.home else "",
        ]
        contests = [(it[0].home - it[1].home, number) for number, it in playing.items() if _contested(it)]
        if contests:
            number = min(contests)[1]
            first, second = tables[number][:2]
            name = stakes.table_title(race, number)
            parts.append(f"{name} is closest: {first.who.name} leads {first.home}–{second.home}.")
        return _joined(*parts, stakes.of_round(race))

    def _seats(self, table: int) -> list[Seat]:
        return [self._race.seats[index] for index, _ in self._tables[table]]

    def _sentences(self, table: int, stuck: list[int]) -> list[str]:
        race, seats = self._race, self._seats(table)
        if race.cancelled:
            return []
        at_stake = stakes.of_table(race, self._tables[table])
        if not race.began:
            return [at_stake]
        over = all(seat.ended for seat in seats)
        states: dict[str, list[str]] = {state: [] for state in _STATES}
        for (index, _), seat in zip(self._tables[table], seats, strict=True):
            state = "stuck" if index in stuck else seat.status
            if state in states and not (over and state == "done"):
                states[state].append(seat.who.name)
        return [
            _lead(seats, over),
            *([] if over else [_need(seats), _run(seats)]),
            *(f"{words.listed(who)} {_STATES[state][len(who) > 1]}." for state, who in states.items() if who),
            at_stake,
        ]


def _opening(race: Race) -> str:
    if race.cancelled:
        return "The race was called off."
    return words.awaited(race) if race.phase == "waiting" else _OPENINGS.get(race.phase, "")


def _lead(seats: Sequence[Seat], over: bool) -> str:
    """The seats are a table's, best first."""
    counting = [seat for seat in seats if not seat.gave_up]
    if not counting:
        return ""
    first, name = counting[0], counting[0].who.name
    if len(counting) == 1:
        verb = "has" if len(seats) == 1 else "has won, with"
        return f"{name} {verb} {counted(first.home, 'card')} home."
    if not first.home:
        return "Nobody got a card home." if over else "No card is home yet."
    second, verb = counting[1], "won" if over else "leads"
    gap = first.home - second.home
    if second.ended and not all(seat.ended for seat in counting[1:]):
        # The next sentence is about someone further behind, who is still playing.
        verb += f" {second.who.name}"
    margin = f"by {gap}, with {first.home} home" if gap else f"by reaching {first.home} first"
    # How far behind the leader was, just before each of their cards went home.
    behind = max(bisect_left(second.reached, at) - home for home, at in enumerate(first.reached))
    return f"{name} {verb} {margin}" + (f", from {behind} behind." if behind >= _LEAST_COMEBACK else ".")


def _need(seats: Sequence[Seat]) -> str:
    """Drawing level is not enough, since whoever had a score first is ahead."""
    first = seats[0]
    chaser = next((seat for seat in seats[1:] if not seat.ended), None)
    if chaser is None or not 0 < first.home < DECK_SIZE:
        return ""
    last_word = all(seat.ended or seat is chaser for seat in seats)
    return f"{chaser.who.name} needs {first.home - chaser.home + 1} more to {'win' if last_word else 'lead'}."


def _run(seats: Sequence[Seat]) -> str:
    """Counted in cards and not in seconds, so it stays true until someone else scores."""
    scorers = sorted((seat for seat in seats if seat.reached), key=lambda seat: -seat.reached[-1])
    if len(scorers) < 2 or scorers[0].ended:
        return ""
    run = scorers[0].home - bisect_left(scorers[0].reached, scorers[1].reached[-1])
    return f"{scorers[0].who.name} has sent the last {run} cards home." if run >= _LEAST_RUN else ""


def _contested(seats: Sequence[Seat]) -> bool:
    return len(seats) > 1 and seats[0].home > 0 and not seats[1].gave_up


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
