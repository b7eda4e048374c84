"""Opening, playing and watching a race."""

from typing import Literal

from ..times import MINUTE, SECOND
from .base import Part, Reply, Request

Phase = Literal[
    "waiting",  # for players to join and get ready
    "countdown",  # to the deal
    "racing",  # the cards are dealt and the clock runs
    "paused",  # by an event's organiser; boards are hidden
    "over",  # with a result
    "cancelled",  # with no result
]
Status = Literal[
    "waiting",  # seated, and not yet ready
    "ready",  # to start
    "racing",  # still playing
    "won",  # has all 104 cards home
    "done",  # has ended, and keeps the score
    "forfeit",  # has given up, and is ranked last
    "absent",  # did not turn up for an event's deal
]
WatchMode = Literal[
    "live",  # boards are shown at once
    "fair",  # each board is shown up to the first card that someone still racing has not seen
    "after",  # boards are shown when the deal is over
]


class Sentence(Part, frozen=True):
    """Words that are true in any client."""

    text: str = ""
    tone: Literal["plain", "good", "warning"] = "plain"
    code: str = ""  # names the step that I can take, for which a client adds its own key or button
    date: int = 0  # Unix seconds; if given, it goes in place of `{date}`, in my own zone


class Options(Part, frozen=True, kw_only=True):
    """What a race is to be."""

    game: str = "forty-thieves"  # a `name` from Games
    players: int = 2  # seats, bots included; 1 is practice, which has no limit and no countdown
    limit: int = 15 * MINUTE  # milliseconds of play
    countdown: int = 3 * SECOND  # milliseconds from the last Ready to the deal
    deal: str = ""  # a deal number in decimal; empty for a secret deal
    winnable: bool = False  # a secret deal that the solver has won
    take_back: bool = False  # whether cards may come back from home
    best_of: int = 1  # an odd number of games, for two players
    watch: WatchMode | None = None  # if not given: `live` among friends, `fair` if rated or in an event
    waste: Literal["all", "top"] = "all"  # how much of the waste is face up
    bots: tuple[str, ...] = ()  # a level for each bot, from Games
    public: bool = False  # listed for anyone on the server to watch
    prefer_winnable: bool = False  # a winnable deal if the game has one within two seconds, and otherwise any


class GameInfo(Part, frozen=True, kw_only=True):
    """One of the games, with what a client needs to draw and explain it."""

    name: str  # for requests, such as `forty-thieves`
    title: str  # for people
    columns: int  # how many there are
    depth: int  # cards dealt to each column
    passes: int  # times that the stock may be gone through
    runs: bool  # whether a run moves as one
    rules: tuple[str, ...]  # sentences for a help screen
    solver: bool = False  # whether it has winnable deals; every game has hints, bots and a review


class OpenRace(Request, tag="open_race"):
    """Opens a race and seats me."""

    options: Options = Options()
    key: bytes = b""  # random; the same key again resumes that race instead of opening another
    follows = True


class DealAgain(Request, tag="deal_again"):
    """Ends my practice game, if it is still going, and seats me in another like it."""

    race: str  # its ID
    same: bool = False  # whether to restart the same deal
    key: bytes = b""  # as in OpenRace
    follows = True


class Join(Request, tag="join"):
    """Takes a seat in the race or event that the code opens, or resumes mine.

    With an event's players' code or a personal code, it enters me, checks me in and takes me to my
    seats, but does not undo a withdrawal. With its organiser code, it makes me an organiser.
    """

    code: bytes  # 8 raw bytes, from an invite
    # Whether a name like mine on an event's list is mine. Left out, such a name is refused as `is-that-you`.
    me: bool | None = None
    follows = True


class Resume(Request, tag="resume"):
    """Returns to my seat, replacing any other connection that holds it.

    For a race of an event, it does what FollowEvent does with `seat`.
    """

    race: str  # its ID
    follows = True


class Watch(Request, tag="watch"):
    """Watches a race or an event by any of its codes, or a public race by its ID."""

    code: bytes = b""  # 8 raw bytes, from an invite
    race: str = ""  # an ID, if there is no code
    follows = True


class Focus(Request, tag="focus"):
    """Narrows the boards that I am sent as a spectator."""

    seats: list[int] = []  # empty means all


class Leave(Request, tag="leave"):
    """Stops following my race or event, or leaves the queue. Gives up a seat only in a waiting room."""


class Ready(Request, tag="ready"):
    """Says that I am ready. The countdown starts once every seat is."""

    ready: bool = True  # false takes it back


