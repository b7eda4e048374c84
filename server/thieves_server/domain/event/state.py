"""An event as it stands."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from thieves_protocol.messages.events import EventPhase, Outcome
from thieves_protocol.text import name_key

from . import facts as f
from .venues import LEAGUE, LIVE, VenueRules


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
    removed: bool = False
    person: str = ""  # whose results these are: it stays when the seat moves to another `player`
    stand_ins: frozenset[str] = frozenset()  # the other players to whom the seat has been moved
    carried_over: bool = False  # listed from the series' last event, and yet to check in to this one


class RoundDeal(Struct, frozen=True):
    """One deal of a round: one race, with every table that still plays."""

    dealt: f.Dealt
    scored: f.Scored | None = None
    voided: f.Voided | None = None
    extended_to: int = 0  # the date to which an organiser has extended its window
    ended: dict[int, Literal["forfeit", "absent"]] = {}  # entrants whose games the event has ended


class Round(Struct, frozen=True):
    tables: tuple[f.Table, ...]
    sitting_out: dict[int, Outcome]
    deals: tuple[RoundDeal, ...] = ()
    results: dict[int, f.RoundResult] | None = None  # of those with a table, once it is over

    def result(self, entrant: int) -> f.RoundResult:
        found = self.results.get(entrant) if self.results else None
        return found or f.RoundResult(entrant, self.sitting_out.get(entrant, "late"))

    def table_of(self, entrant: int | None) -> f.Table | None:
        return next((table for table in self.tables if entrant in table.players), None)


class AuditEntry(Struct, frozen=True):
    """A line of the audit log, with the rounds as they stood just before it."""

    by: f.Actor
    action: f.EventFact
    rounds: tuple[Round, ...]


class Event(Struct, frozen=True):
    """Times are on the store's clock."""

    plan: f.Plan
    organisers: frozenset[str]
    opened_at: int
    changed_at: int  # the latest fact
    entrants: tuple[Entrant, ...] = ()
    # `codes.py` explains these five.
    notes_codes: bool = True
    held: dict[str, frozenset[bytes]] = {}  # by player, the codes that they have come with
    own_watch: dict[str, bytes] = {}  # by player
    shown_all: frozenset[str] = frozenset()  # the players who have had the organiser code
    retired: frozenset[bytes] = frozenset()
    rounds: tuple[Round, ...] = ()
    rested_since: int = 0  # the end of the latest deal, moved later by each pause
    paused_at: int | None = None
    stuck: str = ""
    finished: bool = False
    abandoned: bool = False  # the server has voided its last deal, and is about to finish it
    archived: bool = False
    ended_early: bool = False  # finished by an organiser or called off, rather than by its last round
    too_few: bool = False  # called off because too few came
    apart: frozenset[frozenset[int]] = frozenset()  # pairs of entrants who should not meet
    starts_at: int = 0  # the date at which the first round starts by itself
    times_put_off: int = 0
    notice: str = ""  # why the start was put off or called off, or the series has ended
    next_event: str = ""
    series_ended: bool = False
    chat: tuple[f.Said, ...] = ()
    chat_count: int = 0
    attended: bool = True  # whether any person has come since the latest round was paired
    audit_log: tuple[AuditEntry, ...] = ()
    revision: int = 0
    results_revision: int = 0

    @property
    def id(self) -> str:
        return self.plan.id

    @property
    def venue(self) -> VenueRules:
        return LEAGUE if self.plan.window else LIVE

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def phase(self) -> EventPhase:
        if self.finished:
            return "over"
        if not self.rounds:
            return "check-in"
        return "playing" if self.rounds[-1].results is None else "break"

    @property
    def closed_rounds(self) -> list[Round]:
        return [round for round in self.rounds if round.results is not None]

    @property
    def deal(self) -> RoundDeal | None:
        """The latest round's latest deal."""
        return self.rounds[-1].deals[-1] if self.rounds and self.rounds[-1].deals else None

    @property
    def deal_id(self) -> str:
        """That of the latest deal's race or window. Empty if there is none."""
        return self.deal.dealt.race if self.deal else ""

    @property
    def deal_in_play(self) -> RoundDeal | None:
        deal = self.deal
        return deal if deal and not deal.scored else None

    @property
    def has_people(self) -> bool:
        return any(entrant.player for entrant in self.entrants)

    @property
    def listed(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if not entrant.removed]

    @property
    def places_taken(self) -> int:
        return sum(not entrant.carried_over for entrant in self.listed)

    @property
    def issued_codes(self) -> set[bytes]:
        """The invites that organisers hand out."""
        shared = {self.plan.join, self.plan.watch, self.plan.organise}
        return shared.union(it.code for it in self.entrants) - {b""}

    def has_code(self, code: bytes) -> bool:
        """Whether this is one of the event's invites, and has not been replaced."""
        return bool(code) and (code in self.own_watch.values() or code in self.issued_codes)

    def opens_to(self, player: str, code: bytes) -> bool:
        """Whether this invite lets the player follow. A retired one serves whoever had come with it."""
        return self.has_code(code) or (code in self.retired and code in self.held.get(player, ()))

    def admits_with(self, code: bytes, afterwards: bool = False) -> bool:
        """Whether this invite lets a newcomer in. A personal one does so only until it is used."""
        used = any(entrant.code == code and not entrant.offered for entrant in self.entrants)
        for_members = self.plan.members and code == self.plan.join
        return self.has_code(code) and not (used or for_members or (self.finished and not afterwards))

    def is_in(self, entrant: int) -> bool:
        return self.entrants[entrant].attendance == "in"

    def entrant_of(self, player: str) -> Entrant | None:
        return next((entrant for entrant in self.entrants if entrant.player == player), None)

    def round_with(self, deal: str) -> int:
        """The number of the round that has the deal with this ID, or 0."""
        rounds = enumerate(self.rounds, 1)
        return next((number for number, round in rounds for it in round.deals if it.dealt.race == deal), 0)

    def rival_of(self, entrant: int, deal: str) -> str:
        """Their name, if the entrant has a duel in this deal."""
        table = self.rounds[number - 1].table_of(entrant) if (number := self.round_with(deal)) else None
        players = table.players if table else ()
        return self.entrants[sum(players) - entrant].name if len(players) == 2 else ""

    def seat_moved_from(self, person: str) -> Entrant | None:
        return next((it for it in self.listed if it.person == person != it.player), None)

    def entrant_named(self, name: str) -> Entrant | None:
        key = name_key(name)
        return next((entrant for entrant in self.entrants if entrant.key == key), None)

    def entrant_once_called(self, person: str, names: Iterable[str]) -> Entrant | None:
        """The entry under any of the names that this person has had, unless it is someone else's."""
        keys = set(map(name_key, names))
        return next((it for it in self.entrants if it.key in keys and it.person in ("", person)), None)
