"""The key of every record. Its comment or docstring begins with the value's type, most from `stored.py`."""

from thieves_protocol.cards import DECK_SIZE

from ..domain.careers import LeaderboardRow
from ..domain.window.attempts import Attempt
from ..domain.window.state import Plan as WindowPlan
from .stored import digest, player_id

SERVER_KEY = "server-key"  # PEM: the private key, then the certificate
ADDRESS = "address"  # InviteAddress, as the last node to start put it in invites
PRIVATE = "private"  # empty; present while only holders of invites are admitted
INVITES = "invites"  # dict[Role, bytes]: a private server's codes
SANCTIONS = "sanctions"  # dict[player, Sanction]
MEMBERS = "members"  # dict[player, Member]: the club
SIGNED_OUT = "signed-out"  # random bytes, which change whenever any device is signed out or a name changes
RESTORING = "restoring"  # present while a restore is unfinished
LAST_BACKUP = "last-backup"  # LastBackup
CLUB = "club"  # str: its name
ASKING = "asking"  # dict[digits, Asking]
LOBBY = "lobby"  # Lobby
ACCOUNTS = "account/"
SHARED = "shared/"  # + race, window or event: SharedGame
LIVE = "live/"  # + race: its Setup, until it is settled
PUBLIC = "public/"
PUBLIC_STARTED = "public-started/"
PUBLIC_PAST = "public-past/"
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


def account(player: str) -> str:
    return ACCOUNTS + player


def later_name(name: str) -> str:
    """The ID, in ASCII, of the player who was renamed to this."""
    return f"name/{player_id(name)}"


def club_action(number: int, unique: str) -> str:
    """ClubAction; newest first."""
    return f"{CLUB_LOG}{_newest_first(number)}/{unique}/{number}"


def opening(player: str) -> str:
    """Bytes that change with each seat or event that the player takes up, so that limits hold."""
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


def past_public(ended: int, race: str) -> str:
    """int: the moves made in a public race that the front page may play again. Newest first."""
    return f"{PUBLIC_PAST}{_newest_first(ended)}/{race}"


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
    return f"{SEASONS}{player_id(name)}/{event}"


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


def duel_offers(game: str, band: int) -> str:
    return f"duel-offer/{game}/{band}/"


def duel_offer(game: str, band: int, date: int, window: str) -> str:
    """DuelOffer; oldest first, in a band of ratings."""
    return f"{duel_offers(game, band)}{date:011}/{window}"


def waiting_duel(player: str, window: str = "") -> str:
    """The key of its DuelOffer, in ASCII, while it has one."""
    return f"duel-waiting/{player}/{window}"


def latest_duel(player: str) -> str:
    """The ID, in ASCII, of the window."""
    return f"duel/{player}"


def preferences(player: str) -> str:
    return f"preferences/{player}"


def daily(game: str, day: str) -> str:
    """The ID of that day's window."""
    return f"daily/{game}/{day}"


def review(digest: bytes) -> str:
    """The digest of a game, then its Reviewed. Games share 16,384 keys, lest reviews fill a store."""
    return f"review/{int.from_bytes(digest[:2]) >> 2}"


def streak(player: str) -> str:
    return f"streak/{player}"


def news(player: str) -> str:
    """list[Tiding]; oldest first."""
    return f"news/{player}"


def organiser(player: str) -> str:
    """Empty: the player has signed in as the server's owner or an organiser of it, and may still be one."""
    return f"organiser/{player}"


def topic(key: str) -> str:
    """The list that a change to this record may change, as `live`, `events` or `mine/PLAYER`; often none."""
    match key.split("/"):
        case ["public" | "public-started", *_]:
            return "live"
        case ["event" | "live-event", *_]:
            return "events"
        case ["club-log", *_]:
            return "members"
        case ["membership", player, *_]:
            return f"events/{player}"
        case ["account", player]:
            return f"devices/{player}"
        case ["news", _]:
            return key
        case ["seat", player, _]:
            return f"mine/{player}"
        case ["turn" | "streak" | "preferences", player, *_] | ["attempt", _, player]:
            return f"turns/{player}"
    return ""


def _newest_first(time: int) -> str:
    return f"{10**14 - time:014}"
