"""A race as it stands, and how each fact changes it."""

from collections.abc import Iterable
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from thieves_protocol.messages.race import Phase, Status

from ...rules.board import Board, deal
from ...rules.games import Game, find_game
from ...rules.patience import Patience, advance
from ..deal import Deal, Revealed
from . import facts as f
from .policy import Policy, policy_of

_CHAT_KEPT = 100
_NO_GAME = Patience(Board((), b"", b""))


class Seat(Struct, frozen=True, gc=False):
    who: f.Occupant
    status: Status
    patience: Patience = _NO_GAME
    step: int = 0
    # For each card home, since when the count has been at least that high. Undo takes entries off.
    reached: tuple[int, ...] = ()
    moved_at: int = 0
    connection: bytes = b""  # empty until someone has come
    rematch: bool = False  # has a seat in the rematch
    wish: f.Wish = ""  # about a rematch, until then
    ahead: int = 0  # how far a hurried bot has run ahead of the clock

    @property
    def home(self) -> int:
        return len(self.reached)

    @property
    def ended(self) -> bool:
        return self.status not in ("waiting", "ready", "racing")

    @property
    def gave_up(self) -> bool:
        return self.status in ("forfeit", "absent")


class Race(Struct, frozen=True, gc=False):
    """`opened_at`, `starts_at` and `stopped_at` are on the store's clock; other times are on the race's."""

    setup: f.Setup
    policy: Policy
    game: Game
    deal: Deal | None
    seats: tuple[Seat, ...]
    size: int
    opened_at: int
    phase: Phase = "waiting"
    starts_at: int = 0
    stopped_at: int = 0
    began: bool = False
    hurried: bool = False
    last_home_at: int = 0
    chat: tuple[f.Said, ...] = ()
    chat_count: int = 0
    cancelled: f.Cancelled | None = None
    settled: f.Settled | None = None
    rematch: str = ""
    lapsed_rematches: int = 0
    archived: bool = False
    arrivals: dict[str, int] = {}  # for each player, how often they have joined or got ready
    par: dict[str, int] = {}  # each bot level's cards home; a player may learn it only once they have ended
    par_known: bool = False

    @property
    def id(self) -> str:
        return self.setup.id

    @property
    def options(self) -> f.Terms:
        return self.setup.options

    @property
    def revealed(self) -> Revealed | None:
        """The deal, once it is no longer secret. For an attempt, only its window can say when that is."""
        return (
            self.deal.reveal(anyone_may_play=self.phase != "over" or self.policy.shares_deal)
            if self.deal
            else None
        )

    @property
    def closed(self) -> bool:
        return self.phase in ("over", "cancelled")

    @property
    def awaits_par(self) -> bool:
        """A race that an earlier release settled never gets one."""
        return self.phase not in ("waiting", "cancelled") and not (self.par_known or self.settled)

    @property
    def ends_at(self) -> int:
        return self.starts_at + self.options.limit if self.starts_at and self.policy.timed else 0

    @property
    def all_ready(self) -> bool:
        return len(self.seats) == self.size and all(seat.status != "waiting" for seat in self.seats)

    @property
    def rematch_declined(self) -> bool:
        """By so many that no two people are left to play it."""
        return sum(not seat.who.bot and seat.wish != "declined" for seat in self.seats) < 2

    def counts_for_rating(self, table: int) -> bool:
        """A duel in which someone never moved shows no skill, and would let fresh names feed a rating."""
        seats = [seat for seat in self.seats if seat.who.table == table] if self.policy.rated else []
        return len(seats) == 2 and all(seat.step and seat.who.has_account for seat in seats)

    def seat_of(self, player: str) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if seat.who.player == player), None)

    def still_has(self, player: str) -> bool:
        """Whether the player has a seat here whose game is yet to end."""
        index = self.seat_of(player)
        return index is not None and not self.closed and not self.seats[index].ended

    def table(self, number: int) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.who.table == number]

    def rival_of(self, index: int) -> Seat | None:
        """The other seat, at a table of two."""
        table = self.table(self.seats[index].who.table)
        return self.seats[sum(table) - index] if len(table) == 2 else None

    def table_over(self, number: int) -> bool:
        return self.began and all(seat.ended for seat in self.seats if seat.who.table == number)

    def first_board(self) -> Board:
        assert self.deal
        return deal(self.game, self.deal.deck())


