"""What an event shows to a room. It is made of names and scores, so it cannot give a card away.

A page holds what can be read from across a hall, and fits a terminal of 80x24. Dates are in Unix seconds.
"""

from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from thieves_protocol.messages.events import Standings
from thieves_protocol.messages.race import Racer
from thieves_protocol.messages.tables import WALL_PAGE_SECONDS, Cell, Column, Row, Table, WallPage
from thieves_protocol.messages.windows import WindowRow
from thieves_protocol.text import name_key, ordinal, spell_points
from thieves_protocol.times import SECOND

from ..tables import Field, figures, tabulate
from ..window.tables import turn_word
from . import facts as f
from .codes import shows_join
from .entering import has_room_for
from .formats import format_of
from .round_names import is_final, round_title, table_label
from .round_tables import rounds_table
from .scoring import counted_deals, tally
from .state import Event
from .tables import live_table, standings_table, status_word

T = TypeVar("T")

_ROWS, _NAMES, _MATCHES = 10, 20, 8
_MATCHES_OF_A_BRACKET = 4
_MOST_RESULTS_IN_A_BRACKET = 16
_NAMES_ON_A_STEP = 4
_ANNOUNCED_ALONE, _ANNOUNCED_IN_TURN = 30, 300
_PODIUM_STANDS = 3600


class Moment(NamedTuple):
    """All that the wall takes from the time, so that it need not be made afresh every second."""

    announcement: f.Announced | None
    just_announced: bool
    just_dealt: bool
    next_event: str  # the one to move on to


def moment(event: Event, date: int) -> Moment:
    said = next((it for it in reversed(event.audit_log) if isinstance(it.action, f.Announced)), None)
    age = date - said.by.date if said else _ANNOUNCED_IN_TURN
    latest = said.action if said and isinstance(said.action, f.Announced) else None
    deal, options, just_dealt = event.deal_in_play, event.plan.options, False
    if deal and deal.dealt.game_number == 1:
        reading = (ceil(len(event.rounds[-1].tables) / _MATCHES) + 1) * WALL_PAGE_SECONDS
        shown_for = options.countdown / SECOND + min(reading, options.limit / SECOND / 4)
        just_dealt = date - deal.dealt.date < shown_for
    return Moment(
        latest if age < _ANNOUNCED_IN_TURN else None,
        age < _ANNOUNCED_ALONE,
        just_dealt,
        event.next_event if event.finished and date >= _podium_ends(event) else "",
    )


def changes_with_time(event: Event, date: int) -> bool:
    """Apart from during a deal."""
    now = moment(event, date)
    return bool(now.announcement or (event.finished and event.next_event and not now.next_event))


def code_to_scan(event: Event, in_hand: bytes, watch: bytes) -> tuple[str, bytes]:
    """A call, and a code that does what it says."""
    if event.finished:
        # Its codes let nobody new into a private or a personal server.
        return "", b""
    if shows_join(event, in_hand) and len(event.rounds) < format_of(event).planned_rounds(event):
        if has_room_for(event, None):
            return "Members: scan to play" if event.plan.members else "Scan to play", event.plan.join
        awaited = any(it.attendance == "expected" and not it.carried_over for it in event.listed)
        if awaited and not event.rounds:
            return "On the list? Scan to check in", event.plan.join
    return ("Scan to follow", watch) if event.has_code(watch) else ("", b"")


def pages(
    event: Event,
    standings: Standings,
    now: Moment,
    live: Sequence[Racer] = (),
    turns: Sequence[WindowRow] = (),
    coming: Sequence[f.Table] = (),
) -> list[WallPage]:
    """`live` has the deal's racers, `turns` a league deal's players, and `coming` the next round's tables."""
    said = []
    if it := now.announcement:
        said = [WallPage("words", Table(f"From {it.by.name}" if it.by else "", empty=it.text))]
    if now.just_announced:
        return said
    if event.finished:
        return _ending(event, standings) + said
    if not event.rounds:
        return _checked_in(event) + said
    if event.phase == "break":
        title = f"{round_title(event, len(event.rounds) + 1)}: pairings"
        pairings = _matches(event, title, list(enumerate(coming))) if coming else []
        return _results(event, standings) + pairings + said
    return _playing(event, standings, live, turns, now.just_dealt) + said


