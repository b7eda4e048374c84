"""What is checked besides the fault tests' checker. Each finding is (kind, words)."""

import re
from collections import Counter

from tests.system.faults import checker
from thieves_server.domain.event.facts import Voided
from thieves_server.domain.event.views import standings_view
from thieves_server.domain.race.state import Race
from thieves_server.domain.window.attempts import Attempt, Tally
from thieves_server.eventlog.kinds import KINDS
from thieves_server.store import key_of, stored

_DAILY_HISTORY = re.compile(r"daily \d finished \d+ races, with \[0, 0\] counted and 0 in history")


class Stored:
    """All that the store holds, with each log replayed. `facts` and `states` are by kind, and then by ID."""

    def __init__(self, memory):
        self.records = memory.records
        self.entries = memory.logs | memory.packed
        self.facts, self.states = {noun: {} for noun in KINDS}, {noun: {} for noun in KINDS}
        for name, entries in self.entries.items():
            noun, _, id = name.partition(":")
            self.facts[noun][id] = [KINDS[noun].decode(entry)[1:] for entry in entries]
            state = None
            for at, fact in self.facts[noun][id]:
                state = KINDS[noun].apply(state, fact, at)
            self.states[noun][id] = state

    def under(self, prefix, kind):
        return [stored.decode(value, kind) for key, value in self.records.items() if key.startswith(prefix)]


def disagreements(memory, nodes, players):
    """Once all is quiet, every node's copy of a log, and every player's board, is the store's."""
    held = Stored(memory)
    for number, node in enumerate(nodes):
        for name, log in list(node.runner._logs.items()):
            copy, true = log.state if log.exists else None, held.states[name.partition(":")[0]].get(log.id)
            if _contents(copy) != _contents(true):
                yield "disagreement", f"node {number} has another {name} than the store"
    for player in players:
        board, view = player.state.board, player.state.race
        # If a rollback removes a later round's race, a client goes on showing it until the next is dealt.
        if board and not player.client.error and (race := held.states["race"].get(view.race)):
            seat = race.seats[view.you] if race.began else None
            if not seat or (board.step, board.columns) != (seat.step, seat.patience.board.columns):
                yield "disagreement", f"{player.name} sees another board in {view.race} than the store has"


def _contents(state):
    """A seat's game cannot be compared, so its board stands for it."""
    if not isinstance(state, Race):
        return state
    seats = [
        (it.who, it.status, it.connection, it.step, it.patience and it.patience.board) for it in state.seats
    ]
    return state.setup, state.deal, state.phase, state.settled, seats


def broken_promises(held, diaries):
    """For a store in which everything has had the time to end."""
    # The checker knows live events that four players played out, and challenges that everyone played.
    events = {
        id: log
        for id, log in held.facts["event"].items()
        if not (event := held.states["event"][id]).plan.window
        and len(event.entrants) == 4
        and not event.abandoned
        and not any(isinstance(fact, Voided) for _, fact in log)
    }
    played = Counter(race.setup.window for race in held.states["race"].values())
    challenges = {
        id: log
        for id, log in held.facts["window"].items()
        if (plan := held.states["window"][id].plan).kind == "challenge" and played[id] == plan.seats
    }
    evidence = checker.Evidence(diaries, held.records, held.facts["race"], events, challenges)
    # It also expects each race in its player's history, but a daily race goes into a calendar instead.
    yield from (it for it in checker.check(evidence) if not _DAILY_HISTORY.fullmatch(it[1]))
    for window in held.states["window"].values():
        yield from _check_window(held, window)
    yield from _unfinished(held)
    if left := [key for key in held.records if key.startswith("duel-")]:
        yield "duel", f"every duel is over, and {left} still wait"


def _check_window(held, window):
    attempts = held.under(key_of.attempt(window.id), Attempt)
    races = {id: race for id, race in held.states["race"].items() if race.setup.window == window.id}
    if sorted(races) != sorted(it.race for it in attempts if it.race):
        yield "window", f"{window.id} has the races {sorted(races)} for {attempts}"
        return
    for attempt in (it for it in attempts if it.race):
        seat = races[attempt.race].seats[0]
        if (attempt.status, attempt.reached) != (seat.status if seat.ended else "absent", seat.reached):
            yield "window", f"the attempt of {attempt.name} at {window.id} is not what its race's log gives"
        if races[attempt.race].deal != window.deal:
            yield "window", f"{attempt.name} played another deal than that of {window.id}"
    if window.plan.rated:
        yield from _check_duel(window, attempts)
    (tally,) = held.under(key_of.tally(window.id), Tally) or [Tally()]
    if (tally.entered, tally.racing, tally.ended) != (len(attempts), 0, sum(it.ended for it in attempts)):
        yield "window", f"{window.id} has {tally} for {attempts}"


def _check_duel(window, attempts):
    if len(attempts) > 2:
        yield "duel", f"the deal of {window.id} served {attempts}"
    for it in attempts:
        rivals = [other for other in attempts if other is not it and other.played]
        may_move = it.played and rivals and (rivals[0].moved or not it.moved)
        if it.rating and not may_move:
            yield "duel", f"{it.name} was rated in {window.id}, with {attempts}"


def _unfinished(held):
    ended = {"race": "settled", "event": "finished", "window": "finished"}
    for noun, states in held.states.items():
        for id, state in states.items():
            if not getattr(state, ended[noun]):
                yield "unfinished", f"{noun} {id} never ended"


def wrong_season(held, name, season):
    """`season` is the table that a player is given, or None if they are told that there is none."""
    due = Counter()
    for event in held.states["event"].values():
        if event.plan.season == name and event.closed_rounds:
            due.update({row.name: row.points for row in standings_view(event).rows})
    shown = Counter({row.name: row.points for row in season.rows} if season else {})
    if shown != due:
        yield "season", f"the season has {shown}, and its events give {due}"
