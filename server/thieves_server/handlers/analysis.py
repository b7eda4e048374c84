"""Learning from a game: hints, replayed boards, reviews and second tries."""

import asyncio

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.race import Advice, Hint, Options
from thieves_protocol.records import parse_record
from thieves_protocol.shuffle import parse_seed

from ..app.node import Node
from ..domain.race import replays
from ..domain.race.facts import Deal
from ..domain.race.options import check_options
from ..rules.board import Board
from ..rules.games import Game
from ..rules.records import set_up
from ..runtime.process_pool import cpu_budget
from ..service.session import Session
from ..solver.hints import hint
from ..solver.review import Review
from ..solver.search import Win, require_solver, solve
from .racing import open_for, racer_of
from .registry import handles

_SECONDS_A_POSITION = 1.5


@handles(Hint, "guest", slow=True, cost=5)
async def give_hint(node: Node, session: Session, request: Hint) -> Reply:
    race = racer_of(session).room.log.state
    if not race.practice:
        raise Refusal(RefusalCode.NO_HINTS, "hints are for practice only")
    if race.phase != "racing":
        raise Refusal(RefusalCode.OVER if race.closed else "not-started", "there is no game in play")
    seat = race.seats[0]
    move = await node.adviser.run(hint, race.game, seat.patience.board)
    return Advice(str(move or ""), seat.step)


@handles(m.Trace, "guest", slow=True, cost=20)
async def trace(node: Node, session: Session, request: m.Trace) -> Reply:
    return await asyncio.to_thread(replays.trace, parse_record(request.record))


@handles(m.Review, "guest", slow=True, cost=20)
async def review(node: Node, session: Session, request: m.Review) -> Reply:
    game, boards, moves = await asyncio.to_thread(replays.walk, parse_record(request.record))
    require_solver(game)
    progress = Review(game, boards[0], moves)
    while (board := progress.next_board()) is not None and not session.closed:
        session.send(m.Reviewing(progress.done, progress.total))
        progress.record(await node.solver.run(_search, game, board))
    return m.Reviewed(progress.winnable_until, [str(move) for move in progress.line])


@handles(m.Retry, "player", cost=5)
async def retry(node: Node, session: Session, request: m.Retry) -> Reply:
    record = parse_record(request.record)
    game, _ = set_up(record)
    if record.number is None and record.seed is None:
        raise BadInput("only a deal with a number or a seed can be played again")
    number = "" if record.number is None else str(record.number)
    options = check_options(Options(game=game.name, players=1, take_back=record.take_back, deal=number))
    deal = None if number else Deal(seed=parse_seed(record.seed or ""))
    return await open_for(node, session, options, request.key, deal)


def _search(game: Game, board: Board) -> Win | None:
    return solve(game, board, cpu_budget(_SECONDS_A_POSITION))
