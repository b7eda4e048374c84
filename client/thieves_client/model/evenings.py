"""Reading a list of events: what is coming, and which to check in to."""

from collections.abc import Iterable

from thieves_protocol.messages.events import EventListing

EVENTS_A_PAGE = 50


def in_order(events: Iterable[EventListing]) -> list[EventListing]:
    """Those under way, then those to come, soonest first, then past ones as the server listed them."""

    def rank(it: EventListing) -> tuple[int, int]:
        return {"check-in": (1, it.starts_at), "over": (2, 0)}.get(it.phase, (0, 0))

    return sorted(events, key=rank)


def next_for_me(events: Iterable[EventListing]) -> EventListing | None:
    """The one that I am playing in or, failing that, the soonest that I may enter or have checked in to."""
    open_to_me = [it for it in in_order(events) if it.phase != "over" and (it.may_enter or it.checked_in)]
    playing = [it for it in open_to_me if it.checked_in and it.phase != "check-in"]
    return next(iter(playing or open_to_me), None)


def is_called_off(event: EventListing) -> bool:
    return event.phase == "over" and not event.round and bool(event.notice)
