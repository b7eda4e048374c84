"""Around the races: games, the queue, lists, ratings, replays and reviews."""

from typing import Literal

from ..records import Record
from .base import Part, Reply, Request
from .club import Members
from .devices import Devices
from .events import Events
from .lessons import Lesson
from .race import Board, GameInfo, Phase, Place, Racer, RaceView
from .tables import Table
from .windows import Turns

ListName = Literal["live", "mine", "events", "turns", "members", "people", "featured", "devices"]


class ListGames(Request, tag="list_games"):
    """Asks what can be played here. Answered by Games."""


class Games(Reply, tag="games"):
    """The server's games and bots."""

    games: list[GameInfo]
    bot_levels: list[str]  # weakest first


class Queue(Request, tag="queue"):
    """Waits for a rated duel, or resumes mine. Queued follows, and a RaceView once I am paired."""

    game: str = "forty-thieves"
    rival: str = ""  # a `ticket` from People: pair me with that player at once, if they still wait
    follows = True


class Wait(Request, tag="wait"):
    """Queues while I practise or watch. News calls me when I am paired. Answered by Waiting."""

    game: str = ""  # empty to stop


class Waiting(Reply, tag="waiting"):
    """What I wait for. It is also sent when the wait ends: I am paired, or have begun a game on the clock."""

    game: str = ""


class Waiter(Part, frozen=True):
    """Someone in the queue."""

    ticket: str  # for Queue
    name: str  # empty if they hide
    game: str
    rating: int  # 0 if they hide


class People(Part, frozen=True):
    """Who has been to the home page, the menu or the queue since connecting, and who waits in the queue."""

    online: list[str] = []  # up to 30, by name, without those who hide
    more: int = 0  # about how many others there are
    waiting: list[Waiter] = []  # up to 30, longest wait first


class Hide(Request, tag="hide"):
    """Keeps my name out of People."""

    hidden: bool = True


class Block(Request, tag="block"):
    """Keeps a player from challenging me and, if they are among my last 20, from meeting me in the queue."""

    name: str
    blocked: bool = True


class Queued(Reply, tag="queued"):
    """I am in the queue. Sent on joining it, when its length changes, and again after a no-show."""

    game: str
    since: int  # an instant: when I joined it
    waiting: int = 1  # how many wait for this game, me included
    may_duel: bool = True  # whether to offer a Duel instead: not while too many of mine wait for a rival


class ListRaces(Request, tag="list_races"):
    """Asks for the live public races. Answered by Races."""

    mine: bool = False  # list those that I can resume instead


class Listing(Part, frozen=True, kw_only=True):
    """A live race, in brief."""

    race: str  # its ID
    game: str  # its title
    phase: Phase
    players: list[Racer]  # the leaders, if there are many
    seats: int  # how many there are
    title: str = ""  # names the event and the round
    number: str = ""  # for a numbered deal
    take_back: bool = False
    waste: str = "all"  # as in Options
    practice: bool = False
    rated: bool = False
    watchers: int = 0  # how many are watching
    ends_at: int = 0  # an instant: when time is up; 0 if no clock is running
    date: int = 0  # when it was opened, in Unix seconds
    words: str = ""  # for people: who is in it, and where they stand


class Races(Reply, tag="races"):
    """A list of live races."""

    races: list[Listing]  # those that have started first, then newest first
    more: bool = False  # whether the list was cut short


class Featured(Part, frozen=True):
    """The front page's race: the best public one that is live, or else a recent one, played again.

    It comes whole, at most once a second. It is empty while I am racing in it.
    """

    words: str = ""  # for people: where the race stands, or that there is none
    replay: bool = False  # if so, the race's instants mean nothing
    race: RaceView | None = None  # without its game's `rules`
    players: list[Racer] = []  # of one table, best first
    boards: list[Board] = []  # the two leaders', in that order


class FollowLists(Request, tag="follow_lists"):
    """Asks for Lists, now and whenever one changes. It leaves a race or an event that I follow alone."""

    lists: list[ListName] = []  # in place of those that I followed; none, to stop


class Lists(Reply, tag="lists"):
    """A list that I follow, whole. The others are left out."""

    live: Races | None = None  # the public races
    mine: Races | None = None  # those that I can resume
    events: Events | None = None  # the first page
    turns: Turns | None = None
    members: Members | None = None  # for the server's organisers
    people: People | None = None
    featured: Featured | None = None
    devices: Devices | None = None  # mine


class GetLeaderboard(Request, tag="get_leaderboard"):
    """Asks for the best ratings at a game. Answered by Leaderboard."""

    game: str = "forty-thieves"


class Rating(Part, frozen=True, kw_only=True):
    """One player's rating at one game."""

    name: str
    game: str
    rating: int
    races: int  # how many rated races it rests on
    provisional: bool = False  # it rests on too few to trust


class Leaderboard(Reply, tag="leaderboard"):
    """The best ratings at a game."""

    game: str
    ratings: list[Rating]  # best first, up to 100
    table: Table | None = None  # the same, for people


class GetProfile(Request, tag="get_profile"):
    """Asks for a player's record. Answered by Profile."""

    name: str = ""  # empty for mine
    skip: int = 0  # races of history to pass over


