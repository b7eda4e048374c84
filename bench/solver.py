"""How strong the solver and the bots are. Run `python -m bench.solver --help`. Times are CPU time."""

import hashlib
import platform
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator

import click

from thieves_protocol.shuffle import numbered_deck, secret_deck
from thieves_server.rules.board import Board, deal
from thieves_server.rules.games import GAMES, Game
from thieves_server.rules.moves import play
from thieves_server.solver.bots import LEVELS, plan
from thieves_server.solver.grading import GRADES, prove
from thieves_server.solver.search import SOLVABLE, solve


def after(seconds: float) -> Callable[[], bool]:
    deadline = time.process_time() + seconds
    return lambda: time.process_time() > deadline


def random_deals(game: Game, first: int, count: int) -> Iterator[Board]:
    for index in range(first, first + count):
        yield deal(game, secret_deck(hashlib.sha256(f"bench {index}".encode()).digest()))


def bot_game(game: Game, board: Board, level: str) -> tuple[Board, list[float]]:
    """The last board, and the time that each plan took."""
    times = []
    while True:
        started = time.process_time()
        moves = plan(game, board, level)
        times.append(time.process_time() - started)
        if not moves:
            return board, times
        for move in moves:
            board = play(game, board, move)


def measure_solver(game: Game, first: int, count: int, seconds: float) -> None:
    wins, overrun = [], 0.0
    for number in range(first, first + count):
        board, started = deal(game, numbered_deck(number)), time.process_time()
        win = solve(game, board, after(seconds))
        took = time.process_time() - started
        overrun = max(overrun, took - seconds)
        if win:
            wins.append(took)
    shares = ", ".join(
        f"{sum(took <= limit for took in wins) / count:.1%} in {limit:g} s"
        for limit in (seconds / 30, seconds / 3, seconds)
    )
    click.echo(f"solver {game.name}, {count} deals from {first}: {shares}; overrun {overrun * 1000:.0f} ms")


def measure_bots(game: Game, first: int, count: int) -> None:
    for level in LEVELS:
        games = [bot_game(game, board, level) for board in random_deals(game, first, count)]
        scores = [board.home for board, _ in games]
        times = [took * 1000 for _, plans in games for took in plans]
        click.echo(
            f"bot {game.name}, {level}: wins {sum(board.won for board, _ in games) / count:.1%} of {count}, "
            f"home {statistics.mean(scores):.1f} ± {statistics.pstdev(scores) / count**0.5:.1f}; "
            f"a plan takes {statistics.mean(times):.1f} ms, at most {max(times):.0f}"
        )


def measure_grades(game: Game, first: int, count: int) -> None:
    graded, times = defaultdict(list), []
    for board in random_deals(game, first, count):
        started = time.process_time()
        proof = prove(game, board, lambda: False)
        times.append(time.process_time() - started)
        if proof:
            graded[proof[1]].append(board)
    click.echo(f"proof {game.name}: {statistics.mean(times):.2f} s a deal tried, at most {max(times):.2f}")
    for grade in filter(graded.get, GRADES):
        boards = graded[grade]
        wins = ", ".join(
            f"{level} {statistics.mean(bot_game(game, board, level)[0].won for board in boards):.0%}"
            for level in LEVELS
        )
        click.echo(f"grade {game.name}, {grade}: {len(boards)} of {count} deals; bots win: {wins}")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["solver", "bots", "grades"]))
@click.option("--game", "names", multiple=True, type=click.Choice(list(GAMES)), help="May be repeated.")
@click.option("--first", default=1, type=click.IntRange(1), help="The first deal.")
@click.option("--deals", type=click.IntRange(1), help="How many: 200 unless set, or 500 for bots.")
@click.option("--seconds", default=3.0, help="The solver's time for each deal.")
def main(
    parts: tuple[str, ...], names: tuple[str, ...], first: int, deals: int | None, seconds: float
) -> None:
    """Measure the parts named, or all three, on Forty Thieves and Forty and Eight."""
    click.echo(f"Python {platform.python_version()} on {platform.machine()}")
    for part in parts or ("solver", "bots", "grades"):
        for name in names or ("forty-thieves", "forty-and-eight"):
            if part == "bots":
                measure_bots(GAMES[name], first, deals or 500)
            elif name not in SOLVABLE:
                click.echo(f"{name} has no solver")
            elif part == "solver":
                measure_solver(GAMES[name], first, deals or 200, seconds)
            else:
                measure_grades(GAMES[name], first, deals or 200)


if __name__ == "__main__":
    main()