class Start(Request, tag="start"):
    """The opener gives up on empty seats, and on those who are away and not ready.

    The race starts once the rest are ready. Until then, a Notice says whom it waits for.
    """


class Cancel(Request, tag="cancel"):
    """The opener calls the race off, unless anyone has a card home or has ended."""


class FreeSeat(Request, tag="free_seat"):
    """The opener frees someone else's seat in the waiting room."""

    seat: int
    name: str = ""  # if given, the seat is freed only if this player still has it

    repeatable = False


class Play(Request, tag="play"):
    """Makes a move. Answered by my Board, once the move is stored.

    `move` is a move, a pile alone for its best move, `undo`, `redo`, `elsewhere` (the card just
    played goes to its next place) or `auto` (safe cards go home). `step` is the step of the board
    that it is meant for: the last one seen, plus one for each Play still unanswered. A Play for any
    other step is refused as `stale`, so keys typed ahead of a refusal are dropped, and a Play that
    is sent twice is played once.
    """

    move: str
    step: int = 0
    auto: bool = False  # follow the move with safe cards


class Done(Request, tag="done"):
    """Ends my game and keeps my score."""


class Forfeit(Request, tag="forfeit"):
    """Ends my game and ranks me last."""


class Hurry(Request, tag="hurry"):
    """Ends the wait for those who have gone, and for bots. `RaceView.can_hurry` says when it may be sent.

    Whoever has been away for two minutes ends as they stand. Bots play at once what they had time left for.
    """


class Rematch(Request, tag="rematch"):
    """Asks for this race's rematch, which has the same terms, or answers someone who has.

    `now` seats me in it, ready, to wait there. `yes` keeps me at the result until another person wants it
    too, and then seats us both, ready. `no` declines an offer, or withdraws mine, as Leave also does.
    """

    answer: Literal["now", "yes", "no"] = "now"


class Say(Request, tag="say"):
    """Sends a line of chat to the race that I am at."""

    text: str
    event: bool = False  # to the event that I follow instead, as it does anyway if I am at no race
    repeatable = False


class Hint(Request, tag="hint"):
    """Asks for a good move, in practice only. Answered by Advice."""


class Advice(Reply, tag="advice"):
    """A hint."""

    move: str  # empty when there is nothing to suggest
    step: int  # of the board that it is meant for
    reason: str = ""  # a sentence


class RaceView(Reply, tag="race"):
    """Sent on arriving at a race, and when any of this changes."""

    race: str  # its ID; a new one means that I have been taken to the next game, round or rematch
    game: GameInfo
    options: Options
    phase: Phase
    you: int | None = None  # my seat, which is sent even when it is 0; left out for a spectator
    opener: bool = False  # whether I may Start, Cancel and FreeSeat
    window: str = ""  # the ID of the window that this is an attempt at
    can_hurry: bool = False  # whether Hurry would end the wait for this race's result
    title: str = ""  # for people; names the event and the round
    event: str = ""  # the ID of the event that it is part of
    rated: bool = False  # whether it changes ratings, as a quick match and its rematch do
    join: bytes = b""  # the code that takes a seat: 8 raw bytes, for those seated only
    watch: bytes = b""  # the code that watches: 8 raw bytes, for those seated only
    commitment: bytes = b""  # 32 raw bytes: the hash of a secret deal's seed, from the countdown on
    grade: str = ""  # `easy`, `medium` or `hard`, for a deal proven winnable
    game_number: int = 1  # in a best of N
    starts_at: int = 0  # an instant: when the cards are dealt; moved later by each pause
    ends_at: int = 0  # an instant: when time is up; 0 in practice
    elapsed: int = 0  # milliseconds that the race's clock shows while it stands still: paused or over
    note: str = ""  # why the race waits or was cancelled; or, in play, that a forfeit has decided my duel
    detail: str = ""  # for people: what follows the game's title
    terms: list[str] = []  # for people: the deal, the time limit, and then any other options
    ready_by: int = 0  # an instant: a quick match is called off then, and a match's next game starts
    # What the waiting room waits for. With `ready_by`, the time until then goes in place of `{left}`.
    # Its code is `ready` if I have yet to say so.
    waiting: Sentence = Sentence()
    table_names: list[str] = []  # for people, by number; empty if the tables have only numbers
    # Its code is `offer`, `accept` (or decline) or `withdraw`. With none, no rematch is open to me.
    rematch: Sentence = Sentence()


