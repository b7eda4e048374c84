"""An event as it stands, and how each fact changes it."""

from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace

from thieves_protocol.messages.events import EventPhase, Outcome
from thieves_protocol.text import name_key

from . import facts as f


class Entrant(Struct, frozen=True, gc=False):
    number: int
    name: str
    key: str  # of the name
    player: str
    bot: str
    rating: int | None
    code: bytes
    attendance: Literal["expected", "in", "withdrawn"]
    offered: bool  # whether `code` is still to be used
    barred: bool = False  # withdrawn by an organiser, who alone can undo that
    withdrawals: int = 0
    connection: bytes = b""


class Game(Struct, frozen=True):
    """One deal of a round: one race, with every table that still plays."""

    dealt: f.Dealt
    scored: f.Scored | None = None
    voided: f.Voided | None = None
    ended: dict[int, Literal["forfeit", "absent"]] = {}  # entrants whose games the event has ended


class Round(Struct, frozen=True):
    tables: tuple[f.Table, ...]
    sitting_out: dict[int, Outcome]
    games: tuple[Game, ...] = ()
    marks: dict[int, f.Mark] | None = None  # of those with a table, once it is over

    def mark(self, entrant: int) -> f.Mark:
        found = self.marks.get(entrant) if self.marks else None
        return found or f.Mark(entrant, self.sitting_out.get(entrant, "late"))


class Minute(Struct, frozen=True):
    """A line of the log, with the rounds as they stood just before it."""

    by: f.Stamp
    deed: f.EventFact
    rounds: tuple[Round, ...]


class Event(Struct, frozen=True):
    """Times are on the store's clock."""

    plan: f.Plan
    organisers: frozenset[str]
    stirred_at: int  # the latest fact
    entrants: tuple[Entrant, ...] = ()
    rounds: tuple[Round, ...] = ()
    rested_since: int = 0  # the end of the latest deal, moved later by each pause
    paused_at: int | None = None
    stuck: str = ""
    finished: bool = False
    log: tuple[Minute, ...] = ()
    revision: int = 0
    results_revision: int = 0

    @property
    def id(self) -> str:
        return self.plan.id

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def phase(self) -> EventPhase:
        if self.finished:
            return "over"
        if not self.rounds:
            return "check-in"
        return "playing" if self.rounds[-1].marks is None else "break"

    @property
    def closed_rounds(self) -> list[Round]:
        return [round for round in self.rounds if round.marks is not None]

    @property
    def game(self) -> Game | None:
        """The latest round's latest deal."""
        return self.rounds[-1].games[-1] if self.rounds and self.rounds[-1].games else None

    @property
    def game_in_play(self) -> Game | None:
        game = self.game
        return game if game and not game.scored else None

    def is_in(self, entrant: int) -> bool:
        return self.entrants[entrant].attendance == "in"

    def entrant_of(self, player: str) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.player == player), None)

    def entrant_named(self, name: str) -> Entrant | None:
        key = name_key(name)
        return next((entrant for entrant in self.entrants if entrant.key == key), None)


