"""Getting into an event and out of it. Each gives the fact to store, or None if there is nothing to do.

All raise Refusal.
"""

from collections.abc import Container, Sequence

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.events import MOST_ENTRANTS
from thieves_protocol.text import loose_key, name_key, quoted, suggestion

from ..connections import check_not_abandoned
from ..race.commands import MOST_CHAT_LINES
from . import facts as f
from .formats import format_of
from .state import Entrant, Event

MOST_WITHDRAWALS = 20
_REPLACED = "that invite has been replaced: ask the organiser for the new one"


def join(
    event: Event,
    entry: f.Entry,
    code: bytes,
    by: f.Actor,
    me: bool | None = False,
    former_names: Sequence[str] = (),
) -> f.EventFact | None:
    """The next step in entering with this code and checking in. A withdrawal is not undone by it.

    `me` says whether a listed name that is spelt almost like the entry's is the same person. None asks.
    """
    mine, noted = event.entrant_of(entry.player), by if event.rounds else None
    moved = event.seat_moved_from(entry.player)
    if code == event.plan.join:
        theirs = (
            mine
            or moved
            or event.entrant_named(entry.name)
            or event.entrant_once_called(entry.player, former_names)
            or _listed_alike(event, entry.name, me)
        )
    elif not event.has_code(code) and mine and not mine.barred:
        # An entrant's client keeps the invite that it came with, so a replaced one still takes them back.
        theirs = mine
    elif (theirs := next((entrant for entrant in event.entrants if entrant.code == code), None)) is None:
        raise Refusal(RefusalCode.BAD_INVITE, _REPLACED)
    if theirs is None:
        _check_capacity(event, 1)
        return f.Entered(noted, (entry,), checked_in=True)
    if theirs is mine:
        arriving = mine.attendance == "expected" and _may_return(event, mine)
        return check_in(event, mine, noted) if arriving else None
    if (own := mine or moved) and own is not theirs:
        raise Refusal(
            RefusalCode.ENTERED, f"that invite is {theirs.name}'s, and you are entered as {own.name}"
        )
    check_not_over(event)
    if theirs.player and not (theirs.offered and code == theirs.code):
        reason = f"{theirs.name} is playing from another device: ask the organiser to move the seat here"
        raise Refusal(RefusalCode.REPLACED, reason)
    return f.Claimed(by if theirs.player else None, theirs.number, entry.player)


def add_organiser(event: Event, player: str, code: bytes, by: f.Actor) -> f.OrganiserAdded | None:
    if player in event.organisers:
        return None
    if code != event.plan.organise:
        raise Refusal(RefusalCode.BAD_INVITE, _REPLACED)
    check_not_over(event)
    return f.OrganiserAdded(by, player)


def connect(event: Event, player: str, connection: bytes) -> f.Connected | None:
    mine = event.entrant_of(player)
    if mine:
        check_not_abandoned(connection, mine.connection)
    return (
        f.Connected(mine.number, connection)
        if mine and mine.connection != connection and not event.archived
        else None
    )


def withdraw(event: Event, player: str, withdrawn: bool, by: f.Actor) -> f.EventFact | None:
    mine = event.entrant_of(player)
    if mine is None:
        raise Refusal(RefusalCode.NOT_ENTERED, "you are not entered in this event")
    check_not_over(event)
    if withdrawn:
        return None if mine.attendance == "withdrawn" else f.Withdrew(by, mine.number, "own wish")
    if mine.barred or (mine.withdrawals >= MOST_WITHDRAWALS and mine.attendance != "in"):
        raise Refusal(RefusalCode.NOT_ALLOWED, "only the organiser can put you back in now")
    return check_in(event, mine, by)


def shut_out(number: int, banned: Container[str], event: Event, by: f.Actor) -> f.Withdrew | f.Claimed | None:
    """The next step in taking out an entrant who is banned. A seat that they had moved goes back to them."""
    entrant = event.entrants[number]
    if event.finished:
        return None
    if entrant.code or not entrant.barred:
        return f.Withdrew(by, number, "ban")
    moved = entrant.person in banned and entrant.player not in ("", entrant.person)
    return f.Claimed(None, number, entrant.person) if moved else None


def say(event: Event, name: str, text: str) -> f.Said:
    if event.deal_in_play:
        # Those who have finished could tell the others where the cards lie.
        raise Refusal(RefusalCode.CHAT_CLOSED, "the event's chat is closed while a deal is being played")
    if event.archived or event.chat_count >= MOST_CHAT_LINES:
        raise Refusal(RefusalCode.CHAT_CLOSED, "this event's chat is closed")
    return f.Said(name, text)


