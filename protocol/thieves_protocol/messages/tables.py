"""Tables for people to read, which a client only draws. Their wording may change: scripts use Report."""

from typing import Literal

from .base import Part, Reply, Request

WALL = "Wall"
WALL_PAGE_SECONDS = 10

CellRole = Literal[
    "plain",
    "strong",
    "faint",
    "good",  # a win
    "level",  # a draw
    "live",  # of a game that is being played
    "medal",  # a place from 1 to 3
    "name",  # anyone's name
    "player",  # the name of someone who has a profile
    "day",  # `value` is in Unix seconds, for the reader's own zone
    "time",  # likewise
    "bar",  # `value` is how many cards are home
]


class Cell(Part, frozen=True):
    """What stands in one column of one row."""

    text: str = ""
    role: CellRole = "plain"
    note: str = ""  # a small remark: after words, or under a figure if there is room
    tip: str = ""  # for a pointer that rests on it
    value: int = 0
    profile: bool = False  # whether `text` names someone who has a profile, whatever the role


class Column(Part, frozen=True):
    """One column of a table."""

    heading: str = ""
    right: bool = False  # whether it holds figures, which are set to the right
    priority: int = 0  # 0 always shows; a narrow screen gives up the highest numbers first, from the left
    day: int = 0  # Unix seconds: a date to show as the heading


class Row(Part, frozen=True):
    """One row of a table, or one side of a match."""

    cells: list[Cell]
    about: str = ""  # whose it is, by name
    race: str = ""  # the ID of a race to watch or replay


class BracketStage(Part, frozen=True):
    """One round of a bracket. The winners of each two matches meet in the next."""

    title: str
    matches: list[list[Row]]  # each has two sides, whose cells are a name and a score


class ReplayLink(Part, frozen=True):
    """A finished deal."""

    label: str
    race: str  # its ID, for GetReplay


class Table(Reply, tag="table"):
    """Rows or a bracket. A follower is sent a window's, or the one that it has named, when that changes."""

    title: str
    columns: list[Column] = []
    rows: list[Row] = []
    empty: str = ""  # what to say if it has neither
    note: str = ""  # how to read it
    bracket: list[BracketStage] = []  # through to the final
    third_place: BracketStage | None = None  # a match beside the final
    replays: list[ReplayLink] = []
    of: str = ""  # the ID of the event or the window


class WallPage(Part, frozen=True):
    """One screenful for a room.

    A row of `names` is one name. A row of `matches` is a table's number, a name, the score, a name, and
    perhaps the games won. A row of a `podium` is a place, which is also its `value`, and those who share it.
    `words` has no rows, and says its `empty`.
    """

    kind: Literal["names", "matches", "table", "bracket", "podium", "words"]
    table: Table


class Wall(Reply, tag="wall"):
    """What an event shows to a room. A follower who has named `Wall` is sent it when it changes."""

    event: str  # its ID
    pages: list[WallPage]  # each shows for ten seconds, in turn
    scene: str = ""  # when this changes, the pages start again from the first
    comment: str = ""  # during a deal, who leads; it takes the place of the event's headline
    remark: str = ""  # why the start has moved, or how a result was corrected
    call: str = ""  # what scanning the code does
    code: bytes = b""  # 8 raw bytes; empty if I have none that works
    next_event: str = ""  # the ID of the next in its series, once it is time to follow that


class GetWallCode(Request, tag="get_wall_code"):
    """For organisers: a code for the wall alone, which no player's ban ends. Answered by WallCode."""

    event: str  # its ID


class WallCode(Reply, tag="wall_code"):
    """A watch code that the wall follows by, and never shows."""

    code: bytes  # 8 raw bytes
    enters: bool = False  # whether that wall shows the players' code, until a ban ends that


class ShowTable(Request, tag="show_table"):
    """Names the one table that I am sent of the event that I follow. A window by itself needs none."""

    title: str = ""  # one of `EventView.tables`, or `Wall`; empty for none


class GetTables(Request, tag="get_tables"):
    """Asks for an event's standings, and its cross-table or bracket. Answered by Tables."""

    event: str  # its ID
    entrant: int | None = None  # a number: ask for this entrant's score card instead


class Tables(Reply, tag="tables"):
    """An event's results."""

    tables: list[Table]
