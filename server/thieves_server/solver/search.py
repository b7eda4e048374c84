"""Finding a win with every card known. It proves wins, never losses."""

from collections.abc import Callable, Iterator
from itertools import count

from msgspec import Struct

from thieves_protocol.errors import Refusal
from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import GAMES, Game
from .beam import Beam, OutOfTime
from .piles import Piles
from .position import line_to, position_of, replay
from .weights import FIRST_PASS, LAST_PASS, Weights

SOLVABLE = frozenset({"forty-thieves", "forty-and-eight", "forty-and-eight-classic", "josephine"})

_NARROWEST = 16
_WIDEST = 1024


class Win(Struct, frozen=True):
    moves: list[Move]  # legal moves, without shortcuts
    effort: int  # positions expanded: the same on every machine


def require_solver(game: Game) -> None:
    """Raises Refusal unless the game has a solver."""
    if game.name not in SOLVABLE:
        *others, last = (known.title for name, known in GAMES.items() if name in SOLVABLE)
        raise Refusal(
            "no-solver", f"{game.title} has no solver: only {', '.join(others)} and {last} have one"
        )


def solve(game: Game, board: Board, out_of_time: Callable[[], bool]) -> Win | None:
    """A win from this board, or None if none was found in time. Raises Refusal if there is no solver."""
    return search(game, board, Beam(out_of_time))


def search(game: Game, board: Board, beam: Beam) -> Win | None:
    """As `solve`, for a caller that watches the beam's effort."""
    require_solver(game)
    noise = _noise()
    for attempt in count():
        weights = [FIRST_PASS] * (game.passes - board.pass_number) + [LAST_PASS]
        passes = [Piles(game, _jittered(each, noise) if attempt else each) for each in weights]
        try:
            beam.poll()
            end = beam.sweep(passes, position_of(passes[0], board), min(_NARROWEST << attempt, _WIDEST))[0]
        except OutOfTime:
            break
        if not end.shorter:
            moves, last = replay(game, board, line_to(end))
            if not last.won:
                raise AssertionError("the solver's line does not win by the rules")
            return Win(moves, beam.effort)
    return None


def _noise() -> Iterator[int]:
    """Percentages around 100, always the same ones."""
    state = 1
    while True:
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        yield 50 + (state >> 33) % 101


def _jittered(weights: Weights, noise: Iterator[int]) -> Weights:
    return Weights(*(weight * next(noise) // 100 for weight in weights))
