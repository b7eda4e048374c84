"""The quick-match queue: who waits, and who has been booked into which race."""

from collections.abc import Collection, Iterable

from msgspec import Struct, field
from msgspec.structs import replace

from thieves_protocol.invites import make_id
from thieves_protocol.times import MINUTE, SECOND

# An entry lapses unless its node vouches for it, so a dead node's players leave the queue.
_VOUCH_EVERY = 2 * SECOND
_LAPSES_AFTER = 5 * SECOND
_BOOKING_LASTS = 2 * MINUTE
_FIRST_REACH = 150
_REACH_A_SECOND = 25


class QueueEntry(Struct, frozen=True):
    player: str
    name: str
    game: str
    rating: int
    since: int
    front: bool = False  # it goes first, because its last rival did not get ready
    vouched_at: int = 0
    wants: str = ""  # the ID of the player whom it has chosen
    ticket: str = ""  # random, since a name that hides could be guessed from its ID
    avoids: tuple[str, ...] = ()  # the players whom it has blocked lately

    def may_meet(self, other: "QueueEntry") -> bool:
        return self.game == other.game and other.player not in self.avoids and self.player not in other.avoids


class Booking(Struct, frozen=True):
    race: str
    pair: tuple[QueueEntry, QueueEntry]
    until: int


class Lobby(Struct, frozen=True):
    """A player has an entry or a booking, never both, and never two of either."""

    entries: dict[str, QueueEntry] = field(default_factory=dict, name="tickets")
    bookings: dict[str, Booking] = {}

    def waiting(self, now: int) -> list[QueueEntry]:
        """Longest wait first."""
        vouched = [it for it in self.entries.values() if now - it.vouched_at < _LAPSES_AFTER]
        return sorted(vouched, key=lambda it: it.since)


def updated(
    lobby: Lobby,
    here: Iterable[QueueEntry],
    gone: Collection[str],
    spent: Collection[tuple[str, str]],
    now: int,
    salt: bytes,
) -> Lobby:
    """One node's pass: vouch for those who wait `here`, drop those `gone`, and pair whoever can be.

    `spent` are (player, race) bookings whose player is finished with that race.
    """
    bookings = {
        player: booking
        for player, booking in lobby.bookings.items()
        if booking.until > now and (player, booking.race) not in spent
    }
    entries = {it.player: it for it in lobby.waiting(now) if it.player not in gone}
    for entry in here:
        old = entries.get(entry.player)
        if entry.player not in bookings and (old is None or now - old.vouched_at >= _VOUCH_EVERY):
            entries[entry.player] = replace(entry, vouched_at=now)
    for pair in _pairs(entries.values(), now):
        booking = Booking(make_id(salt + pair[0].player.encode()), pair, now + _BOOKING_LASTS)
        for entry in pair:
            del entries[entry.player]
            bookings[entry.player] = booking
    return Lobby(entries, bookings)


def _pairs(entries: Iterable[QueueEntry], now: int) -> list[tuple[QueueEntry, QueueEntry]]:
    """After chosen rivals, the first in the queue takes the nearest rating, within a reach that grows."""
    queue = sorted(entries, key=lambda entry: (not entry.front, entry.since))
    pairs = []
    for chooser in [it for it in queue if it.wants]:
        chosen = [it for it in queue if it.player == chooser.wants and it.may_meet(chooser)]
        if chosen and chooser in queue:
            pairs.append((chosen[0], chooser))
            queue = [it for it in queue if it not in pairs[-1]]
    while queue:
        first = queue.pop(0)
        reach = _FIRST_REACH + _REACH_A_SECOND * max(now - first.since, 0) // SECOND
        gaps = [
            (abs(other.rating - first.rating), i) for i, other in enumerate(queue) if other.may_meet(first)
        ]
        if gaps and min(gaps)[0] <= reach:
            pairs.append((first, queue.pop(min(gaps)[1])))
    return pairs
