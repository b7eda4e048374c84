"""An event's rounds as tables: the cross-table, the bracket, and one entrant's score card."""

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.events import Mark, RoundReport, Standing, Standings
from thieves_protocol.messages.tables import BracketStage, Cell, CellRole, Column, ReplayLink, Row, Table
from thieves_protocol.text import counted, ordinal, spell_points

from ..tables import BLANK, Field, figures, tabulate
from .formats import format_of
from .round_names import round_name, round_title, stage
from .state import Event
from .views import round_reports

_LETTERS = {"win": "W", "draw": "D", "loss": "L", "forfeit": "F", "absent": "A"}
_NO_SCORE = {"bye": "bye", "late": "late", "withdrawn": "wd", "absent": "abs", "forfeit": "ff", "out": ""}
_ROLES: dict[str, CellRole] = {"win": "good", "draw": "level", "played": "plain"}
_BY_GAMES = "The figures are games won."
_BY_CARDS = "The figures are cards home. If level, whoever got there first wins."
_CORRECTED = " * marks a corrected result: the log says why."


def rounds_table(event: Event, standings: Standings) -> Table:
    rounds = round_reports(event)
    table = (_bracket if format_of(event).eliminates else _cross_table)(event, standings, rounds)
    table.note += _CORRECTED * any(mark.corrected for round in rounds for mark in round.marks.values())
    for number, round in enumerate(rounds, 1):
        for deal in round.deals:
            if deal.over and not deal.void:
                game = f", game {deal.game_number}" * (deal.game_number > 1)
                table.replays.append(ReplayLink(f"Replay {round_name(event, number)}{game}", deal.race))
    return table


def score_card(event: Event, standings: Standings, entrant: int) -> Table:
    """A row for each round that is over, and then their total. Raises BadInput."""
    format, entrants = format_of(event), {row.entrant: row for row in standings.rows}
    if (me := entrants.get(entrant)) is None:
        raise BadInput("this event has no such entrant")
    lines = []
    for number, round in enumerate((it for it in round_reports(event) if it.marks), 1):
        mark, rival = round.marks[entrant], entrants.get(round.opponents().get(entrant, -1))
        result = {"played": ordinal(mark.place), "late": "not yet entered"}.get(mark.outcome, mark.outcome)
        if event.plan.options.best_of > 1 and mark.outcome in ("win", "draw", "loss"):
            result += f", {counted(mark.wins, 'game')}"
        label = stage(event, number) or str(number)
        lines.append((label, rival.name if rival else "", result + "*" * mark.corrected, mark))
    note = format.scoring + _CORRECTED * any(mark.corrected for *_, mark in lines)
    total = Mark(outcome="played", points=me.points, home=me.home, buchholz=me.buchholz)
    lines.append(("total", "", "", total))
    fields: list[Field[tuple[str, str, str, Mark]]] = [
        figures("Round", lambda it: it[0]),
        (Column("Result"), lambda it: Cell(it[2])),
        figures("Points", lambda it: it[3].points, "strong"),
        figures("Home", lambda it: it[3].home),
    ]
    if format.duels:
        fields.insert(1, (Column("Against"), lambda it: Cell(it[1], "name")))
    if format.buchholz:
        fields.append(figures("Buchholz", lambda it: it[3].buchholz))
        fields.append((Column(), lambda it: Cell(note=it[3].why)))
    title = f"{me.name}  {ordinal(me.place)}" if me.place and standings.rounds else me.name
    return tabulate(title, lines, fields, "", note)


