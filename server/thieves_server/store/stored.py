"""What the store's records hold, and reading them. `key_of.py` has their keys."""

import hashlib
import hmac
from collections.abc import Callable, Collection
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from thieves_protocol.address import Trust
from thieves_protocol.messages.news import NewsKind
from thieves_protocol.messages.session import Opens, Role
from thieves_protocol.text import name_key

from ..domain.race.ranking import Placing
from ..domain.shapes import Stored
from .base import Store

T = TypeVar("T")


_PAGE = 1000


encode = msgspec.msgpack.Encoder().encode


class Subscription(Stored, frozen=True):
    """Where a device takes Web Push. The wire's `SetPush` describes each field."""

    kinds: tuple[NewsKind, ...]
    endpoint: str
    p256dh: bytes
    auth: bytes


class Key(Stored, frozen=True):
    """One way into an account: a device's secret, or the code of a link that signs a device in."""

    digest: bytes
    # A `link` is kept and used again. `once` adds one device, and `move` also signs all the others out.
    kind: Literal["device", "link", "once", "move"] = "device"
    label: str = ""
    added: int = 0  # Unix seconds
    by_link: bool = False  # it came by a kept link or by asking, so it can come again if it is forgotten
    via: tuple[str, ...] = ()  # the IDs of the devices whose links led to this key, the earliest first
    push: Subscription | None = None
    used: int = 0  # Unix seconds; about when it last signed in, if that was after it was added


class Account(Stored, frozen=True):
    name: str
    role: Role | None = None  # on a private server; None if never admitted
    admitted_by: bytes = b""  # the digest of the code that gave the role
    keys: tuple[Key, ...] = ()
    guest_of: tuple[str, ...] = ()  # the latest events and races whose invites let a guest in
    former_names: tuple[str, ...] = ()  # oldest first
    invites: tuple[bytes, ...] = ()  # the digests of its personal invites' codes, oldest first
    claim: bytes = b""  # the one of those that gives the name to a device, until it has done so
    unused: bool = False  # an organiser listed the name, and nobody has ever signed in under it
    server_invites: dict[Role, bytes] = {}  # the digest of the latest of each kind that it has signed in with
    claim_shown_to: tuple[str, ...] = ()  # the organisers who have been shown the code of `claim`
    taken_from: str = ""  # the guest who gave up a name to this member, and whose devices may still give it
    feed: bytes = b""  # the secret in the address of its calendar feed
    owner: bool = False  # it has signed in to a personal server with the token, which only its user can read
    signed_out: tuple[bytes, ...] = ()  # the digests of the latest devices that it has lost

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.former_names, self.name)

    def device(self, digest: bytes) -> Key | None:
        devices = (key for key in self.keys if key.kind == "device")
        return next((key for key in devices if hmac.compare_digest(key.digest, digest)), None)


class Grant(Stored, frozen=True):
    """What a code opens."""

    opens: Opens
    target: str = ""  # a race, an event or a player; for a server, the role
    name: str = ""  # whom it is for, if it is personal
    expires: int = 0  # Unix seconds; 0 for never
    challenge: bool = False  # the race that it opens is a challenge, so `target` is a window
    personal: bool = False  # an identity that lets in one new device at most: see `Account.claim`


class Asking(Stored, frozen=True):
    """A device that asks to be let in under a player's name."""

    player: str
    device: Key
    expires: int  # Unix seconds
    allowed: bool = False


class Member(Stored, frozen=True):
    name: str  # as in the account
    code: bytes  # of the personal invite that organisers are shown
    added: int = 0  # Unix seconds
    expires: int = 0  # as in that code's Grant, until it is used


class ClubAction(Stored, frozen=True, kw_only=True):
    """A line of the club's log. The wire's `ClubLogLine` describes each field."""

    date: int
    by: str
    action: str
    name: str
    to: str = ""


class Sanction(Stored, frozen=True):
    name: str
    banned: bool = False
    muted: bool = False
    kicks: int = 0
    withdrawn: bool = False  # whether a node has taken this banned or removed player out of their events
    removed: bool = False  # from the club, which shuts them out until they are added again


class Settlement(Stored, frozen=True):
    """A settled race. It outlasts the replay, and its presence is what makes settling happen once."""

    places: list[Placing] = []  # empty if the race was cancelled
    ratings: dict[int, tuple[int, int]] = {}


class LiveEvent(Stored, frozen=True):
    """Enough of an unfinished event to choose which to list without reading their logs."""

    public: bool
    in_play: bool = False
    opened_at: int = 0  # on the store's clock


class Preferences(Stored, frozen=True):
    hidden: bool = False
    blocked: tuple[str, ...] = ()  # players' IDs, newest first


class DuelOffer(Stored, frozen=True):
    """A rated duel whose second place is free."""

    window: str
    player: str
    address: bytes  # keyed hash of the first player's; empty for the server's own machine
    date: int


class SharedGame(Stored, frozen=True):
    """A game to which a personal server admits other people."""

    kind: str  # the noun of its log
    first: str  # the game that it is a sequel of, however remotely; or else its own ID
    ended: int = 0  # Unix seconds; 0 while it is on


class SeasonEntry(Stored, frozen=True):
    season: str
    date: int


class HistoryEntry(Stored, frozen=True, kw_only=True):
    """One finished race of one player's. The wire's `PastRace` describes each field."""

    race: str
    game: str
    date: int
    places: list[Placing]
    title: str = ""
    number: str = ""
    practice: bool = False
    rated: bool = False


class LastBackup(Stored, frozen=True):
    """The latest backup that any node made by itself."""

    date: int = 0
    players: int = 0
    private: bool = False
    claimed: int = 0  # the date on which a node began the next


class InviteAddress(Struct, frozen=True):
    host: str
    port: int
    trust: Trust
    fingerprint: bytes = b""
    site: str = ""


def digest(secret: bytes) -> bytes:
    """Secrets and codes are random, so a fast hash is enough."""
    return hashlib.sha256(secret).digest()


def player_id(name: str) -> str:
    return digest(name_key(name).encode()).hex()[:24]


def decode(value: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(value, type=kind)


async def fetch(store: Store, key: str, kind: type[T]) -> T | None:
    (value,) = await store.get([key])
    return None if value is None else decode(value, kind)


async def fetch_each(
    store: Store, key: Callable[[str], str], ids: Collection[str], kind: type[T]
) -> dict[str, T]:
    """By ID, in one trip. An ID that has no record is left out."""
    values = await store.get(list(map(key, ids))) if ids else []
    return {id: decode(it, kind) for id, it in zip(ids, values, strict=True) if it}


async def scan(
    store: Store, prefix: str, kind: type[T], limit: int | None = None, skip: int = 0
) -> dict[str, T]:
    """All the records under a prefix or up to `limit`, in key order, by the ID that ends each one's key."""
    found = await (scan_all(store, prefix) if limit is None else store.scan(prefix, limit, skip))
    return {key.rpartition("/")[2]: decode(value, kind) for key, value in found}


async def scan_ids(store: Store, prefix: str, limit: int | None = None, skip: int = 0) -> list[str]:
    """Like `scan`, for the IDs alone."""
    found = await (scan_all(store, prefix) if limit is None else store.scan(prefix, limit, skip))
    return [key.rpartition("/")[2] for key, _ in found]


async def scan_all(store: Store, prefix: str) -> list[tuple[str, bytes]]:
    found: list[tuple[str, bytes]] = []
    while len(page := await store.scan(prefix, _PAGE, len(found))) == _PAGE:
        found += page
    return found + page
