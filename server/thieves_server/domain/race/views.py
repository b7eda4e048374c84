"""The only place where a race becomes messages. Each field is named here, so nothing leaks by default."""

from collections.abc import Collection, Container, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from thieves_protocol.cards import FACE_DOWN
from thieves_protocol.messages import race as m
from thieves_protocol.messages.lobby import Listing

from ...rules import board as rules
from ...rules.advice import no_progress
from ...rules.games import Game, describe
from ...rules.offers import offers
from ...rules.patience import Patience, last_card
from ...solver.search import SOLVABLE
from ..shapes import recast
from . import deadlines, ghosts, ranking, rematch, stakes, words
from .options import MOST_SEATS
from .secrecy import Holdback
from .state import Race
from .waiting import Absences, can_hurry, is_opener, waits_for

_BACK = bytes([FACE_DOWN])
_NOBODY_AWAY = Absences()
_LEADERS = 8
_NEIGHBOURS = 2
_NAMED = 3


@cache
def game_info(game: Game) -> m.GameInfo:
    return m.GameInfo(
        name=game.name,
        title=game.title,
        columns=game.columns,
        depth=game.depth,
        passes=game.passes,
        runs=game.runs,
        rules=describe(game),
        solver=game.name in SOLVABLE,
    )


def race_view(race: Race, you: int | None, absences: Absences = _NOBODY_AWAY) -> m.RaceView:
    setup, deal = race.setup, race.deal
    grade, note = deal.grade if deal else "", _note(race, you, absences)
    return m.RaceView(
        race=setup.id,
        game=game_info(race.game),
        options=recast(setup.options, m.Options),
        phase=race.phase,
        you=you,
        opener=you is not None and setup.game_number == 1 and is_opener(race, you, absences),
        can_hurry=you is not None and can_hurry(race, absences),
        title=setup.title,
        event=setup.event,
        window=setup.window,
        rated=race.policy.rated,
        join=b"" if you is None else setup.join,
        watch=b"" if you is None else setup.watch,
        commitment=deal.commitment if deal and race.starts_at else b"",
        grade=grade,
        game_number=setup.game_number,
        starts_at=race.starts_at,
        ends_at=race.ends_at,
        elapsed=_elapsed(race),
        note=note,
        detail=words.detail(race, grade, you),
        terms=words.terms(race, grade),
        table_names=["Final", "Third"] if setup.stakes and setup.stakes.third_place is not None else [],
        ready_by=deadlines.ready_by(race),
        waiting=words.waiting(race, you, note),
        rematch=rematch.news(race, you, absences.away),
    )


def describe_race(race: Race) -> str:
    """What an invite to the race may tell before it is accepted."""
    names = [seat.who.name for seat in race.seats]
    who = ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
    return f"{race.game.title} {'practice' if race.policy.practice else 'race'} with {who}"


def _elapsed(race: Race) -> int:
    if not (race.began and race.stopped_at):
        return 0
    ahead = (seat.moved_at + seat.ahead for seat in race.seats if seat.ahead)
    return max(race.stopped_at - race.starts_at, 0, *ahead)


def _note(race: Race, you: int | None, absences: Absences) -> str:
    if race.cancelled:
        return str(race.cancelled.reason)
    if race.deal is None:
        return "finding a winnable deal"
    if race.phase != "waiting":
        return "" if you is None else words.forfeit_news(race, you)
    held_up = any(seat.status == "waiting" and seat.who.player in absences.away for seat in race.seats)
    return waits_for(race, absences) if held_up else ""


def board_view(board: rules.Board, seat: int, step: int, moves: int, whole_waste: bool = True) -> m.Board:
    """What can be seen of a board."""
    columns, waste = board.columns, board.waste
    if any(board.hidden):
        columns = tuple(
            _BACK * down + column[down:] for column, down in zip(columns, board.hidden, strict=True)
        )
    if not whole_waste:
        waste = _BACK * (len(waste) - 1) + waste[-1:]
    return m.Board(seat, step, moves, columns, waste, len(board.stock), board.foundations, board.pass_number)


def own_board(race: Race, index: int) -> m.Board | None:
    """None before the deal and during a pause."""
    return playable_board(race, index) if race.began and race.phase != "paused" else None


def playable_board(race: Race, index: int) -> m.Board:
    """A board as its player sees it, with the moves on offer."""
    seat = race.seats[index]
    patience = seat.patience
    view = _live_board(race, index, patience)
    if seat.status == "racing" and race.phase == "racing":
        put_offers(view, race.game, patience)
    return view


def put_offers(view: m.Board, game: Game, patience: Patience) -> None:
    view.offers, view.shortcuts = offers(game, patience.board)
    view.undo, view.redo = len(patience.turns), len(patience.undone)
    view.stuck = no_progress(game, patience.board)


def watched_boards(race: Race, holdback: Holdback, indexes: Iterable[int]) -> Iterator[m.Board]:
    """These seats' boards, as far as anyone but their player may see them."""
    if not race.began:
        return
    mode = "live" if race.revealed else race.options.watch
    seen = holdback.seen_by_all(race) if mode == "fair" else 0
    for index in indexes:
        seat = race.seats[index]
        if race.phase == "paused" or mode == "after":
            view = m.Board(index, 0, 0, (), b"", 0, bytes(8))
            view.held = "hidden during the pause" if race.phase == "paused" else "held until the deal is over"
        elif mode == "fair" and (held := holdback.held(race, index, seen)):
            view = board_view(held.board, index, held.moves, held.moves, race.options.waste == "all")
            view.last, view.card, view.auto = held.last, held.card, held.auto
            view.held = f"held at move {held.moves}: the next shows a card that someone racing has not seen"
        else:
            view = _live_board(race, index, seat.patience)
        view.player = seat.who.name
        yield view


