"""Who has which of an event's codes, so that a ban can end just those that the banned person has.

The join, watch and organiser codes are shared. Each follower who came without a watch code is given one of
their own. A shared code that a ban ends is retired: it admits nobody new, but those who are in keep using it.
"""

from collections.abc import Collection

from msgspec.structs import replace

from ..connections import is_nameless
from . import facts as f
from .state import Event

# Past this, only entrants and organisers are noted, so that passers-by cannot fill the log.
_MOST_NOTED = 4096
# Nothing is noted of someone with no name. All who came so by the join code share one watch code,
# which ends with that.
_JOIN_ONLOOKERS = "onlookers"
# An organiser's wall has a watch code of its own, so that it goes on when a ban ends a shared one.
_WALL = "wall"


def holder(event: Event, player: str, in_hand: bytes) -> str:
    """Under whose ID a follower's own watch code is kept."""
    return _JOIN_ONLOOKERS if is_nameless(player) and in_hand == event.plan.join else player


def wall_holder(event: Event, enters: bool) -> str:
    """A wall that `enters` people shows only the join code of its day. Whoever was banned is in the room."""
    return f"{_WALL} {event.plan.join.hex()}" if enters else _WALL


def shows_join(event: Event, in_hand: bytes) -> bool:
    """Whether a wall that has come with this code may show the players' one."""
    return in_hand in (event.plan.join, event.own_watch.get(wall_holder(event, True)))


def note(event: Event, player: str, code: bytes, new_watch: bytes = b"") -> f.CodesNoted | None:
    """For someone who has `code`. They are given `new_watch` if they have no watch code to pass on."""
    if is_nameless(player):
        return None
    code = code if code not in event.held.get(player, ()) and event.has_code(code) else b""
    takes_part = code == event.plan.organise or event.entrant_of(player) is not None
    if event.archived or not (code or new_watch) or (len(event.held) >= _MOST_NOTED and not takes_part):
        return None
    return f.CodesNoted(player, code, new_watch)


def watch_code(event: Event, player: str, in_hand: bytes) -> bytes:
    """The one to show. Whoever came with a watch code gets no other, which would outlast that one."""
    if in_hand in _of_walls(event):
        return event.plan.watch
    is_watch = in_hand == event.plan.watch or in_hand in event.own_watch.values()
    return in_hand if is_watch else event.own_watch.get(holder(event, player, in_hand), b"")


def leavers(event: Event, shut_out: Collection[str], removed: Collection[str]) -> set[str]:
    """Those of `shut_out` whose codes have yet to be ended, and whoever has sat in their seats.

    If the event has kept no notes, any entrant may have a code, and so may any `removed` member.
    """
    stand_ins = (player for it in event.entrants if it.person in shut_out for player in it.stand_ins)
    entrants = (player for it in event.entrants for player in (it.person, it.player))
    unnoted = () if event.notes_codes else (*entrants, *removed)
    return {*shut_out, *stand_ins}.intersection([*event.held, *unnoted])


def known_to(event: Event, players: Collection[str]) -> set[bytes]:
    """The codes that any of these has. An organiser is shown all but the followers' own."""
    known = {code for player in players for code in event.held.get(player, ())}
    if not event.shown_all.isdisjoint(players):
        known |= event.issued_codes | _of_walls(event)
    if not event.notes_codes or known & _of_walls(event):
        known |= {event.plan.join, event.plan.watch}
    if event.plan.join in known and _JOIN_ONLOOKERS in event.own_watch:
        known.add(event.own_watch[_JOIN_ONLOOKERS])
    return known


def after_noting(event: Event, fact: f.CodesNoted) -> Event:
    held = event.held.get(fact.player, frozenset()) | {fact.code} - {b""}
    own = {fact.player: fact.watch} if fact.watch else {}
    shown_all = event.shown_all | {fact.player} if fact.code == event.plan.organise else event.shown_all
    return replace(
        event, held=event.held | {fact.player: held}, own_watch=event.own_watch | own, shown_all=shown_all
    )


def after_replacing(event: Event, fact: f.InvitesReplaced) -> Event:
    old, own_watch, retired = event.plan, event.own_watch | fact.own_watch, event.retired
    if fact.leavers:
        kept = {player: it for player, it in event.own_watch.items() if player not in fact.leavers}
        own_watch = {player: own_watch[player] for player in kept}
        retired |= {old.join, old.watch, *kept.values()} - {fact.join, fact.watch, *own_watch.values()}
    elif fact.join != old.join:
        # An organiser's rotation spares nobody.
        own_watch, retired = fact.own_watch, frozenset()
    return replace(
        event,
        plan=replace(old, join=fact.join, watch=fact.watch, organise=fact.organise),
        held={player: it for player, it in event.held.items() if player not in fact.leavers},
        shown_all=event.shown_all.difference(fact.leavers),
        own_watch=own_watch,
        retired=retired,
        notes_codes=event.notes_codes or bool(fact.leavers),
    )


def _of_walls(event: Event) -> set[bytes]:
    return {code for holder, code in event.own_watch.items() if holder.startswith(_WALL)}
