"""From a race's log to records, and from a record to boards."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode, ThievesError
from thieves_protocol.messages.lobby import Boards
from thieves_protocol.notation import Move, parse_move
from thieves_protocol.records import RECORD_FORMAT, Record
from thieves_protocol.text import MAX_NAME, plain
from thieves_protocol.times import DAY, SECOND

from ...rules.board import Board
from ...rules.games import Game
from ...rules.moves import moved_card, play
from ...rules.offers import offers
from ...rules.records import set_up
from ..deal import Revealed
from . import commands
from . import facts as f
from .exploring import position_of, read_position
from .ranking import places
from .state import Race
from .views import board_view, game_info

_STEADY_PACE = 2 * SECOND
# An open board has a hundred offers, so a made-up game could otherwise ask for many megabytes of them.
_MOST_OFFERS = 50_000
_LATEST = 365 * DAY


def records(race: Race, log: Iterable[tuple[int, f.RaceFact]], revealed: Revealed | None) -> list[Record]:
    """A record for each seat, best first, then the winning line if one is known. Raises Refusal."""
    if revealed is None or race.phase != "over":
        reason = (
            "a cancelled race has no replay" if race.cancelled else "the deal is secret until the race ends"
        )
        raise Refusal(RefusalCode.NO_REPLAY, reason)
    deal = deal_record(race.options, revealed, race.id, race.setup.date)
    times = _times(log, race.policy.timed)
    found = [
        replace(
            deal,
            player=place.name,
            place=place.place,
            moves=race.seats[place.seat].patience.line.split(),
            times=[time for time, singles in times[place.seat] for _ in range(singles)],
        )
        for place in places(race)
    ]
    return found + winning_line(deal, revealed)


def deal_record(options: f.Terms, revealed: Revealed, id: str, date: int) -> Record:
    return Record(
        format=RECORD_FORMAT,
        game=options.game,
        number=revealed.number or None,
        seed=revealed.seed.hex() or None,
        take_back=options.take_back,
        race=id,
        date=date,
    )


def winning_line(deal: Record, revealed: Revealed) -> list[Record]:
    line = replace(deal, player="Winning line", solution=True, moves=revealed.solution.split())
    return [line] if revealed.solution else []


def ghost_of(record: Record) -> f.Ghost:
    """A record without times, such as a winning line, is played at a steady pace. Raises BadInput."""
    _, boards, moves = walk(record)
    times = record.times or range(_STEADY_PACE, _STEADY_PACE * (len(moves) + 1), _STEADY_PACE)
    if len(times) != len(moves):
        raise BadInput("a ghost's record needs one time for each move, or none")
    reached: list[int] = []
    for board, time in zip(boards[1:], accumulate(times, max), strict=True):
        reached = reached[: board.home] + [min(max(time, 0), _LATEST)] * (board.home - len(reached))
    name = plain(record.player)[:MAX_NAME] or "Replay"
    return f.Ghost(name, tuple(reached), "won" if boards[-1].won else "done")


def legal_moves_of(record: Record) -> list[str]:
    """Raises ThievesError if any cannot be played."""
    return list(map(str, walk(record)[2]))


def catch_up(moves: Sequence[str], race: Race, now: int) -> f.RaceFact | None:
    """The next fact of a practice game that is to begin after these moves. Raises ThievesError."""
    step = race.seats[0].step
    if step >= len(moves):
        return None
    return f.Began() if race.phase == "countdown" else commands.play(race, 0, moves[step], step, False, now)


def walk(record: Record) -> tuple[Game, list[Board], list[Move]]:
    """A record's game, its boards from the deal on, and the moves between them. Raises ThievesError."""
    game, board = set_up(record)
    return game, *_played(game, board, record.moves or (), 0)


def _played(game: Game, board: Board, texts: Iterable[str], after: int) -> tuple[list[Board], list[Move]]:
    boards, moves = [board], []
    for number, text in enumerate(texts, after + 1):
        try:
            moves.append(parse_move(text))
            boards.append(play(game, boards[-1], moves[-1]))
        except ThievesError as error:
            template = "move {move} cannot be played: {why}"
            raise Refusal(RefusalCode.BAD_INPUT, template, move=str(number), why=str(error)) from None
    return boards, moves


def trace(record: Record, playable: bool = False, position: bytes = b"") -> Boards:
    game, first, after = read_position(position) if position else (*set_up(record), 0)
    boards, moves = _played(game, first, record.moves or (), after)
    views = [board_view(board, 0, count, count) for count, board in enumerate(boards, after)]
    for view, before, move in zip(views[1:], boards, moves, strict=False):
        view.last, view.card = str(move), moved_card(before, move)
    if not playable:
        return Boards(game_info(game), views)
    room = _MOST_OFFERS
    for view, board in zip(views, boards, strict=True):
        if room > 0:
            view.offers, view.shortcuts = offers(game, board)
            room -= len(view.offers)
    positions = [position_of(game, board, count) for count, board in enumerate(boards, after)]
    return Boards(game_info(game), views, positions)


def _times(log: Iterable[tuple[int, f.RaceFact]], timed: bool) -> dict[int, list[tuple[int, int]]]:
    """For each seat and each turn that stands: when it was played, and how many single moves it was."""
    turns: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    zero = paused_at = moved_at = 0
    for at, fact in log:
        match fact:
            case f.Began():
                zero = at
            case f.Paused(paused=True):
                paused_at = at
            case f.Paused():
                zero += at - paused_at
            case f.Arrived() if not timed:
                zero = at - moved_at
            case f.Moved() | f.Finished():
                moved_at = at - zero
                if fact.step.undo:
                    turns[fact.seat].pop()
                if fact.step.move:
                    turns[fact.seat].append(
                        (max(moved_at + f.ahead_of_clock(fact), 0), len(fact.step.singles.split()))
                    )
    return turns