class Tally(Part, frozen=True, kw_only=True):
    """One player's totals at one game, in races or in practice."""

    game: str
    practice: bool = False
    played: int = 0
    first: int = 0  # races won outright
    solved: int = 0  # games with all 104 cards home
    total_home: int = 0  # cards home in all of them
    best_home: int = 0  # the most cards home in one
    best_time: int = 0  # milliseconds of the quickest solved game
    kind: str = ""  # on my own clock: `challenge`, `daily` or `round`


class AgainstPar(Part, frozen=True, kw_only=True):
    """A player's games, other than practice, beside what one level of bot brings home on the same deals."""

    level: str
    ahead: int = 0  # games with more cards home
    equal: int = 0
    behind: int = 0
    margin: int = 0  # cards, in all of them


class RatingPoint(Part, frozen=True, kw_only=True):
    """A rating at the end of a day on which it moved."""

    game: str
    date: int  # Unix seconds
    rating: int


class HeadToHead(Part, frozen=True, kw_only=True):
    """A player's duels against one rival."""

    rival: str
    won: int = 0
    tied: int = 0
    lost: int = 0


class PastRace(Part, frozen=True, kw_only=True):
    """A finished race in a player's history."""

    race: str  # its ID, for GetReplay
    game: str
    date: int  # when it was opened, in Unix seconds
    places: list[Place]  # of this player's table; the leaders and this player, if there are many
    title: str = ""  # names the event and the round
    number: str = ""  # for a numbered deal
    practice: bool = False
    rated: bool = False


class Profile(Reply, tag="profile"):
    """A player's record. Someone else's shows only their public races, and no rival but me."""

    name: str
    ratings: list[Rating]
    tallies: list[Tally]
    rivals: list[HeadToHead]  # most recent first
    history: list[PastRace]  # newest first, up to 50
    tables: list[Table] = []  # the same, for people; the history comes first
    own_clock: list[Tally] = []  # games that `tallies` leaves out; each counts once its deal has closed
    progress: list[RatingPoint] = []  # newest first
    par: list[AgainstPar] = []  # weakest first
    may_challenge: bool = False  # whether I may
    blocked: bool = False  # whether I have blocked them


class GetReplay(Request, tag="get_replay"):
    """Asks for a race's moves, once its deal is no longer secret. Answered by Replay."""

    race: str  # its ID


class Replay(Reply, tag="replay"):
    """Every game of a race."""

    records: list[Record]  # best place first, then the winning line of a winnable deal
    renamed: dict[str, str] = {}  # for each present name that differs, the one in the records


class Trace(Request, tag="trace"):
    """Turns a record into boards, since a client holds no rules. Answered by Boards."""

    record: str  # its JSON line, best without `times`
    playable: bool = False  # give each board its position, and its offers until there are 50,000
    position: bytes = b""  # one of `Boards.positions`: play the record's moves from there, and not its deal


class Boards(Reply, tag="boards"):
    """A record, played out."""

    game: GameInfo
    boards: list[Board]  # the deal, then one after each move
    positions: list[bytes] = []  # if playable: one for each board, to give to Explore


class Review(Request, tag="review"):
    """Asks how a record's game could have gone better. Reviewing is sent meanwhile. Answered by Reviewed."""

    record: str  # its JSON line, best without `times`


class Reviewing(Reply, tag="reviewing"):
    """How far a review has got."""

    done: int  # positions searched
    total: int  # the most that it will search


class Stage(Part, frozen=True, kw_only=True):
    """A point in a reviewed game. The solver sees every card, the stock included."""

    after: int  # how many of the record's moves had been played
    home: int  # the cards that the player had home then
    found: int  # the most cards home that were found from there; it never rises along a game


class Slip(Part, frozen=True, kw_only=True):
    """Moves after which less was found, and a better line. Stopping early is a slip of no moves."""

    after: int  # the line starts from the board after this many moves
    until: int  # the player's moves from `after` + 1 to this one lost it
    found: int  # the cards home at the end of the line
    fell_to: int  # the most found after `until` moves; for stopping early, the cards home at the end
    line: list[str]  # single legal moves
    words: str = ""  # the figures, as a sentence


class Reviewed(Reply, tag="reviewed"):
    """What a review found. All but `lessons` and `summary` is hindsight, found with every card known.

    That no win was found never means that there is none.
    """

    winnable_until: int | None = None  # it could be won after this many moves; left out if no win was found
    line: list[str] = []  # the moves that win from there
    stages: list[Stage] = []  # in order, from the deal to the last move
    slips: list[Slip] = []  # up to 3, furthest fall first
    lessons: list[Lesson] = []  # up to 3, in the game's order
    summary: str = ""  # goes above the lessons; with none, it says that the game was played well
    outcome: str = ""  # the cards home at the end, beside the most found from the deal
    win_words: str = ""  # says `winnable_until`


class Retry(Request, tag="retry"):
    """Opens a practice game on a record's deal, which must be given by `number` or `seed`.

    It counts in no totals and no history.
    """

    record: str  # its JSON line
    key: bytes = b""  # as in OpenRace
    ghost: bool = False  # race the record's game as a ghost, at the pace of its `times`
    played: bool = False  # begin after the record's moves, which are played as mine and can be undone
    follows = True
