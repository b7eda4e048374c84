"""Finding a win with every card known. It proves wins, never losses."""

from collections.abc import Callable

from msgspec import Struct

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.notation import Move

from ..rules.board import Board
from ..rules.games import GAMES, Game
from .attempts import Attempts
from .beam import Beam
from .position import line_to, replay

SOLVABLE = frozenset({"forty-thieves", "forty-and-eight", "forty-and-eight-classic", "josephine"})


class Win(Struct, frozen=True):
    moves: list[Move]  # legal moves, without shortcuts
    effort: int  # positions expanded: the same on every machine


def require_solver(game: Game) -> None:
    """Raises Refusal unless the game has a solver."""
    if game.name not in SOLVABLE:
        *others, last = (known.title for name, known in GAMES.items() if name in SOLVABLE)
        raise Refusal(
            RefusalCode.NO_SOLVER, f"{game.title} has no solver: only {', '.join(others)} and {last} have one"
        )


def solve(game: Game, board: Board, out_of_time: Callable[[], bool]) -> Win | None:
    """A win from this board, or None if none was found in time. Raises Refusal if there is no solver."""
    return search(game, board, Beam(out_of_time))


def search(game: Game, board: Board, beam: Beam) -> Win | None:
    """As `solve`, for a caller that watches the beam's effort."""
    require_solver(game)
    for ends in Attempts().sweeps(game, board, beam):
        if not ends[0].shorter:
            moves, last = replay(game, board, line_to(ends[0]))
            if not last.won:
                raise AssertionError("the solver's line does not win by the rules")
            return Win(moves, beam.effort)
    return None
