"""`deal`, `verify` and `solve`."""

import json
from collections.abc import Callable
from io import BufferedReader

import click

from thieves_protocol.commands import Time
from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.records import Record, parse_record, record_lines
from thieves_protocol.shuffle import parse_deal_number
from thieves_protocol.times import SECOND

from ..rules import records
from ..rules.games import find_game

Line = dict[str, object]


@click.command()
@click.argument("game")
@click.argument("numbers", metavar="NUMBER...", nargs=-1, required=True)
def deal(game: str, numbers: tuple[str, ...]) -> None:
    """Print numbered deals, each as a JSON line. They are PySolFC's deals of the same numbers."""
    rules = find_game(game)
    for number in [parse_deal_number(number) for number in numbers]:
        _print(records.numbered_deal(rules, number))


@click.command()
@click.option("--trace", is_flag=True, help="Add the legal moves before each move.")
@click.argument("file", type=click.File("rb"))
def verify(trace: bool, file: BufferedReader) -> None:
    """Replay each record in FILE by the rules; - is standard input. Exits 1 if any is not ok."""
    _for_each(file, lambda record: records.verify(record, trace), {"ok": False})


@click.command()
@click.option("--seconds", type=Time(SECOND), default="3", show_default=True, help="Of one core, for each.")
@click.argument("file", type=click.File("rb"))
def solve(seconds: int, file: BufferedReader) -> None:
    """Search each record's deal in FILE for a win; - is standard input."""
    from ..runtime.process_pool import cpu_budget
    from ..solver import search

    def search_one(record: Record) -> Line:
        game, board = records.set_up(record)
        win = search.solve(game, board, cpu_budget(seconds / SECOND))
        # With its deal, so that the line is a record which `verify` takes.
        given = {name: getattr(record, name) for name in ("number", "seed", "columns", "hidden", "stock")}
        line: Line = {
            "game": game.name,
            **{name: value for name, value in given.items() if value is not None},
        }
        if record.take_back:
            line["take_back"] = True
        return line | {"moves": [str(move) for move in win.moves] if win else None}

    _for_each(file, search_one, {"moves": None})


def _for_each(file: BufferedReader, answer: Callable[[Record], Line], failure: Line) -> None:
    """A bad record gets its line too, so that answers keep step with records."""
    problems: list[str] = []
    count = 0
    for number, text in record_lines(file):
        count += 1
        try:
            line = answer(parse_record(text))
        except ThievesError as error:
            line = failure | {"reason": str(error)}
        if "reason" in line:
            problems.append(f"line {number}: {line['reason']}")
        _print(line)
    if not count:
        raise BadInput("the file holds no records")
    if problems:
        raise ThievesError(problems[0] + (f" (and {len(problems) - 1} more)" if problems[1:] else ""))


def _print(line: Line) -> None:
    print(json.dumps(line, separators=(",", ":")), flush=True)


COMMANDS = (deal, verify, solve)
