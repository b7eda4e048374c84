"""What the coach says: a game's lessons, what hindsight found, and its verdict on a try at a lesson."""

from collections import Counter

from thieves_protocol.messages.lessons import Lesson, Tried
from thieves_protocol.messages.lobby import Slip, Stage
from thieves_protocol.notation import HOME, Move, parse_move
from thieves_protocol.text import counted

from ..rules.board import Board
from ..rules.games import Game
from ..rules.moves import play
from .coach import Trial, shortfall
from .moments import Turn, best_turn, cards_moved, left_behind, turn_of, turns
from .reasons import Advantage, advantages, card_at, card_name
from .sight import as_seen

_PRAISE = "This game was played well: from the cards that could be seen, no short line was clearly better."
_WON = "Every card went home, but might not have. "
_FEWEST_TURNS_TO_JUDGE = 10
_WORTH_A_HABIT, _SHARE_OF_A_HABIT = 900, 0.33  # of an advantage; of the turns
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


def summary(game: Game, boards: list[Board], moves: list[Move], lessons: int) -> str:
    if not lessons:
        return without_lessons(game, boards, moves)
    found = f"{counted(lessons, 'lesson')}, found from only the cards that had been seen."
    return f"{_WON * boards[-1].won}{found} A gain is the average over shuffles of the rest."


def without_lessons(game: Game, boards: list[Board], moves: list[Move]) -> str:
    """What is said of a game that has no lesson. That alone does not make it a good one."""
    ends = [as_seen(boards[last]) for _, last in turns(boards, moves)]
    if boards[-1].won:
        return _PRAISE
    # A move that can as well be made later is no lesson at any one draw, even if it is never made.
    passed_over = [
        it.phrase
        for end in ends
        for it in advantages(game, end, best_turn(game, end).end, end)[:1]
        if it.worth >= _WORTH_A_HABIT
    ]
    if len(ends) >= _FEWEST_TURNS_TO_JUDGE and len(passed_over) >= _SHARE_OF_A_HABIT * len(ends):
        ((phrase, _),) = Counter(passed_over).most_common(1)
        return (
            f"No one moment stands out, but good moves were often left unplayed, like a line that {phrase}."
        )
    short = len(ends) < _FEWEST_TURNS_TO_JUDGE
    if left := left_behind(game, boards, moves):
        when = "At the end," if short else "This game was played well until the end, when"
        return f"{when} {counted(left, 'more card')} could have gone home."
    if short:
        return "This game is too short to say much: nothing was clearly better than what was played."
    return _PRAISE


def outcome(stages: list[Stage]) -> str:
    home = counted(stages[-1].home, "card")
    return f"The game ended with {home} home. The most found from the deal is {stages[0].found}."


def win_words(winnable_until: int | None) -> str:
    if winnable_until is None:
        return "The solver found no win in the time it had. There may still be one."
    return f"Winnable at least until move {winnable_until}."


def slip_words(slip: Slip) -> str:
    if slip.until == slip.after:
        return f"Stopped at move {slip.after} with {slip.fell_to} home: a line to {slip.found} was found."
    moves = f"move {slip.until}" if slip.until == slip.after + 1 else f"moves {slip.after + 1}-{slip.until}"
    return f"After {moves}, the most found fell from {slip.found} to {slip.fell_to}."


def verdict(game: Game, board: Board, lesson: Lesson, line: list[str]) -> Tried:
    """`board` is the lesson's. Raises ThievesError if the line cannot be played."""
    start = as_seen(board)
    tried, better, played = (
        turn_of(game, start, list(map(parse_move, it))) for it in (line, lesson.line, lesson.played)
    )
    if _same(tried.end, better.end):
        return Tried(True, "You found it.")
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


def _words(game: Game, board: Board, turn: Turn) -> str:
    steps = []
    for move, (card, under) in zip(turn.moves, cards_moved(game, board, turn.moves), strict=True):
        assert card is not None
        # Either of two twins may be meant where both can be lifted.
        ends = (pile[-move.length :][:1] for pile in (*board.columns, board.waste))
        lifted = card_at(card, move.source) if b"".join(ends).count(card) > 1 else card_name(card)
        space = "home" if move.target == HOME else "to an empty column"
        onto = space if under is None else f"onto {card_name(under)}"
        steps.append(f"{lifted}{' and its run' * (move.length > 1)} {onto}")
        board = play(game, board, move)
    if len(steps) > _MOST_MOVES_NAMED:
        steps[_MOST_MOVES_NAMED - 1 :] = [f"{len(steps) - _MOST_MOVES_NAMED + 1} more moves"]
    if not steps:
        return f"{turn.closing} at once".capitalize() if turn.closing else "No further move"
    return ", ".join(steps) + (f", then {turn.closing}" if turn.closing else "")