def apply(race: Race | None, fact: f.RaceFact, at: int) -> Race:
    if isinstance(fact, f.Opened):
        options = fact.setup.options
        seats = tuple(map(_new_seat, fact.setup.occupants))
        game = find_game(options.game, options.take_back)
        race = Race(fact.setup, policy_of(fact.setup), game, fact.deal, seats, options.players, at)
        return _count_down_if_ready(race, at)
    assert race
    match fact:
        case f.Moved():
            return _move(race, fact, at)
        case f.Finished():
            return _finish(_move(race, fact, at), fact.seat, at)
        case f.Paused() | f.TimeUp() | f.Cancelled() if race.closed:
            # The last seat ended after this fact was decided. A control fact does not guard the seats'
            # lanes, so it landed anyway. The result stands.
            return race
        case f.Arrived():
            if race.began and not race.policy.timed:
                # Practice goes on from its last move: the time away is not playing time.
                race = replace(race, starts_at=at - race.seats[fact.seat].moved_at)
            return _change(race, fact.seat, connection=fact.connection)
        case f.Dealt():
            return _count_down_if_ready(replace(race, deal=fact.deal), at)
        case f.Joined():
            race = _count_arrival(race, fact.occupant.player)
            return replace(race, seats=(*race.seats, _new_seat(fact.occupant)))
        case f.Left() if race.phase != "waiting":
            # From the countdown on, a seat's number is its lane, so no seat may be removed.
            return race
        case f.Left():
            seats = race.seats[: fact.seat] + race.seats[fact.seat + 1 :]
            return replace(race, seats=seats, size=race.options.players)
        case f.Readied():
            race = _count_arrival(race, race.seats[fact.seat].who.player) if fact.ready else race
            return _count_down_if_ready(
                _change(race, fact.seat, status="ready" if fact.ready else "waiting"), at
            )
        case f.SeatsClosed():
            return _count_down_if_ready(replace(race, size=len(race.seats)), at)
        case f.CountedDown():
            return _count_down(race, at)
        case f.Began():
            start = Patience(race.first_board())
            seats = tuple(
                replace(seat, patience=start, status=seat.status if seat.ended else "racing")
                for seat in race.seats
            )
            return _over_if_all_ended(
                replace(race, seats=seats, phase="racing", began=True, starts_at=at), at
            )
        case f.Ended():
            return _over_if_all_ended(_change(race, fact.seat, status=fact.status), at)
        case f.Reseated():
            who = replace(race.seats[fact.seat].who, player=fact.player, person=fact.person)
            return _change(race, fact.seat, who=who, connection=b"moved")
        case f.Paused(paused=True):
            return replace(race, phase="paused", stopped_at=at)
        case f.Paused():
            starts_at = race.starts_at + at - race.stopped_at
            return replace(
                race, phase="racing" if race.began else "countdown", starts_at=starts_at, stopped_at=0
            )
        case f.Hurried():
            return replace(race, hurried=True)
        case f.TimeUp():
            return _over_if_all_ended(_end_seats(race, range(len(race.seats))), race.ends_at)
        case f.Cancelled():
            return replace(race, phase="cancelled", cancelled=fact, stopped_at=race.stopped_at or at, par={})
        case f.Said():
            return replace(race, chat=(*race.chat[1 - _CHAT_KEPT :], fact), chat_count=race.chat_count + 1)
        case f.RematchWished():
            race = _change(race, fact.seat, wish=fact.wish)
            return _drop_offers(race) if race.rematch_declined else race
        case f.RematchAsked():
            return replace(_change(race, fact.seat, rematch=True, wish=""), rematch=fact.race)
        case f.RematchLapsed():
            seats = tuple(replace(seat, rematch=False) for seat in _drop_offers(race).seats)
            return replace(race, seats=seats, rematch="", lapsed_rematches=race.lapsed_rematches + 1)
        case f.ParFound():
            return replace(race, par=fact.par, par_known=True)
        case f.Settled():
            return replace(race, settled=fact)
        case f.Archived():
            return replace(race, archived=True)
        case _:
            assert_never(fact)


def _new_seat(occupant: f.Occupant) -> Seat:
    return Seat(occupant, "ready" if occupant.bot else "waiting")


def _count_arrival(race: Race, player: str) -> Race:
    return replace(race, arrivals=race.arrivals | {player: race.arrivals.get(player, 0) + 1})


def _change(race: Race, index: int, **changes: object) -> Race:
    seats = list(race.seats)
    seats[index] = replace(seats[index], **changes)
    return replace(race, seats=tuple(seats))


def _drop_offers(race: Race) -> Race:
    seats = tuple(replace(seat, wish="") if seat.wish == "offered" else seat for seat in race.seats)
    return replace(race, seats=seats)


def _count_down_if_ready(race: Race, at: int) -> Race:
    ready = race.all_ready or not race.policy.waits_for_ready
    return _count_down(race, at) if ready and race.deal else race


def _count_down(race: Race, at: int) -> Race:
    return replace(race, phase="countdown", starts_at=at + race.options.countdown)


def _move(race: Race, fact: f.Moved | f.Finished, at: int) -> Race:
    seat = race.seats[fact.seat]
    patience = advance(seat.patience, fact.step, race.policy.assisted)
    elapsed = at - race.starts_at
    reached, home, last_home_at = seat.reached, patience.board.home, race.last_home_at
    if ahead := f.ahead_of_clock(fact):
        seat, reached = replace(seat, ahead=ahead), reached + (elapsed + ahead,) * (home - len(reached))
    elif home > len(reached):
        # Nodes' clocks differ a little, so the order of the log decides who was first.
        last_home_at = max(elapsed, last_home_at + 1)
        reached += (last_home_at,) * (home - len(reached))
    seats = list(race.seats)
    seats[fact.seat] = replace(
        seat, patience=patience, step=seat.step + 1, reached=reached[:home], moved_at=elapsed
    )
    return replace(race, seats=tuple(seats), last_home_at=last_home_at)


def _finish(race: Race, index: int, at: int) -> Race:
    won = race.seats[index].patience.board.won
    race = _change(race, index, status="won" if won else "done")
    table = race.table(race.seats[index].who.table)
    return _over_if_all_ended(_end_seats(race, table) if won and len(table) == 2 else race, at)


def _end_seats(race: Race, indexes: Iterable[int]) -> Race:
    seats = list(race.seats)
    for index in indexes:
        seat = seats[index]
        if not seat.ended:
            never_came = race.setup.absent_limit and not (seat.connection or seat.who.bot)
            seats[index] = replace(seat, status="absent" if never_came else "done")
    return replace(race, seats=tuple(seats))


def _over_if_all_ended(race: Race, at: int) -> Race:
    if race.began and all(seat.ended for seat in race.seats):
        return replace(race, phase="over", stopped_at=race.stopped_at or at)
    return race