def _podium_ends(event: Event) -> float:
    """An hour after the last deal's time, unless the next of the series needs the wall sooner."""
    plan, deal = event.plan, event.deal
    if not (deal and plan.timetable):
        return 0
    ended = deal.dealt.date + (plan.window + plan.options.limit) / SECOND
    next_is_near = plan.timetable.starts_at + plan.timetable.every / SECOND * 0.9
    return min(ended + _PODIUM_STANDS, next_is_near)


def _checked_in(event: Event) -> list[WallPage]:
    names = sorted((it.name for it in event.listed if it.attendance == "in"), key=name_key)
    fields: list[Field[str]] = [(Column(), lambda name: Cell(name, "name"))]
    return _paged("names", tabulate("Checked in", names, fields, "Nobody has checked in yet."), _NAMES)


def _playing(
    event: Event, standings: Standings, live: Sequence[Racer], turns: Sequence[WindowRow], just_dealt: bool
) -> list[WallPage]:
    title, duels = round_title(event, len(event.rounds)), format_of(event).duels
    tables = list(enumerate(event.rounds[-1].tables))
    if not event.venue.wall_shows_scores:
        pairings = _matches(event, f"{title}: pairings", tables, turns=turns) if duels else []
        return pairings + _results(event, standings, turns)
    if not (duels or live):
        return _results(event, standings)
    if not duels:
        leaders = replace(live_table(event, live[: 2 * _ROWS]), title=f"{title}: the leaders")
        return _paged("table", leaders, _ROWS)
    seats = event.deal.dealt.seats if event.deal else ()
    racers = {seats[it.seat][1]: it for it in live}
    if just_dealt or not racers:
        between_games = event.deal and not just_dealt
        return _matches(event, title if between_games else f"{title}: pairings", tables, racers)

    def distance(table: f.Table) -> tuple[bool, int, int]:
        one, other = (racers[it] for it in table.players)
        return "racing" not in (one.status, other.status), abs(one.home - other.home), -one.home - other.home

    tables = [(at, it) for at, it in tables if it.players and it.players[0] in racers]
    if len(tables) > _MATCHES:
        # They stay in the order of their numbers, so that a row moves only when another comes or goes.
        tables = sorted(sorted(tables, key=lambda it: distance(it[1]))[:_MATCHES])
        title += ": the closest tables"
    return _matches(event, title, tables, racers)


def _matches(
    event: Event,
    title: str,
    tables: list[tuple[int, f.Table]],
    racers: dict[int, Racer] | None = None,
    turns: Sequence[WindowRow] = (),
) -> list[WallPage]:
    """`tables` have their indexes in the round, and `racers` is by entrant."""
    racers, playing = racers or {}, event.phase == "playing"
    doing = {it.name: turn_word(it) for it in turns}
    deals = counted_deals(event) if playing else []
    round = len(event.rounds) + (not playing)

    def side(table: f.Table, at: int) -> Cell:
        if at >= len(table.players):
            return Cell("bye", "faint")
        me, rival = table.players[at], table.players[at - 1]
        name = event.entrants[me].name
        if me not in racers:
            return Cell(name, "name", "absent" if me in table.missing else doing.get(name, ""))
        leads = racers[me].home and racers[me].place < racers[rival].place
        return Cell(name, "good" if leads else "name", status_word(racers[me]))

    def score(table: f.Table) -> Cell:
        if table.players[0] in racers:
            return Cell(" - ".join(str(racers[it].home) for it in table.players), "strong")
        return Cell("v" * (len(table.players) - 1), "faint")

    def label(numbered: tuple[int, f.Table]) -> str:
        index, table = numbered
        return table_label(event, round, index) if len(table.players) > 1 or is_final(event, round) else ""

    def games(table: f.Table) -> str | None:
        wins = [str(tally(it, table, deals).wins) for it in table.players]
        return " - ".join(wins) if len(wins) == 2 else None

    fields: list[Field[tuple[int, f.Table]]] = [
        figures("Table", label, "faint"),
        (Column(), lambda it: side(it[1], 0)),
        (Column("Home" * bool(racers), True), lambda it: score(it[1])),
        (Column(), lambda it: side(it[1], 1)),
    ]
    if deals and event.plan.options.best_of > 1:
        fields.append(figures("Games", lambda it: games(it[1])))
    byes_last = sorted((it for it in tables if it[1].players), key=lambda it: len(it[1].players) < 2)
    return _paged("matches", tabulate(title, byes_last, fields, ""), _MATCHES)


