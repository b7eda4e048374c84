"""Around the races: games, the queue, lists, ratings, replays and reviews."""

from ..records import Record
from .base import Part, Reply, Request
from .race import Board, GameInfo, Phase, Place, Racer


class ListGames(Request, tag="list_games"):
    """Answered by Games."""


class Games(Reply, tag="games"):
    games: list[GameInfo]
    bot_levels: list[str]  # weakest first


class Queue(Request, tag="queue"):
    """Waits for a rated duel, or resumes mine. Queued follows, and a RaceView once I am paired."""

    game: str = "forty-thieves"
    follows = True


class Queued(Reply, tag="queued"):
    """I am in the queue: on joining it, when its length changes, and again after a no-show."""

    game: str
    since: int  # on the server's clock
    waiting: int = 1  # for this game, me included


class ListRaces(Request, tag="list_races"):
    """The live public races or, with `mine`, those that I can resume. Answered by Races."""

    mine: bool = False


class Listing(Part, frozen=True, kw_only=True):
    race: str
    game: str  # its title
    phase: Phase
    players: list[Racer]  # the leaders, if there are many
    seats: int
    title: str = ""
    number: str = ""
    take_back: bool = False
    waste: str = "all"
    practice: bool = False
    rated: bool = False
    watchers: int = 0
    ends_at: int = 0
    date: int = 0  # Unix seconds


class Races(Reply, tag="races"):
    races: list[Listing]  # newest first


class GetLeaderboard(Request, tag="get_leaderboard"):
    game: str = "forty-thieves"


class Rating(Part, frozen=True, kw_only=True):
    name: str
    game: str
    rating: int
    races: int
    provisional: bool = False


class Leaderboard(Reply, tag="leaderboard"):
    game: str
    ratings: list[Rating]


class GetProfile(Request, tag="get_profile"):
    """Mine, without a name. Someone else's history shows only their public races."""

    name: str = ""
    skip: int = 0  # races of history to pass over


class Tally(Part, frozen=True, kw_only=True):
    """One player's totals at one game, in races or in practice."""

    game: str
    practice: bool = False
    played: int = 0
    first: int = 0  # races won outright
    solved: int = 0  # games with all 104 cards home
    total_home: int = 0
    best_home: int = 0
    best_time: int = 0  # of a solved game


class HeadToHead(Part, frozen=True, kw_only=True):
    rival: str
    won: int = 0
    tied: int = 0
    lost: int = 0


class PastRace(Part, frozen=True, kw_only=True):
    race: str
    game: str
    date: int
    places: list[Place]  # of this player's table; the leaders and this player, if there are many
    title: str = ""
    number: str = ""
    practice: bool = False
    rated: bool = False


class Profile(Reply, tag="profile"):
    name: str
    ratings: list[Rating]
    tallies: list[Tally]
    rivals: list[HeadToHead]  # most recent first
    history: list[PastRace]  # newest first


class GetReplay(Request, tag="get_replay"):
    """Answered by Replay, once the deal is no longer secret."""

    race: str


class Replay(Reply, tag="replay"):
    records: list[Record]  # best place first, then the winning line of a winnable deal


class Trace(Request, tag="trace"):
    """Turns a record into boards, since a client holds no rules. Answered by Boards.

    `record` is its JSON line, best without `times`.
    """

    record: str


class Boards(Reply, tag="boards"):
    game: GameInfo
    boards: list[Board]  # the deal, then one after each move


class Review(Request, tag="review"):
    """Asks how long a record's game stayed winnable. Reviewing is sent meanwhile; answered by Reviewed."""

    record: str


class Reviewing(Reply, tag="reviewing"):
    done: int
    total: int


class Reviewed(Reply, tag="reviewed"):
    # The game could still be won after this many of the record's moves, by `line`. None says only
    # that no win was found, never that there is none.
    winnable_until: int | None = None
    line: list[str] = []


class Retry(Request, tag="retry"):
    """Opens a practice game on a record's deal, which must be given by `number` or `seed`."""

    record: str
    key: bytes = b""
    follows = True
