"""How good the coach's lessons are, and how long a review takes. Run `python -m bench.coach --help`."""

import random
import statistics
import time

import click
from msgspec import structs

from thieves_protocol.cards import NAMES
from thieves_protocol.messages.lessons import Lesson
from thieves_protocol.notation import DRAW, REDEAL, Move, parse_move
from thieves_server.rules.board import Board
from thieves_server.rules.games import GAMES, Game
from thieves_server.rules.moves import play
from thieves_server.solver.bots import LEVELS, SKILLS, Skill, plan
from thieves_server.solver.review import Review

from .solver import random_deals

# The lessons are checked by the rules and the real bots' code, on shuffles that the coach never saw.
SKILLS["checker"] = Skill(30, 0)


def bot_game(game: Game, board: Board, level: str) -> tuple[list[Board], list[Move]]:
    boards, moves = [board], []
    while turn := plan(game, boards[-1], level):
        for move in turn:
            moves.append(move)
            boards.append(play(game, boards[-1], move))
    return boards, moves


def reshuffled(board: Board, chance: random.Random) -> Board:
    piles = list(zip(board.columns, board.hidden, strict=True))
    unseen = list(board.stock + b"".join(column[:hidden] for column, hidden in piles))
    chance.shuffle(unseen)
    columns = tuple(bytes(unseen.pop() for _ in range(hidden)) + column[hidden:] for column, hidden in piles)
    return structs.replace(board, columns=columns, stock=bytes(unseen))


def played_out(game: Game, start: Board, line: list[str]) -> int:
    board = start
    for move in map(parse_move, line):
        board = board if move in (DRAW, REDEAL) else play(game, board, move)
    if board.hidden == start.hidden and board.stock:
        board = play(game, board, DRAW)
    elif board.hidden == start.hidden and board.waste and board.pass_number < game.passes:
        board = play(game, board, REDEAL)
    return bot_game(game, board, "checker")[0][-1].home


def fresh_gain(game: Game, board: Board, lesson: Lesson, shuffles: int) -> float:
    chance = random.Random(lesson.after)
    starts = [reshuffled(board, chance) for _ in range(shuffles)]
    return statistics.mean(
        played_out(game, it, lesson.line) - played_out(game, it, lesson.played) for it in starts
    )


def show(board: Board, lesson: Lesson) -> None:
    piles = [*enumerate(board.columns, 1), ("w", board.waste[-6:])]
    for (name, pile), hidden in zip(piles, [*board.hidden, 0], strict=True):
        click.echo(f"  {name:>2} {'?? ' * hidden}{' '.join(NAMES[card] for card in pile[hidden:])}")
    click.echo(
        f"  home (C D H S) {list(board.foundations)}\n  {lesson.title}\n  played: {lesson.played_words}"
    )
    click.echo(f"  better: {lesson.line_words}\n  {lesson.reason}\n")


@click.command()
@click.option("--game", "name", default="forty-thieves", type=click.Choice(list(GAMES)))
@click.option("--level", default="easy", type=click.Choice(LEVELS), help="The bot whose games are reviewed.")
@click.option("--first", default=1, type=click.IntRange(1), help="The first deal.")
@click.option("--deals", default=50, type=click.IntRange(1))
@click.option("--shuffles", default=120, type=click.IntRange(1), help="To check each lesson on.")
@click.option("--show", "shows", is_flag=True, help="Print each lesson with its board.")
def main(name: str, level: str, first: int, deals: int, shuffles: int, shows: bool) -> None:
    """Review a bot's games, and check each lesson on fresh shuffles."""
    game, times, taught, checked = GAMES[name], [], 0, []
    for board in random_deals(game, first, deals):
        boards, moves = bot_game(game, board, level)
        started = time.process_time()
        review = Review(game, boards, moves)
        while job := review.next_job():
            review.record(job())
        lessons = review.result().lessons
        times.append(time.process_time() - started)
        taught += bool(lessons)
        for lesson in lessons:
            checked.append((lesson, fresh_gain(game, boards[lesson.after], lesson, shuffles)))
            if shows:
                show(boards[lesson.after], lesson)
    click.echo(f"{name}, {level}: {taught} of {deals} games got a lesson")
    click.echo(f"a review takes a median of {statistics.median(times):.1f} s, and at most {max(times):.1f}")
    if checked:
        median = statistics.median
        click.echo(
            f"{sum(gain > 0 for _, gain in checked)} of {len(checked)} lessons still gain on fresh shuffles; "
            f"median gain {median(it.gain for it, _ in checked):.1f} as told, "
            f"{median(gain for _, gain in checked):.1f} afresh; "
            f"median line {median(len(it.line) for it, _ in checked):g} moves"
        )


if __name__ == "__main__":
    main()