def _cross_table(event: Event, standings: Standings, rounds: list[RoundReport]) -> Table:
    duels = format_of(event).duels
    rows = [row for row in standings.rows if row.place and rounds]
    lines = {row.entrant: (line, row.name) for line, row in enumerate(rows, 1)}

    def results(number: int, round: RoundReport) -> Field[Standing]:
        rivals = {me: lines.get(other) for me, other in round.opponents().items() if duels}
        return Column(f"R{number}", True, 2), lambda it: _result(
            round.marks.get(it.entrant), *rivals.get(it.entrant) or (0, "")
        )

    fields: list[Field[Standing]] = [
        figures("Row", lambda it: lines[it.entrant][0], "faint"),
        (Column("Player"), lambda it: Cell(it.name, "name")),
        figures("Points", lambda it: it.points, "strong"),
        *(results(number, round) for number, round in enumerate(rounds, 1)),
    ]
    note = "Each round shows its points, with the cards home in small."
    if duels:
        note = "W4 is a win against row 4; D a draw, L a loss, F a forfeit, A an absence."
        note += " v4 is still being played." * any(not round.marks for round in rounds)
    return tabulate("Cross-table", rows, fields, "No round has started yet.", note, lambda it: it.name)


def _result(mark: Mark | None, line: int, rival: str) -> Cell:
    """`line` is the rival's row, or 0 if there is no rival."""
    against = f"against {rival}" if line else ""
    if mark is None:
        return Cell(f"v{line}" if line else "·", "faint", tip=against)
    words = spell_points(mark.points)
    if line:
        words = f"{_LETTERS.get(mark.outcome, '')}{line}"
    elif not mark.corrected:
        words = _NO_SCORE.get(mark.outcome, words)
    role = "good" if mark.place == 1 and mark.points else _ROLES.get(mark.outcome, "faint")
    home = "" if mark.outcome in _NO_SCORE else str(mark.home)
    return Cell(words + "*" * mark.corrected, role, home, f"{mark.outcome} {against}".strip())


def _bracket(event: Event, standings: Standings, rounds: list[RoundReport]) -> Table:
    """The rounds so far, and those to come with whoever has reached them."""
    names, by_games = {row.entrant: row.name for row in standings.rows}, event.plan.options.best_of > 1
    table = Table("Bracket", empty="The bracket is drawn when the first round starts.")

    def side(player: int, mark: Mark | None) -> Row:
        if mark is None:
            return Row([Cell(names[player]), BLANK], names[player])
        role: CellRole = "good" if mark.points else "faint"
        score = _NO_SCORE.get(mark.outcome, str(mark.wins if by_games else mark.home)) + "*" * mark.corrected
        return Row([Cell(names[player], role), Cell(score.removeprefix("bye"), role)], names[player])

    def match(players: tuple[int, ...], round: RoundReport) -> list[Row]:
        nobody = Row([Cell("bye" if players and round.deals else "·", "faint"), BLANK])
        return [*(side(it, round.marks.get(it)) for it in players), nobody, nobody][:2]

    if rounds:
        table.note = _BY_GAMES if by_games else _BY_CARDS
    rounds = rounds.copy()
    for number, round in enumerate(rounds, 1):
        tree = round.tables[:-1] if round.third_place else round.tables
        title = round_title(event, number)
        table.bracket.append(BracketStage(title, [match(players, round) for players in tree]))
        if round.third_place:
            table.third_place = BracketStage("Third place", [match(round.tables[-1], round)])
        if number == len(rounds) and len(tree) > 1:
            rounds.append(_round_after(event, round))
    return table


def _round_after(event: Event, round: RoundReport) -> RoundReport:
    """As far as it is known. It has a match for third place once the four semi-finalists are."""
    through = {player for player, mark in round.marks.items() if mark.points}
    feeding = zip(round.tables[::2], round.tables[1::2], strict=False)
    coming = [tuple(it for it in upper + lower if it in through) for upper, lower in feeding]
    if event.plan.third_place and list(map(len, round.tables)) == [2, 2] and not event.finished:
        left = format_of(event).field(event) if round.marks else []
        beaten = tuple(it for table in round.tables for it in table if it in left and it not in through)
        if beaten or not round.marks:
            return RoundReport(tables=[*coming, beaten], deals=[], third_place=True)
    return RoundReport(tables=coming, deals=[])
