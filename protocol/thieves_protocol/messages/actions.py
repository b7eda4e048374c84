"""What an organiser can do now, as a list that any console can draw."""

from typing import Literal

from .base import Part, Reply, Request

FieldKind = Literal[
    "text",  # a line, as people type it
    "choice",  # one of `choices`
    "entrant",  # the name of another entrant
    "tables",  # checked-in entrants' names, one a line and two lines a table; a bye's second line is empty
]


class Field(Part, frozen=True):
    """One thing that an action asks for."""

    name: str  # its key in Act's `values`
    label: str
    help: str = ""
    kind: FieldKind = "text"
    choices: tuple[str, ...] = ()
    keys: str = ""  # for a terminal: a letter for each choice
    value: str = ""  # as it is now; a field that has one may be left out of Act
    optional: bool = False


class Action(Part, frozen=True):
    """One action. In `label`, `confirm` and `done`, `{name}` stands for the entrant whom it is about."""

    name: str
    label: str
    key: str = ""  # for a terminal
    fields: tuple[Field, ...] = ()
    leads: bool = False  # whether it is the likeliest next step
    entrants: list[int] | None = None  # if it is about one entrant, the numbers of those it is allowed for
    confirm: str = ""  # a question to ask first
    done: str = ""  # what to say afterwards, if the event's log will not
    sends: dict[str, str] = {}  # more of Act's `values`, which say what was meant if the event has moved on


class Actions(Reply, tag="actions"):
    """Sent to an event's organisers on starting to follow it, and when any of this changes."""

    event: str  # its ID
    actions: list[Action]


class Act(Request, tag="act"):
    """For organisers: does one of Actions. It is checked and answered as the request that it stands for."""

    event: str  # its ID
    action: str  # its `name`
    entrant: str = ""  # the name of the one whom it is about
    values: dict[str, str] = {}  # by field
    zone: str = ""  # my time zone, for a start if the event has none

    repeatable = False
