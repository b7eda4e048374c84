"""Where the race between two games on one deal turned."""

from thieves_protocol.messages.exploring import Compared
from thieves_protocol.notation import DRAW
from thieves_protocol.records import Record
from thieves_protocol.text import MAX_NAME, counted, plain

from .replays import walk


def compare(one: Record, other: Record) -> Compared:
    """Raises ThievesError."""
    return turning_point((_name(one), _homes(one)), (_name(other), _homes(other)))


def turning_point(*games: tuple[str, list[int]]) -> Compared:
    """Each of the two is a name, and the cards home after each draw's moves, from draw 0 on.

    Games are lined up by draw and not by the clock, so that both players have seen the same cards.
    """
    (trailer, behind), (leader, ahead) = sorted(games, key=lambda game: game[1][-1])
    draws = range(max(len(ahead), len(behind)))
    leads = [ahead[min(draw, len(ahead) - 1)] - behind[min(draw, len(behind) - 1)] for draw in draws]
    if not leads[-1]:
        ending = f"both ended with {counted(ahead[-1], 'card')} home"
        if not any(leads):
            return Compared(f"Neither led at any draw: {ending}.")
        turn = max(draw for draw in draws if leads[draw]) + 1
        chaser = trailer if leads[turn - 1] > 0 else leader
        return Compared(f"{chaser} caught up at draw {turn}, and {ending}.", turn)
    turn = max((draw + 1 for draw in draws if leads[draw] <= 0), default=0)
    if not turn:
        return Compared(f"{leader} led from the start, and was never caught.", 0)
    stopped = f", after {trailer} had stopped" if turn >= len(behind) else ""
    return Compared(f"The race turned at draw {turn}: {leader} led from there{stopped}.", turn)


def _name(record: Record) -> str:
    return plain(record.player)[:MAX_NAME] or ("Winning line" if record.solution else "Unnamed")


def _homes(record: Record) -> list[int]:
    _, boards, moves = walk(record)
    return [board.home for board, move in zip(boards, [*moves, DRAW], strict=True) if move == DRAW]
