"""Play on my own clock. A window is a secret deal that each player starts when they choose, until it closes.

Challenges, daily races and a league's rounds are all windows. An attempt is an ordinary race with one seat,
whose `RaceView.window` is set.
"""

from typing import Literal

from ..times import DAY
from .base import Part, Reply, Request
from .race import GameInfo, Options, Sentence, Status

MOST_CHALLENGED = 64
LONGEST_WINDOW = 31 * DAY

WindowKind = Literal[
    "challenge",
    "daily",
    "round",  # of an event
]
WindowPhase = Literal[
    "open",  # an attempt may be begun
    "closing",  # none may be begun, but some are still being played
    "over",  # nobody can still play, so the deal is no longer secret
]
Turn = Literal[
    "waiting",  # has not begun
    "playing",
    "played",
    "absent",  # did not begin in time, or was withdrawn
]


class OpenChallenge(Request, tag="open_challenge"):
    """Opens a challenge with me in it, and follows it. Others come by Join, with its code."""

    options: Options = Options()  # `players` counts me, and is at most 65; no bots and no best of N
    within: int = 7 * DAY  # milliseconds for which it stays open
    key: bytes = b""  # as in OpenRace
    to: str = ""  # the name of the one player whom it is for, who is told, and needs no code

    follows = True


class Duel(Request, tag="duel"):
    """Takes a place in a rated duel on my own clock, or returns to mine, and follows it. It is a challenge.

    The server chooses the deal and the rival. The attempt cannot be withdrawn, and soon begins by itself.
    """

    game: str = "forty-thieves"

    follows = True


class Decline(Request, tag="decline"):
    """Gives up a place in a challenge that I was given unasked."""

    window: str  # its ID
    block: bool = False  # also send Block for its opener


class ChallengeBack(Request, tag="challenge_back"):
    """Follows the return challenge of one that I have played, which is opened if need be.

    It has the same terms and players, and a fresh deal.
    """

    window: str  # the first challenge's ID

    follows = True


class Daily(Request, tag="daily"):
    """Follows a daily race. Today's is made when it is first asked for."""

    game: str = "forty-thieves"  # one that has a solver
    day: str = ""  # such as `2031-04-25`, in UTC; empty for today
    utc_offset: int | None = None  # the minutes by which my clock is ahead of UTC, for my streak

    follows = True


class FollowWindow(Request, tag="follow_window"):
    """Follows a window that I am in, or a daily race. With `seat`, a round leads to its whole event."""

    window: str  # its ID
    seat: bool = True  # whether to take my attempt, if it is under way, from any other device that has it

    follows = True


class Begin(Request, tag="begin"):
    """Spends my one attempt at the window that I follow: my countdown starts, and then my clock."""

    window: str  # its ID


class CloseChallenge(Request, tag="close_challenge"):
    """The opener calls a challenge off before playing, or later gives up on its empty places."""

    window: str  # its ID


class WindowRow(Part, frozen=True, kw_only=True):
    """One player in a window. The fields after `bot` are given only if `WindowView.scores` is true."""

    name: str
    turn: Turn
    you: bool = False
    table: int = 0  # only an event's round has more than one
    bot: str = ""
    place: int = 0  # at this table, among those who have played; 0 for the others until it is over
    home: int = 0
    time: int = 0  # milliseconds on their own clock when the last of those cards went home
    status: Status | None = None  # how their game ended
    race: str = ""  # their attempt, which Watch then shows by this ID
    rating: int | None = None  # after a rated duel
    rating_change: int = 0


class WindowView(Reply, tag="window"):
    """Sent on starting to follow a window, and when it changes.

    A daily race's table is sent again for others' results every 30 seconds, once I have played.
    """

    window: str  # its ID, which GetReplay takes once it is over
    kind: WindowKind
    title: str
    game: GameInfo
    options: Options
    phase: WindowPhase
    closes_at: int  # Unix seconds; no attempt begins after this
    rows: list[WindowRow]  # by table, then best first or, without `scores`, by name; a daily's best 20 and me
    turn: Turn | None = None  # mine; left out if I have no part in it
    race: str = ""  # my attempt, once I have begun
    scores: bool = False  # whether I may see scores: my game has ended, or it is over
    seats: int = 0  # the most who may play; 0 for any number
    entered: int = 0
    played: int = 0
    note: str = ""  # why it was extended, corrected or called off, or that its deal is still being found
    void: bool = False  # whether its deal was thrown out, so that nobody has a place
    commitment: bytes = b""  # the hash of the seed
    seed: bytes = b""  # once it is over
    number: str = ""  # of a numbered deal, once it is over
    join: bytes = b""  # a challenge's codes, for those who are in it
    watch: bytes = b""
    opener: bool = False  # whether I may send CloseChallenge
    event: str = ""  # the ID of a round's event
    day: str = ""  # a daily's date
    streak: int = 0  # a daily's: on how many days running I have played one
    share: str = ""  # a daily's, once I have played: a few lines to share, which give no card away
    headline: Sentence = Sentence()  # where I stand
    rated: bool = False  # a Duel. Until my game has ended, its rows and counts are of me alone
    attendance: Sentence = Sentence()  # until when it is open, how many have played, and my streak
    may_decline: bool = False
    may_challenge_back: bool = False
    terms: list[str] = []  # for people
    par: dict[str, int] = {}  # as in Result, once my game has ended
    par_words: str = ""


class GetTurns(Request, tag="get_turns"):
    """Asks what I can play, and which results I have not seen. Answered by Turns."""


class TurnListing(Part, frozen=True, kw_only=True):
    """One window that wants my attention. FollowWindow leads to it, or for a round FollowEvent."""

    window: str
    kind: WindowKind
    title: str
    game: str  # its title
    phase: WindowPhase  # one that is `over` has a result that I have not seen
    turn: Turn  # mine
    closes_at: int  # Unix seconds
    event: str = ""
    rival: str = ""  # in a league of duels
    words: Sentence = Sentence()  # where I stand
    wants_me: bool = False  # whether I can play it, or have yet to see its result


class Turns(Reply, tag="turns"):
    """What I can play comes first, soonest to close first; then new results; then what waits for others."""

    turns: list[TurnListing]
    streak: int = 0  # of daily races
    daily_played: bool = False  # whether I have played one today
    more: bool = False  # whether the list was cut short
    hidden: bool = False  # whether I have sent Hide
    daily_words: str = ""  # for people: `streak` and `daily_played`, if there is anything to say


class GetCalendar(Request, tag="get_calendar"):
    """Asks for a month of daily races. Answered by Calendar."""

    game: str = "forty-thieves"
    month: str = ""  # such as `2031-04`; empty for this one


class CalendarDay(Part, frozen=True, kw_only=True):
    """A day that has a daily race."""

    day: str
    window: str
    played: bool = False  # by me
    home: int = 0  # mine


class Calendar(Reply, tag="calendar"):
    """The days of one month that have a daily race."""

    month: str
    today: str  # in UTC
    days: list[CalendarDay]
    streak: int = 0