def check_in(event: Event, entrant: Entrant, by: f.Actor | None) -> f.CheckedIn | None:
    check_not_over(event)
    if not _may_return(event, entrant):
        raise Refusal(RefusalCode.OUT, f"{entrant.name} is no longer in the bracket")
    if entrant.carried_over:
        _check_free(event, event.plan.options.players - event.places_taken, 1)
    return None if entrant.attendance == "in" else f.CheckedIn(by, entrant.number)


def add(event: Event, entries: Sequence[f.Entry], checked_in: bool, by: f.Actor) -> f.Entered | None:
    """Names that are listed already are passed over."""
    listed = {entrant.key for entrant in event.entrants}
    new = tuple(entry for entry in entries if name_key(entry.name) not in listed)
    if not new:
        return None
    _check_capacity(event, len(new))
    return f.Entered(by, new, checked_in)


def first_bots(event: Event) -> f.Entered | None:
    """Those that the event was made with."""
    levels = () if event.entrants else event.plan.options.bots
    entries = tuple(_bot(level, levels[: index + 1].count(level)) for index, level in enumerate(levels))
    return f.Entered(None, entries, checked_in=True) if entries else None


def add_bots(event: Event, level: str, fill: int, by: f.Actor) -> f.Entered | None:
    count = fill - len(format_of(event).field(event)) if fill else 1
    if count < 1:
        return None
    _check_capacity(event, count)
    first = sum(entrant.bot == level for entrant in event.entrants) + 1
    return f.Entered(
        by, tuple(_bot(level, number) for number in range(first, first + count)), checked_in=True
    )


def offer_seat(event: Event, name: str, code: bytes, person: str, by: f.Actor) -> f.SeatOffered:
    check_not_over(event)
    entrant = named(event, name)
    if entrant.bot:
        raise Refusal(RefusalCode.BOT, "a bot's seat cannot be moved")
    has_a_place = any(person in (it.person, it.player) for it in event.listed)
    return f.SeatOffered(by, entrant.number, code, "" if has_a_place else person)


def named(event: Event, name: str) -> Entrant:
    if entrant := event.entrant_named(name):
        return entrant
    if len(same := [it for it in event.listed if loose_key(it.name) == loose_key(name)]) == 1:
        return same[0]
    others = suggestion(name, (it.name for it in event.listed))
    raise Refusal(RefusalCode.UNKNOWN, f"nobody in this event is called {quoted(name)}{others}")


def has_room_for(event: Event, entrant: Entrant | None) -> bool:
    """Whether this entrant, or a newcomer, could check in now."""
    if entrant:
        return _may_return(event, entrant)
    try:
        _check_capacity(event, 1)
    except Refusal:
        return False
    return True


def check_not_over(event: Event) -> None:
    if event.finished:
        raise Refusal(RefusalCode.OVER, "this event is over")


def _listed_alike(event: Event, name: str, me: bool | None) -> Entrant | None:
    unclaimed = (
        [] if me is False or event.finished else [it for it in event.listed if not (it.player or it.bot)]
    )
    alike = next((entrant for entrant in unclaimed if loose_key(entrant.name) == loose_key(name)), None)
    if alike and me is None:
        raise Refusal(RefusalCode.IS_THAT_YOU, f"{alike.name} is on this event's list: is that you?")
    return alike


def _bot(level: str, number: int) -> f.Entry:
    """People cannot take a name that ends like this."""
    return f.Entry(f"{level.title()} {number} (bot)", bot=level)


def _may_return(event: Event, entrant: Entrant) -> bool:
    return not event.finished and not format_of(event).is_out(event)(entrant.number)


def _check_capacity(event: Event, newcomers: int) -> None:
    check_not_over(event)
    if format_of(event).eliminates and event.rounds:
        raise Refusal(
            RefusalCode.STARTED, f"a {event.plan.format} takes no entries once its bracket is drawn"
        )
    free = min(event.plan.options.players - event.places_taken, MOST_ENTRANTS - len(event.listed))
    _check_free(event, free, newcomers)


def _check_free(event: Event, free: int, wanted: int) -> None:
    if free < wanted:
        left = f"has room for only {free} more" if free > 0 else "is full"
        raise Refusal(RefusalCode.FULL, f"this event {left}: it takes {event.plan.options.players} entrants")
