"""Playing other moves from a board of a finished game, with no race."""

from collections import Counter

import msgspec
from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.exploring import Explore, Explored
from thieves_protocol.records import MAX_RECORD_CHARACTERS

from ...rules.board import Board
from ...rules.games import Game, find_game
from ...rules.moves import IllegalMove
from ...rules.patience import Patience, advance, resolve, shows_cards
from .views import board_view, patience_view, put_offers

_LONGEST_LINE = 2000
_TWO_DECKS = Counter(2 * list(range(52)))


def position_of(game: Game, board: Board, after: int = 0) -> bytes:
    """The board after so many moves. It has every card, so a request is as small late in a game as early."""
    return msgspec.msgpack.encode((game.name, game.take_back, *msgspec.structs.astuple(board), after))


def explore(request: Explore) -> Explored:
    """Raises IllegalMove or BadInput."""
    game, start, _ = read_position(request.position)
    intents = request.line.split()
    if len(intents) > _LONGEST_LINE:
        raise BadInput(f"a line has at most {_LONGEST_LINE:,} moves: go back to the game, and start another")
    patience, stopped = Patience(start), False
    for intent in intents:
        if stopped and intent != "undo":
            raise IllegalMove("the next card stays unseen here: undo, or start again")
        patience = advance(patience, resolve(game, patience, intent), free_undo=True)
        stopped = request.blind and shows_cards(start, patience.board)
    view = patience_view(patience, 0, len(intents))
    if not stopped:
        put_offers(view, game, patience)
    elif patience.board.hidden == start.hidden:
        view = board_view(patience.turns[-1].before, 0, len(intents), patience.moves)
    else:
        view.columns = board_view(replace(patience.board, hidden=start.hidden), 0, 0, 0).columns
    view.undo = len(patience.turns)
    steps = [turn.step for turn in patience.turns]
    moves = [move for it in steps for move in (it.singles if it.move == "auto" else it.move).split()]
    return Explored(view, moves, stopped)


def read_position(position: bytes) -> tuple[Game, Board, int]:
    """What `position_of` was given. Raises BadInput."""
    damaged = BadInput("that is no position from a replay")
    shape = tuple[str, bool, tuple[bytes, ...], bytes, bytes, bytes, bytes, int, int]
    try:
        fields = msgspec.msgpack.decode(position, type=shape)
    except (msgspec.DecodeError, UnicodeError):
        raise damaged from None
    game, board, after = find_game(*fields[:2]), Board(*fields[2:-1]), fields[-1]
    if len(board.foundations) != 8 or max(board.foundations) > 13:
        raise damaged
    if not (
        Counter([*b"".join(board.columns), *board.stock, *board.waste, *board.cards_home]) == _TWO_DECKS
        and len(board.columns) == len(board.hidden) == game.columns
        and all(down < max(len(it), 1) for it, down in zip(board.columns, board.hidden, strict=True))
        and 1 <= board.pass_number <= game.passes
        and 0 <= after <= MAX_RECORD_CHARACTERS
    ):
        raise damaged
    return game, board, after
