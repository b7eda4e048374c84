"""Reading a list of events: what is coming, and which to check in to."""

from collections.abc import Iterable

from thieves_protocol.messages.events import EventListing

EVENTS_A_PAGE = 50

_LONGEST_EVENING = 6 * 3600


def next_for_me(events: Iterable[EventListing], now: float) -> EventListing | None:
    """The evening that I am playing in or, failing that, the nearest in time that is open to me.

    So a league, or an event that nobody finished, does not hide tonight's. `now` is in Unix seconds.
    """

    def rank(it: EventListing) -> tuple[bool, float]:
        distance = abs((it.starts_at or it.date) - now)
        return not (it.checked_in and it.round and distance < _LONGEST_EVENING), distance

    open_to_me = (
        it for it in events if it.phase != "over" and not it.rehearsal and (it.may_enter or it.checked_in)
    )
    return min(open_to_me, key=rank, default=None)


def is_called_off(event: EventListing) -> bool:
    return event.phase == "over" and not event.round and bool(event.notice)