def racers(race: Race, present: Container[str]) -> list[m.Racer]:
    """Everyone's scores, by table and then best first."""
    tables = ranking.standing(race).values()
    return [racer_view(race, index, place, present) for table in tables for index, place in table]


def around(table: list[tuple[int, int]], seat: int) -> list[tuple[int, int]]:
    """What one racer is sent of their table."""
    if len(table) <= MOST_SEATS:
        return table
    position = [index for index, _ in table].index(seat)
    return table[:_LEADERS] + table[max(position - _NEIGHBOURS, _LEADERS) : position + _NEIGHBOURS + 1]


def result(race: Race, table: int | None) -> m.Result | None:
    """One table's result, or with None the whole race's, if it is ready."""
    over = race.phase == "over"
    if race.cancelled or race.awaits_par or not (over or (table is not None and race.table_over(table))):
        return None
    # Ratings and the next game are part of these results, and only settling makes them known.
    if (race.policy.rated or race.options.best_of > 1) and race.policy.independent and not race.settled:
        return None
    shown = [recast(place, m.Place) for place in ranking.places(race, table)]
    if race.setup.ghosts:
        shown = ghosts.ranked_with_ghosts(race, shown[0], ())
    view = m.Result(race.id, shown, secret=True)
    if revealed := race.revealed:
        view.seed, view.number, view.secret = revealed.seed, revealed.number, False
    # Whoever watches an attempt has not always played its deal.
    if revealed or table is not None:
        view.par = race.par
    if race.options.best_of > 1 and race.policy.independent:
        view.more = ranking.another_game_follows(race)
        leader = ranking.match_leader(*ranking.match_scores(race))
        view.match_winner = leader.name if leader and not view.more else ""
    view.remark, view.recap = words.remark(race, view), words.recap(view) if view.more else ""
    if race.setup.stakes and table is not None:
        meaning = stakes.of_table(race, [(it.seat, it.place) for it in shown])
        view.remark = f"{meaning} {view.remark}".strip()
    return view


def chat(race: Race, spoilers: bool, seated: bool) -> Iterator[m.Chat]:
    """The latest lines. `spoilers` is for those who may read what watchers say.

    An event's watch invite is passed around, so its entrants are never shown what spectators say.
    """
    for number, said in enumerate(race.chat, race.chat_count - len(race.chat) + 1):
        if (spoilers or said.room == "racers") and not (seated and said.spectator and race.setup.event):
            yield m.Chat(number, said.name, said.text, said.room)


def may_hear_spoilers(race: Race, you: int | None) -> bool:
    return you is None or race.closed or race.seats[you].ended


def chart(race: Race, indexes: Collection[int] = ()) -> m.Chart:
    """Of these seats, or of all."""
    seats = {index: race.seats[index].reached for index in indexes or range(len(race.seats))}
    # Ghosts are numbered as seats, after the player's.
    recorded = {seat: ghost.reached for seat, ghost in enumerate(race.setup.ghosts, 1) if race.closed}
    return m.Chart(seats | recorded)


def listing(race: Race, present: Container[str], watchers: int) -> Listing:
    everyone = racers(race, present)
    listed = Listing(
        race=race.id,
        game=race.game.title,
        phase=race.phase,
        players=sorted(everyone, key=lambda racer: (racer.place, -racer.home))[:_LEADERS],
        seats=race.size,
        title=race.setup.title,
        number=race.options.deal,
        take_back=race.options.take_back,
        waste=race.options.waste,
        practice=race.policy.practice,
        rated=race.policy.rated,
        watchers=watchers,
        ends_at=race.ends_at,
        date=race.setup.date,
    )
    return replace(listed, words=words.in_a_list(listed, len(race.seats)))


def _live_board(race: Race, index: int, patience: Patience) -> m.Board:
    return patience_view(patience, index, race.seats[index].step, race.setup.options.waste == "all")


def patience_view(patience: Patience, seat: int, step: int, whole_waste: bool = True) -> m.Board:
    """What can be seen of a board, and the move that led to it."""
    view = board_view(patience.board, seat, step, patience.moves, whole_waste)
    if turn := patience.last:
        view.last, view.card, view.auto = turn.step.move, last_card(turn), turn.step.auto
    elif step:
        view.last = "undo"
    return view


def racer_view(race: Race, index: int, place: int, present: Container[str]) -> m.Racer:
    seat = race.seats[index]
    here = seat.who.player in present
    return m.Racer(
        seat=index,
        name=seat.who.name,
        status=seat.status,
        home=seat.home,
        time=seat.reached[-1] if seat.reached else 0,
        place=place,
        stock=len(seat.patience.board.stock) if race.began and not race.policy.rated else None,
        table=seat.who.table,
        away=not (here or seat.who.bot),
        bot=seat.who.bot,
        rating=seat.who.rating,
        wins=seat.who.wins,
        rematch=seat.rematch or (seat.wish == "offered" and here),
    )
