"""What an organiser can do now, and the form for a new event, as lists that any client can draw."""

from typing import Literal

from .base import Part, Reply, Request

FieldKind = Literal[
    "text",  # a line, as people type it
    "choice",  # one of `choices`
    "moment",  # such as `2031-04-25 19:30`, or `none`
    "day",  # such as `2031-04-25`
    "entrant",  # the name of another entrant
    "tables",  # checked-in entrants' names, one a line and two lines a table; a bye's second line is empty
]


class Field(Part, frozen=True):
    """One thing that an action asks for."""

    name: str  # its key in Act's `values`
    label: str
    help: str = ""
    kind: FieldKind = "text"
    choices: tuple[str, ...] = ()  # for `text`, they are only suggestions
    keys: str = ""  # for a terminal: a letter for each choice
    value: str = ""  # as it is now; a field that has one may be left out of Act
    optional: bool = False
    words: tuple[str, ...] = ()  # to show for each choice, if not the choice itself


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
    blocked: str = ""  # why it would be refused just now


class Actions(Reply, tag="actions"):
    """Sent to an event's organisers on starting to follow it, and when any of this changes."""

    event: str  # its ID
    actions: list[Action]


class Needs(Reply, tag="needs"):
    """Sent to an event's organisers, when it changes: who is missing, who still plays, and what is next."""

    event: str  # its ID
    lines: list[str]


class Act(Request, tag="act"):
    """For organisers: does one of Actions. It is checked and answered as the request that it stands for."""

    event: str  # its ID
    action: str  # its `name`
    entrant: str = ""  # the name of the one whom it is about
    values: dict[str, str] = {}  # by field
    zone: str = ""  # my time zone, for a start if the event has none
    was: dict[str, str] = {}  # by field, the `value` that I saw; refused as `stale` if someone has changed it

    repeatable = False


class DraftEvent(Request, tag="draft_event"):
    """Asks what a new event needs, and how long it would take. Answered by EventForm."""

    values: dict[str, str] = {}  # by field, for those that have been changed
    zone: str = ""  # as in Act


class EventForm(Reply, tag="event_form"):
    """The form for a new event. Each field's `value` is its default."""

    fields: list[Field]
    more: list[Field]  # those that few need
    length: str = ""  # for people: how long it will take
    problem: str = ""  # why it could not be made as it stands


class CreateEvent(Request, tag="create_event"):
    """Makes an event from the form, as OpenEvent does, and does not follow it. Answered by Created."""

    values: dict[str, str]  # as in DraftEvent
    zone: str = ""
    key: bytes = b""  # as in OpenEvent


class Created(Reply, tag="created"):
    """The event that I have made."""

    event: str  # its ID
