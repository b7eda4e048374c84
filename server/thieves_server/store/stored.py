"""The store's records: every key, and what it holds. A key's docstring begins with its value's type."""

import hashlib
from typing import TypeVar

import msgspec
from msgspec import Struct

from thieves_protocol.address import Trust
from thieves_protocol.messages.session import Opens, Role
from thieves_protocol.text import name_key

from ..domain.careers import Career
from ..domain.race.ranking import Placing
from ..domain.shapes import Stored
from .base import Store

T = TypeVar("T")

SERVER_KEY = "server-key"  # PEM: the private key, then the certificate
ADDRESS = "address"  # InviteAddress, as the last node to start put it in invites
INVITES = "invites"  # dict[Role, bytes]: a private server's codes
SANCTIONS = "sanctions"  # dict[player, Sanction]
RESTORING = "restoring"  # present while a restore is unfinished
LOBBY = "lobby"  # Lobby
LIVE = "live/"  # + race: its Setup, until it is settled
PUBLIC = "public/"
POOL = "pool/"
ARCHIVE = "archive/"
LIVE_EVENTS = "live-event/"


encode = msgspec.msgpack.Encoder().encode


class Account(Stored, frozen=True):
    name: str
    secret: bytes  # its digest
    role: Role | None = None  # on a private server; None if never admitted
    admitted_by: bytes = b""  # the digest of the code that gave the role


class Grant(Stored, frozen=True):
    """What a code opens."""

    opens: Opens
    target: str = ""  # a race, an event or a player; for a server, the role
    name: str = ""  # whom it is for, if it is personal
    expires: int = 0  # Unix seconds; 0 for never


class Sanction(Stored, frozen=True):
    name: str
    banned: bool = False
    muted: bool = False
    kicks: int = 0


class Settlement(Stored, frozen=True):
    """A settled race. It outlasts the replay, and its presence is what makes settling happen once."""

    places: list[Placing] = []  # empty if the race was cancelled
    ratings: dict[int, tuple[int, int]] = {}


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


class InviteAddress(Struct, frozen=True):
    host: str
    port: int
    trust: Trust
    fingerprint: bytes = b""


def digest(secret: bytes) -> bytes:
    """Secrets and codes are random, so a fast hash is enough."""
    return hashlib.sha256(secret).digest()


def player_id(name: str) -> str:
    return digest(name_key(name).encode()).hex()[:24]


def account(player: str) -> str:
    return f"account/{player}"


def identity_move(player: str) -> str:
    """The key of the player's latest identity code."""
    return f"identity-move/{player}"


def career(player: str) -> str:
    return f"career/{player}"


def code(secret: bytes) -> str:
    """Grant."""
    return f"code/{digest(secret).hex()[:32]}"


def seat(player: str, race: str = "") -> str:
    """RaceKind, while the race is not settled."""
    return f"seat/{player}/{race}"


def public(date: int, race: str) -> str:
    """The ID of a live public race; newest first."""
    return f"{PUBLIC}{_newest_first(date)}/{race}"


def live_event(organiser: str, event: str = "") -> str:
    """bool: whether it is public. It is there until the event is over."""
    return f"{LIVE_EVENTS}{organiser}/{event}"


def memberships(player: str) -> str:
    return f"membership/{player}/"


def membership(player: str, date: int, event: str) -> str:
    """Empty: the player may be one of the event's entrants or organisers. Newest first."""
    return f"{memberships(player)}{_newest_first(date)}/{event}"


def settlement(race: str) -> str:
    return f"outcome/{race}"


def history(player: str, public_only: bool) -> str:
    return f"history/{'public' if public_only else 'all'}/{player}/"


def past_race(player: str, public_only: bool, ended: int, race: str) -> str:
    """HistoryEntry; newest first."""
    return f"{history(player, public_only)}{_newest_first(ended)}/{race}"


def leaderboard(game: str) -> str:
    return f"leaderboard/{game}/"


def rank(game: str, rating: int, player: str) -> str:
    """LeaderboardRow; highest first."""
    return f"{leaderboard(game)}{500_000 - rating:06}/{player}"


def pool(game: str, id: str = "") -> str:
    """Deal, proven winnable and not yet used."""
    return f"{POOL}{game}/{id}"


def archive(date: int, race: str) -> str:
    """list[str]: the keys to delete when this race's replay expires; oldest first."""
    return f"{ARCHIVE}{date:011}/{race}"


def decode(value: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(value, type=kind)


async def fetch(store: Store, key: str, kind: type[T]) -> T | None:
    (value,) = await store.get([key])
    return None if value is None else decode(value, kind)


async def fetch_career(store: Store, player: str) -> Career:
    return await fetch(store, career(player), Career) or Career()


def _newest_first(time: int) -> str:
    return f"{10**14 - time:014}"
