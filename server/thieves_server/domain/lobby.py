"""The quick-match queue: who waits, and who has been booked into which race."""

from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from thieves_protocol.invites import make_id
from thieves_protocol.times import MINUTE, SECOND

# A ticket lapses unless its node vouches for it, so a dead node's players leave the queue.
_VOUCH_EVERY = 2 * SECOND
_LAPSES_AFTER = 5 * SECOND
_BOOKING_LASTS = 2 * MINUTE
_FIRST_REACH = 150
_REACH_A_SECOND = 25


class Ticket(Struct, frozen=True):
    player: str
    name: str
    game: str
    rating: int
    since: int
    front: bool = False  # back from a no-show
    vouched_at: int = 0


class Booking(Struct, frozen=True):
    race: str
    pair: tuple[Ticket, Ticket]
    until: int


class Lobby(Struct, frozen=True):
    """A player has a ticket or a booking, never both, and never two of either."""

    tickets: dict[str, Ticket] = {}
    bookings: dict[str, Booking] = {}


def turn(
    lobby: Lobby,
    here: Iterable[Ticket],
    gone: Collection[str],
    spent: Collection[tuple[str, str]],
    now: int,
    salt: bytes,
) -> Lobby:
    """One node's turn: vouch for those who wait `here`, drop those `gone`, and pair whoever can be.

    `spent` are (player, race) bookings whose player is finished with that race.
    """
    bookings = {
        player: booking
        for player, booking in lobby.bookings.items()
        if booking.until > now and (player, booking.race) not in spent
    }
    tickets = {
        player: ticket
        for player, ticket in lobby.tickets.items()
        if player not in gone and now - ticket.vouched_at < _LAPSES_AFTER
    }
    for ticket in here:
        old = tickets.get(ticket.player)
        if ticket.player not in bookings and (old is None or now - old.vouched_at >= _VOUCH_EVERY):
            tickets[ticket.player] = replace(ticket, vouched_at=now)
    for pair in _pairs(tickets.values(), now):
        booking = Booking(make_id(salt + pair[0].player.encode()), pair, now + _BOOKING_LASTS)
        for ticket in pair:
            del tickets[ticket.player]
            bookings[ticket.player] = booking
    return Lobby(tickets, bookings)


def _pairs(tickets: Iterable[Ticket], now: int) -> list[tuple[Ticket, Ticket]]:
    """Whoever is first in the queue takes the nearest rating within a reach that grows as they wait."""
    queue = sorted(tickets, key=lambda ticket: (not ticket.front, ticket.since))
    pairs = []
    while queue:
        first = queue.pop(0)
        reach = _FIRST_REACH + _REACH_A_SECOND * max(now - first.since, 0) // SECOND
        gaps = [
            (abs(other.rating - first.rating), i) for i, other in enumerate(queue) if other.game == first.game
        ]
        if gaps and min(gaps)[0] <= reach:
            pairs.append((first, queue.pop(min(gaps)[1])))
    return pairs