def apply(event: Event | None, fact: f.EventFact, at: int) -> Event:
    if isinstance(fact, f.Created):
        return Event(fact.plan, frozenset([fact.plan.organiser]), at)
    assert event
    if isinstance(fact, f.Came):
        return _change(event, fact.entrant, connection=fact.connection)
    if isinstance(fact, f.Deed) and fact.by:
        event = replace(event, log=(*event.log, Minute(fact.by, fact, event.rounds)))
    if isinstance(fact, f.Entered | f.CheckedIn | f.Withdrew | f.Paired | f.Voided | f.Finished):
        event = replace(event, stuck="")
    event = replace(event, stirred_at=at, revision=event.revision + 1)
    match fact:
        case f.OrganiserAdded():
            return replace(event, organisers=event.organisers | {fact.player})
        case f.Entered():
            return _enter(event, fact)
        case f.Claimed():
            return _change(event, fact.entrant, player=fact.player, offered=False, connection=b"")
        case f.CheckedIn():
            return _change(event, fact.entrant, attendance="in", barred=False)
        case f.Withdrew():
            return _withdraw(event, fact)
        case f.SeatOffered():
            return _change(event, fact.entrant, code=fact.code, offered=True)
        case f.Paired():
            return replace(event, rounds=(*event.rounds, Round(fact.tables, _sitting_out(event, fact))))
        case f.Stuck():
            return replace(event, stuck=fact.reason)
        case f.Dealt():
            return _change_round(event, -1, games=(*event.rounds[-1].games, Game(fact)))
        case f.Scored():
            return _rest(_change_game(event, scored=fact), at)
        case f.RoundClosed():
            event = _change_round(event, -1, marks={mark.entrant: mark for mark in fact.marks})
            return _rest(_new_results(replace(event, finished=fact.last)), at)
        case f.Paused(paused=True):
            return replace(event, paused_at=at)
        case f.Paused():
            since = at if event.paused_at is None else event.paused_at
            return replace(event, paused_at=None, rested_since=event.rested_since + at - since)
        case f.Voided():
            if event.phase != "playing":
                event = _new_results(replace(_change_round(event, -1, marks=None), finished=False))
            return _rest(_change_game(event, voided=fact), at)
        case f.Corrected():
            marks = (event.rounds[fact.round - 1].marks or {}) | {mark.entrant: mark for mark in fact.marks}
            return _new_results(_change_round(event, fact.round - 1, marks=marks))
        case f.Announced():
            return event
        case f.Finished():
            return _new_results(replace(event, finished=True, paused_at=None))
        case _:
            assert_never(fact)


def _enter(event: Event, fact: f.Entered) -> Event:
    new = (
        Entrant(
            number,
            entry.name,
            name_key(entry.name),
            entry.player,
            entry.bot,
            entry.rating,
            entry.code,
            "in" if fact.checked_in else "expected",
            offered=bool(entry.code),
        )
        for number, entry in enumerate(fact.entries, len(event.entrants))
    )
    return replace(event, entrants=(*event.entrants, *new))


def _withdraw(event: Event, fact: f.Withdrew) -> Event:
    no_show = fact.why == "no-show"
    if game := event.game_in_play:
        event = _change_game(event, ended={fact.entrant: "absent" if no_show else "forfeit"} | game.ended)
    return _change(
        event,
        fact.entrant,
        attendance="expected" if no_show else "withdrawn",
        barred=fact.why == "organiser",
        withdrawals=event.entrants[fact.entrant].withdrawals + (fact.why == "own wish"),
    )


def _sitting_out(event: Event, fact: f.Paired) -> dict[int, Outcome]:
    seated = {player for table in fact.tables for player in table.players}
    found: dict[int, Outcome] = {}
    for entrant in event.entrants:
        if entrant.number in seated:
            continue
        before = event.rounds[-1].mark(entrant.number).outcome if event.rounds else "late"
        if event.plan.format == "knockout" and before not in ("late", "withdrawn"):
            found[entrant.number] = "out"
        elif entrant.attendance == "withdrawn":
            found[entrant.number] = "withdrawn"
        else:
            found[entrant.number] = "late" if before == "late" else "absent"
    return found


def _rest(event: Event, at: int) -> Event:
    # Resuming adds the whole pause, so a rest that begins during one counts from the pause's start.
    return replace(event, rested_since=at if event.paused_at is None else event.paused_at)


def _new_results(event: Event) -> Event:
    return replace(event, results_revision=event.results_revision + 1)


def _change(event: Event, number: int, **changes: object) -> Event:
    entrants = list(event.entrants)
    entrants[number] = replace(entrants[number], **changes)
    return replace(event, entrants=tuple(entrants))


def _change_round(event: Event, index: int, **changes: object) -> Event:
    rounds = list(event.rounds)
    rounds[index] = replace(rounds[index], **changes)
    return replace(event, rounds=tuple(rounds))


def _change_game(event: Event, **changes: object) -> Event:
    *earlier, game = event.rounds[-1].games
    return _change_round(event, -1, games=(*earlier, replace(game, **changes)))