class Racer(Part, frozen=True, kw_only=True):
    """One seat's score as things stand."""

    seat: int  # from 0
    name: str
    status: Status
    home: int = 0  # cards home, 0 to 104
    time: int = 0  # as in Place; a client carries the Chart on from it
    place: int = 0  # at this racer's table, from 1
    stock: int | None = None  # cards left in it; left out before the deal and in a rated race
    table: int = 0  # from 0; only an event's race has more than one
    away: bool = False  # not connected
    bot: str = ""  # its level; empty for a person
    rating: int | None = None  # before this race, if it is rated
    wins: int = 0  # earlier games of a best of N
    rematch: bool = False  # has asked for one
    ghost: bool = False  # a recorded game, replayed against my clock; its name ends in `(ghost)`


class Progress(Reply, tag="progress"):
    """Scores, best first. At a table of more than 16, a racer gets the leaders and their own neighbours."""

    players: list[Racer]
    seats: int  # how many there are, of which `players` may be a part
    watchers: int = 0  # how many are watching


class Board(Reply, tag="board"):
    """A whole board: mine, or one that I watch."""

    seat: int  # whose it is
    step: int  # goes up by one with each accepted Play, undo included
    moves: int  # moves that stand; undo lowers it
    columns: tuple[bytes, ...]  # a pile for each, from the left
    waste: bytes  # a pile; if the option `waste` is `top`, every card but the last is face down
    stock: int  # cards left in it
    foundations: bytes  # eight heights: two each for clubs, diamonds, hearts and spades
    pass_number: int = 1  # through the stock
    last: str = ""  # the move that led here, or `undo` or `auto`
    card: int | None = None  # the card that `last` drew or moved; of a run, the one nearest the bottom
    auto: int = 0  # how many cards went home by themselves after it
    offers: list[str] = []  # player only: every move that would be accepted, each pile's best first
    shortcuts: list[str] = []  # player only: the offers that stand for several single moves
    undo: int = 0  # player only: how many times I can undo
    redo: int = 0  # player only: how many times I can redo
    stuck: bool = False  # player only: no progress is possible
    player: str = ""  # spectators only: the name in this seat
    held: str = ""  # spectators only: why this board is behind; with no `columns`, none may be shown yet

    @property
    def home(self) -> int:
        return sum(self.foundations)

    @property
    def legal(self) -> list[str]:
        """The legal moves in string order, without shortcuts."""
        return sorted(set(self.offers).difference(self.shortcuts))


class Chart(Reply, tag="chart"):
    """When each card that is now home got there. Sent on starting to watch, and before a hurried result."""

    seats: dict[int, tuple[int, ...]]  # the keys are seats, as integers; the values are milliseconds of play


class Chat(Reply, tag="chat"):
    """A line of chat."""

    number: int  # unique in the race; a line is sent again after a reconnect
    name: str  # who said it
    text: str
    room: Literal["racers", "watchers"]  # a racer can read the `watchers` room only after ending


class Commentary(Reply, tag="commentary"):
    """For those who watch: where the race stands. Sent on arriving, and when any of this changes."""

    text: str  # about the whole race; for a racer who has ended, about their own table
    leader: int | None = None  # the seat that is ahead of all those that `text` is about
    # Seats that can make no progress, among the first 16 at each table that I am told of. No held seat is.
    stuck: list[int] = []
    # If there are several tables, the words for each whose boards I am sent. Past 16 seats it needs a Focus.
    tables: dict[int, str] = {}


class Place(Part, frozen=True, kw_only=True):
    """One seat's result."""

    name: str
    place: int  # at this seat's table, from 1; those who are level share one
    home: int  # cards home, 0 to 104
    status: Status
    seat: int = 0
    table: int = 0
    time: int = 0  # milliseconds of play when the last of those cards went home
    bot: str = ""  # its level; empty for a person
    wins: int = 0  # in a best of N, this game included
    rating: int | None = None  # after this race, if it is rated
    rating_change: int = 0
    ghost: bool = False  # as in Racer


class Result(Reply, tag="result"):
    """Sent when my table ends. In an event it comes again, with the seed, when the last table has."""

    race: str  # its ID
    places: list[Place]  # by table, then best first
    seed: bytes = b""  # 32 raw bytes, for a secret deal
    number: str = ""  # for a numbered deal
    secret: bool = False  # other tables still play this deal, so `seed` and `number` are withheld
    more: bool = False  # another game of the best of N follows, and I will be taken to it
    match_winner: str = ""  # the winner's name, once a best of N is over and not level
    headline: Sentence = Sentence()  # for me
    remark: str = ""  # for people: what it means for my match or event, or why no rating has changed
    recap: str = ""  # for people, before the next game: how this one went
    par: dict[str, int] = {}  # the cards that each level of bot brings home on this deal, if that was found
    par_words: str = ""  # for people: par, and how I did against it
