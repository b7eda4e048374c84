"""What the coach says: a game's lessons, and its verdict on a try at one."""

from thieves_protocol.messages.lessons import Lesson, Tried
from thieves_protocol.notation import HOME, WASTE, Move, parse_move
from thieves_protocol.text import counted

from ..rules.board import Board
from ..rules.games import Game
from .coach import Trial, shortfall
from .moments import Turn, cards_moved, turn_of, turns
from .reasons import Advantage, advantages, card_name
from .sight import as_seen

_FEWEST_TURNS_TO_PRAISE = 10
_SHARE_THAT_COUNTS = 0.75  # of a lesson's gain
_MOST_MOVES_NAMED = 8


def lesson_of(game: Game, trial: Trial) -> Lesson:
    after, draws, start, played, better = trial.moment
    first, *others = advantages(game, start, better.end, played.end)
    # A second reason is given only if it matters beside the first, and is of another kind.
    weighty = [it for it in others if 3 * it.worth >= first.worth and _verb(it) != _verb(first)]
    also = f", and {weighty[0].phrase}" if weighty else ""
    when = f"After draw {draws}" if draws else "Before the first draw"
    return Lesson(
        after=after,
        line=list(map(str, better.shown)),
        gain=round(trial.gain, 1),
        reason=f"It {first.phrase}{also}.",
        played=list(map(str, played.shown)),
        title=f"{when}: about {counted(round(trial.gain), 'more card')} home",
        line_words=_words(game, start, better),
        played_words=_words(game, start, played),
    )


def summary(boards: list[Board], moves: list[Move], lessons: int, left_behind: int) -> str:
    if lessons:
        won = "Every card went home, but might not have. " if boards[-1].won else ""
        return (
            f"{won}{counted(lessons, 'lesson')}, found from only the cards that had been seen. "
            "A gain is the average over shuffles of the rest."
        )
    if left_behind:
        more = counted(left_behind, "more card")
        return f"No short line was clearly better along the way, but at the end {more} could have gone home."
    if boards[-1].won or len(list(turns(boards, moves))) >= _FEWEST_TURNS_TO_PRAISE:
        return (
            "This game was played well: from the cards that could be seen, no short line was clearly better."
        )
    return "This game is too short to say much: nothing was clearly better than what was played."


def verdict(game: Game, board: Board, lesson: Lesson, line: list[str]) -> Tried:
    """`board` is the lesson's. Raises ThievesError if the line cannot be played."""
    start = as_seen(board)
    tried, better, played = (
        turn_of(game, start, list(map(parse_move, it))) for it in (line, lesson.line, lesson.played)
    )
    if _same(tried.end, better.end):
        return Tried(True, f"You found it. {lesson.reason}")
    if _same(tried.end, played.end):
        return Tried(False, "That is what was played in the game. There is something better.")
    gain = lesson.gain - shortfall(game, tried, better)
    if gain >= _SHARE_THAT_COUNTS * lesson.gain:
        return Tried(True, f"That works too: it brings about {counted(round(gain), 'more card')} home.")
    if gain >= max(1, lesson.gain / 3):
        return Tried(False, "That looks better than the game's move, but there is more to be had.")
    return Tried(False, "That is not clearly better than the game's move.")


def _verb(advantage: Advantage) -> str:
    return advantage.phrase.split()[0]


def _same(one: Board, other: Board) -> bool:
    """Which empty column a card went to makes no difference."""
    return sorted(one.columns) == sorted(other.columns) and one.waste == other.waste


def _words(game: Game, start: Board, turn: Turn) -> str:
    steps, tops = [], b"".join(column[-1:] for column in start.columns)
    for move, (card, under) in zip(turn.moves, cards_moved(game, start, turn.moves), strict=True):
        assert card is not None
        # Where a card's twin ends a column, it matters which of them moves.
        which = "the waste's " if move.source == WASTE and card in tops else ""
        lifted = which + card_name(card) + ("" if move.length == 1 else " and its run")
        space = "home" if move.target == HOME else "to an empty column"
        steps.append(f"{lifted} {space if under is None else f'onto {card_name(under)}'}")
    if len(steps) > _MOST_MOVES_NAMED:
        steps[_MOST_MOVES_NAMED - 1 :] = [f"{len(steps) - _MOST_MOVES_NAMED + 1} more moves"]
    if not steps:
        return f"{turn.closing} at once".capitalize() if turn.closing else "No further move"
    words = ", ".join(steps) + (f", then {turn.closing}" if turn.closing else "")
    return words[0].upper() + words[1:]
