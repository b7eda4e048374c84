"""What an event does by itself, and when: deal, close a round, and start the next."""

from thieves_protocol.invites import make_id
from thieves_protocol.shuffle import MAX_DEAL_NUMBER
from thieves_protocol.times import DAY

from ..causes import Cause
from ..race.deadlines import BETWEEN_GAMES
from . import facts as f
from .changes import apply
from .formats import format_of
from .scoring import counted_deals
from .state import Event
from .timetable import waits_to_start

# An event in which nothing has happened for this long is finished, if it is not yet, and then packed.
ABANDONED_AFTER = 60 * DAY


def next_step(event: Event, now: int, date: int) -> f.Dealt | f.RoundClosed | None:
    """What is due now within a round. `date` is in Unix seconds."""
    if event.phase != "playing" or event.deal_in_play or event.abandoned:
        return None
    format = format_of(event)
    if not (seats := format.seats_to_fill(event)):
        results = format.results(event)
        closed = apply(event, f.RoundClosed(results, last=False), now)
        return f.RoundClosed(results, last=len(closed.rounds) >= format.planned_rounds(closed))
    due = next_at(event)
    if due is None or due > now:
        return None
    plan, earlier = event.plan, sum(len(round.deals) for round in event.rounds)
    # Whoever has a race's ID may see its replay, so the ID is made from one of the event's secrets.
    race = make_id(plan.organise + f"{plan.id} deal {earlier}".encode())
    number = plan.options.deal and str((int(plan.options.deal) + earlier - 1) % MAX_DEAL_NUMBER + 1)
    return f.Dealt(race, tuple(seats), len(counted_deals(event)) + 1, date, number)


def next_at(event: Event) -> int | None:
    """When the next deal or round starts by itself. None if it waits for something else."""
    if event.paused or event.stuck or event.deal_in_play:
        return None
    if event.phase == "playing":
        return event.rested_since + _between_games(event.plan) if event.deal else 0
    if event.phase == "break" and event.plan.break_time is not None:
        return event.rested_since + event.plan.break_time
    return None


def is_abandoned(event: Event, now: int) -> bool:
    """Once the closing of an event has begun, it goes on, although its own steps are changes."""
    if waits_to_start(event):
        return False
    return event.abandoned or event.archived or now >= event.changed_at + ABANDONED_AFTER


def closing_step(event: Event, by: f.Actor) -> f.Voided | f.Finished | f.Archived | None:
    """The next step in closing an abandoned event. None while its voided deal is being called off."""
    if deal := event.deal_in_play:
        return None if deal.voided else f.Voided(None, Cause("abandoned"))
    if not event.finished:
        return f.Finished(by)
    return None if event.archived else f.Archived()


def round_is_due(event: Event, now: int) -> bool:
    due = next_at(event)
    return event.phase == "break" and due is not None and due <= now


def time_to_play(event: Event) -> int:
    """The most time that is needed after the deal, or the break, that is now under way."""
    if event.finished:
        return 0
    plan, options = event.plan, event.plan.options
    game = plan.window + options.countdown + options.limit + _between_games(plan)
    whole_round = options.best_of * game - _between_games(plan)
    rounds = max(format_of(event).planned_rounds(event) - len(event.rounds), 0)
    later = rounds * (whole_round + (plan.break_time or 0))
    if event.phase != "playing":
        return max(later - (plan.break_time or 0), 0)
    games = options.best_of - len(counted_deals(event))
    return later + max(games * game - (game if event.deal_in_play else _between_games(plan)), 0)


def length(plan: f.Plan, players: int) -> tuple[int, int]:
    """The rounds that an event would have with so many players, and the most time that it would need."""
    entries = tuple(f.Entry(str(number)) for number in range(players))
    event = apply(apply(None, f.Created(plan), 0), f.Entered(None, entries, checked_in=True), 0)
    return format_of(event).planned_rounds(event), time_to_play(event)


def _between_games(plan: f.Plan) -> int:
    return BETWEEN_GAMES if plan.break_time is None else min(plan.break_time, BETWEEN_GAMES)
