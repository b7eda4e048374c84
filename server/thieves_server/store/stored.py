"""The store's records: every key, and what it holds. A key's docstring begins with its value's type."""

import hashlib
import hmac
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from thieves_protocol.address import Trust
from thieves_protocol.cards import DECK_SIZE
from thieves_protocol.messages.session import Opens, Role
from thieves_protocol.text import name_key

from ..domain.careers import Career, LeaderboardRow
from ..domain.race.ranking import Placing
from ..domain.shapes import Stored
from ..domain.window.attempts import Attempt
from ..domain.window.state import Plan as WindowPlan
from .base import Store

T = TypeVar("T")

SERVER_KEY = "server-key"  # PEM: the private key, then the certificate
ADDRESS = "address"  # InviteAddress, as the last node to start put it in invites
PRIVATE = "private"  # empty; present while only holders of invites are admitted
INVITES = "invites"  # dict[Role, bytes]: a private server's codes
SANCTIONS = "sanctions"  # dict[player, Sanction]
MEMBERS = "members"  # dict[player, Member]: the club
SIGNED_OUT = "signed-out"  # random bytes, which change whenever any device is signed out or a name changes
RESTORING = "restoring"  # present while a restore is unfinished
LAST_BACKUP = "last-backup"  # LastBackup
LOBBY = "lobby"  # Lobby
ACCOUNTS = "account/"
SHARED = "shared/"  # + race, window or event: SharedGame
LIVE = "live/"  # + race: its Setup, until it is settled
PUBLIC = "public/"
PUBLIC_STARTED = "public-started/"
POOL = "pool/"
ARCHIVE = "archive/"
LIVE_EVENTS = "live-event/"
LEADERBOARDS = "leaderboard/"
OPEN_CHALLENGES = "challenge/"
ALL_EVENTS = "event/"
SEASONS = "season/"
CALENDAR = "calendar/"
MEMBERSHIPS = "membership/"
CLUB_LOG = "club-log/"

_PAGE = 1000


encode = msgspec.msgpack.Encoder().encode


class Key(Stored, frozen=True):
    """One way into an account: a device's secret, or the code of a link that signs a device in."""

    digest: bytes
    # A `link` is kept and used again. `once` adds one device, and `move` also signs all the others out.
    kind: Literal["device", "link", "once", "move"] = "device"
    label: str = ""
    added: int = 0  # Unix seconds
    by_link: bool = False  # this device came by a kept link, so it can come again if it is forgotten
    via: tuple[str, ...] = ()  # the IDs of the devices whose links led to this key, the earliest first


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


def account(player: str) -> str:
    return ACCOUNTS + player


def later_name(name: str) -> str:
    """The ID, in ASCII, of the player who was renamed to this."""
    return f"name/{player_id(name)}"


def club_action(number: int, unique: str) -> str:
    """ClubAction; newest first."""
    return f"{CLUB_LOG}{_newest_first(number)}/{unique}/{number}"


def opening(player: str) -> str:
    """Random bytes, which change with each seat or event that the player takes up, so that limits hold."""
    return f"opening/{player}"


def career(player: str) -> str:
    return f"career/{player}"


def code(secret: bytes) -> str:
    """Grant."""
    return hashed_code(digest(secret))


def hashed_code(digest: bytes) -> str:
    return f"code/{digest.hex()[:32]}"


def seat(player: str, race: str = "") -> str:
    """RaceKind, while the race is not settled."""
    return f"seat/{player}/{race}"


def public(date: int, race: str, started: bool = False) -> str:
    """The ID of a live public race; newest first."""
    return f"{PUBLIC_STARTED if started else PUBLIC}{_newest_first(date)}/{race}"


def live_event(organiser: str, event: str = "") -> str:
    """LiveEvent, until the event is over."""
    return f"{LIVE_EVENTS}{organiser}/{event}"


def memberships(player: str) -> str:
    return f"{MEMBERSHIPS}{player}/"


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
    return f"{LEADERBOARDS}{game}/"


def rank(row: LeaderboardRow, player: str) -> str:
    """LeaderboardRow; highest first, and provisional ratings after the rest."""
    return f"{leaderboard(row.game)}{'p' * row.provisional}{500_000 - row.rating:06}/{player}"


def pool(game: str, id: str = "") -> str:
    """Deal, proven winnable and not yet used."""
    return f"{POOL}{game}/{id}"


def archive(date: int, race: str) -> str:
    """list[str]: the keys to delete when this race's replay expires; oldest first."""
    return f"{ARCHIVE}{date:011}/{race}"


def event(date: int, event: str) -> str:
    """Empty: every event there has been. Newest first."""
    return f"{ALL_EVENTS}{_newest_first(date)}/{event}"


def series(first: str) -> str:
    """The ID of the latest event in the series that began with this one."""
    return f"series/{first}"


def season(name: str, event: str = "") -> str:
    """SeasonEntry: the event has been named into this season, and its plan says whether it still is."""
    return f"{SEASONS}{digest(name_key(name).encode()).hex()[:24]}/{event}"


def calendar(date: int, log: str) -> str:
    """Empty: the log is to be woken at this date. Soonest first."""
    return f"{CALENDAR}{date:011}/{log}"


def tally(window: str) -> str:
    return f"tally/{window}"


def attempt(window: str, player: str = "") -> str:
    return f"attempt/{window}/{player}"


def racing(window: str, player: str = "") -> str:
    """Attempt, while it is under way."""
    return f"racing/{window}/{player}"


def ranking(window: str, attempt: Attempt | None = None, player: str = "") -> str:
    """Attempt, once it has ended; best first."""
    if attempt is None:
        return f"ranking/{window}/"
    status, home, time = attempt.merit
    return f"ranking/{window}/{status}{DECK_SIZE + home:03}{time:09}/{player}"


def pending_window(player: str, plan: WindowPlan | None = None) -> str:
    """Empty: the player is in this window, and has not seen its final result. Newest first."""
    return f"turn/{player}/" + (f"{_newest_first(plan.date)}/{plan.id}" if plan else "")


def open_challenge(opener: str, window: str = "") -> str:
    """int: the date of its opening, until the challenge is over."""
    return f"{OPEN_CHALLENGES}{opener}/{window}"


def daily(game: str, day: str) -> str:
    """The ID of that day's window."""
    return f"daily/{game}/{day}"


def streak(player: str) -> str:
    return f"streak/{player}"


def decode(value: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(value, type=kind)


async def fetch(store: Store, key: str, kind: type[T]) -> T | None:
    (value,) = await store.get([key])
    return None if value is None else decode(value, kind)


async def scan_all(store: Store, prefix: str) -> list[tuple[str, bytes]]:
    found: list[tuple[str, bytes]] = []
    while len(page := await store.scan(prefix, _PAGE, len(found))) == _PAGE:
        found += page
    return found + page


async def fetch_career(store: Store, player: str) -> Career:
    return await fetch(store, career(player), Career) or Career()


def _newest_first(time: int) -> str:
    return f"{10**14 - time:014}"
