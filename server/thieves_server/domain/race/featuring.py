"""The race on the front page: which is best to watch, how a past one is played again, and what is shown."""

from collections.abc import Iterable, Iterator, Set

from msgspec.structs import replace

from thieves_protocol.messages.lobby import Featured
from thieves_protocol.times import MINUTE

from . import facts as f
from . import views
from .commentary import Commentator
from .options import MOST_SEATS
from .policy import is_public
from .secrecy import Holdback
from .state import Race, apply

NOTHING = Featured("No public race is on just now. Quick matches are shown here as they are played.")
_BOARDS = 2
_DESERTED_AFTER = MINUTE


def may_feature(race: Race) -> bool:
    return is_public(race.setup) and not (race.policy.practice or race.policy.shares_deal)


def may_rerun(race: Race) -> bool:
    """A crowd's log would take too long to read."""
    return may_feature(race) and race.phase == "over" and len(race.seats) <= MOST_SEATS


def is_live(race: Race, present: Set[str], now: int) -> bool:
    """A race that everyone has left can run on for a day."""
    if race.phase != "racing":
        return False
    still_for = now - race.starts_at - max(seat.moved_at for seat in race.seats)
    return still_for < _DESERTED_AFTER or any(seat.who.player in present for seat in race.seats)


def appeal(race: Race, present: Set[str]) -> tuple[int, bool]:
    """A race gives way only to one with more of this, so that viewers see it to its end."""
    return min(sum(seat.who.player in present for seat in race.seats), 2), race.options.watch != "after"


def promise(race: Race, watchers: int) -> tuple[int, bool, int]:
    """Decides between races of equal appeal."""
    return watchers, race.policy.rated or bool(race.setup.event), sum(seat.home for seat in race.seats)


def rerun(log: Iterable[tuple[int, f.RaceFact]]) -> Iterator[Race]:
    """A finished race from its deal to its end, a move for each racer at a time, with no board held."""
    race, moves = None, 0
    for at, fact in log:
        race = apply(race, fact, at)
        moves += isinstance(fact, f.Moved)
        if isinstance(fact, f.Began) or race.closed or moves >= sum(not it.ended for it in race.seats) > 0:
            moves = 0
            yield replace(race, setup=replace(race.setup, options=replace(race.options, watch="live")))
        if race.closed:
            return


def featured(race: Race, holdback: Holdback, present: Set[str] | None) -> Featured:
    """Of an event's round, the first table. `present` is None for a replay."""
    here = [it.who for it in race.seats if present is None or it.who.player in present]
    everyone = views.racers(race, {it.player for it in here})
    table = min((it.table for it in here), default=everyone[0].table)
    racers = [it for it in everyone if it.table == table][:MOST_SEATS]
    boards = list(views.watched_boards(race, holdback, [it.seat for it in racers[:_BOARDS]]))
    view = views.race_view(race, None)
    view.game = replace(view.game, rules=())
    if race.setup.stakes and race.setup.stakes.third_place == table:
        view.title = f"Third place: {view.title} round"
    return Featured(Commentator(race).on_table(table).text, present is None, view, racers, boards)