def _results(event: Event, standings: Standings, turns: Sequence[WindowRow] = ()) -> list[WallPage]:
    if format_of(event).eliminates:
        return [WallPage("bracket", it) for it in _bracket_in_parts(event, rounds_table(event, standings))]
    placed = replace(standings, rows=[it for it in standings.rows if it.place])
    return _paged("table", replace(standings_table(event, placed, turns=turns), note=""), _ROWS)


def _bracket_in_parts(event: Event, table: Table) -> list[Table]:
    """From the latest round or the quarter-finals on. A very large one leaves out the round that is over."""
    first = max(min(len(event.rounds) - 1, len(table.bracket) - 3), 0)
    first += event.phase == "break" and len(table.bracket[first].matches) > _MOST_RESULTS_IN_A_BRACKET
    stages = table.bracket[first : first + 3]
    count = ceil(len(stages[0].matches) / _MATCHES_OF_A_BRACKET)
    shares = [[replace(it, matches=list(share)) for share in _shares(it.matches, count)] for it in stages]
    note = table.note if first < len(event.closed_rounds) else ""
    return [
        replace(table, title=_numbered("Bracket", number, count), bracket=list(part), replays=[], note=note)
        for number, part in enumerate(zip(*shares, strict=True), 1)
    ]


def _ending(event: Event, standings: Standings) -> list[WallPage]:
    if not event.closed_rounds:
        return [WallPage("words", Table("", empty="It is over." if event.rounds else "It is not held."))]
    steps = []
    for place, level in groupby((it for it in standings.rows if 0 < it.place <= 3), lambda it: it.place):
        rows = list(level)
        names = [Cell(it.name, "name") for it in rows]
        if len(names) > _NAMES_ON_A_STEP:
            names[_NAMES_ON_A_STEP - 1 :] = [Cell(f"and {len(names) - _NAMES_ON_A_STEP + 1} more", "faint")]
        points = f"{spell_points(rows[0].points)} point{'s' * (rows[0].points != 1)}"
        note = "" if format_of(event).eliminates else points
        steps.append(Row([Cell(ordinal(place), "medal", note, value=place), *names]))
    podium = WallPage("podium", Table("Podium", rows=steps))
    return [it for page in _results(event, standings) for it in (podium, page)]


def _paged(kind: Literal["names", "matches", "table"], table: Table, most: int) -> list[WallPage]:
    count = ceil(len(table.rows) / most) or 1
    return [
        WallPage(kind, replace(table, title=_numbered(table.title, number, count), rows=list(rows)))
        for number, rows in enumerate(_shares(table.rows, count), 1)
    ]


def _shares(items: Sequence[T], count: int) -> list[Sequence[T]]:
    """Their lengths differ by one at most."""
    return [items[ceil(len(items) * at / count) : ceil(len(items) * (at + 1) / count)] for at in range(count)]


def _numbered(title: str, number: int, count: int) -> str:
    return f"{title} · {number} of {count}" if count > 1 else title
