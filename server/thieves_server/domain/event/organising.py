"""What an organiser may do. Each gives the fact to store, or None if there is nothing to do.

All raise Refusal, or BadInput for something that cannot be read.
"""

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.events import MOST_ENTRANTS, Format, Organise
from thieves_protocol.messages.race import Options
from thieves_protocol.text import MAX_CHAT, clean_name
from thieves_protocol.times import DAY, spell_time

from ..race.facts import Terms
from ..race.options import check_level, check_options
from ..shapes import recast
from . import entering
from . import facts as f
from .formats import FORMATS, format_of
from .state import Event

MOST_ROUNDS = 100
LONGEST_BREAK = 31 * DAY
MOST_LOG_LINES = 20_000
MOST_VOIDS = 50
MOST_PAUSES = 200


def check_terms(format: Format, rounds: int, break_time: int | None, options: Options) -> Terms:
    """The options as they are stored."""
    if not 0 <= rounds <= MOST_ROUNDS:
        raise BadInput(f"an event has 1 to {MOST_ROUNDS} rounds")
    if not 0 <= (break_time or 0) <= LONGEST_BREAK:
        raise BadInput(f"a break can be at most {spell_time(LONGEST_BREAK)}")
    if not 2 <= options.players <= MOST_ENTRANTS:
        raise BadInput(f"an event takes 2 to {MOST_ENTRANTS} entrants")
    if len(options.bots) > options.players:
        raise BadInput(f"{len(options.bots)} bots are too many for an event of {options.players}")
    FORMATS[format].check_terms(recast(options, Terms))
    duel = check_options(replace(options, players=2, bots=()), usual_watch="fair")
    return replace(duel, players=options.players, bots=tuple(map(check_level, options.bots)))


def may_start(event: Event, number: int) -> bool:
    """Whether this round, or with 0 the next, is to be paired now. False if it has started already."""
    started = len(event.rounds)
    if 0 < number <= started:
        return False
    entering.check_not_over(event)
    if event.phase == "playing":
        raise Refusal(RefusalCode.PLAYING, f"round {started} is still being played")
    if event.paused:
        raise Refusal(RefusalCode.PAUSED, "the event is paused: resume it first")
    if number not in (0, started + 1):
        raise Refusal(RefusalCode.STALE, f"the next round is round {started + 1}")
    if started and started >= format_of(event).planned_rounds(event):
        raise Refusal(RefusalCode.NO_PAIRING, "no round is left to play: finish the event")
    return True


def act(event: Event, request: Organise, by: f.Actor) -> f.EventFact | None:
    """Any action but `start`, which needs pairings."""
    match request.action:
        case "pause" | "resume":
            entering.check_not_over(event)
            pausing = request.action == "pause"
            if pausing and not event.paused:
                _check_count(event, f.Paused, 2 * MOST_PAUSES, f"be paused at most {MOST_PAUSES} times")
            return None if event.paused == pausing else f.Paused(by, pausing)
        case "check-in":
            return entering.check_in(event, entering.named(event, request.name), by)
        case "withdraw":
            entering.check_not_over(event)
            entrant = entering.named(event, request.name)
            return None if entrant.barred else f.Withdrew(by, entrant.number, "organiser")
        case "no-show":
            entering.check_not_over(event)
            entrant = entering.named(event, request.name)
            return f.Withdrew(by, entrant.number, "no-show") if entrant.attendance == "in" else None
        case "void":
            return _void(event, request.race, _reason(request), by)
        case "correct":
            return _correct(event, request, by)
        case "announce":
            return f.Announced(by, clean_name(request.text, "message", MAX_CHAT))
        case _:
            return _finish(event, by)


def check_may_record(event: Event, fact: f.EventFact) -> None:
    """Raises Refusal if the event's log takes no more. It can always be resumed, finished or left."""
    if event.archived:
        raise Refusal(RefusalCode.TOO_LATE, "nothing has happened in this event for 60 days, so it is closed")
    ending = isinstance(fact, f.Finished | f.Withdrew) or (isinstance(fact, f.Paused) and not fact.paused)
    if len(event.audit_log) >= MOST_LOG_LINES and not ending:
        raise Refusal(RefusalCode.TOO_MANY, f"an event's log holds at most {MOST_LOG_LINES:,} lines")


def _check_count(event: Event, kind: type[f.LoggedAction], most: int, words: str) -> None:
    if sum(isinstance(entry.action, kind) for entry in event.audit_log) >= most:
        raise Refusal(RefusalCode.TOO_MANY, f"an event can {words}")


def _reason(request: Organise) -> str:
    return clean_name(request.text, "reason", MAX_CHAT)


def _void(event: Event, race: str, reason: str, by: f.Actor) -> f.Voided | None:
    if any(deal.voided and deal.dealt.race == race for round in event.rounds for deal in round.deals):
        return None
    if event.deal is None:
        raise Refusal(RefusalCode.NO_DEAL, "there is no deal to void")
    if race != event.deal_id:
        raise Refusal(
            RefusalCode.STALE, "only the latest deal can be voided: correct an earlier result instead"
        )
    if event.plan.rated and event.deal.scored:
        raise Refusal(RefusalCode.TOO_LATE, "this deal has moved ratings: correct its results instead")
    _check_count(event, f.Voided, MOST_VOIDS, f"have at most {MOST_VOIDS} deals voided")
    return f.Voided(by, reason)


def _finish(event: Event, by: f.Actor) -> f.Finished | None:
    deal = event.deal_in_play
    if deal and not deal.voided:
        raise Refusal(RefusalCode.PLAYING, "a deal is still being played: wait for it, or pause and void it")
    return None if event.finished else f.Finished(by)


def _correct(event: Event, request: Organise, by: f.Actor) -> f.Corrected | None:
    entrant, over = entering.named(event, request.name), len(event.closed_rounds)
    number, reason = request.round or over, _reason(request)
    if not 1 <= number <= over:
        raise Refusal(
            RefusalCode.PLAYING, f"round {max(number, 1)} is not over, so it has no result to correct"
        )
    if format_of(event).eliminates and number < len(event.rounds):
        raise Refusal(RefusalCode.TOO_LATE, f"the bracket has moved on from round {number}")
    round = event.rounds[number - 1]
    if (table := round.table_of(entrant.number)) is None:
        raise Refusal(RefusalCode.NO_TABLE, f"{entrant.name} had no table in round {number}")
    at_table = [round.result(it) for it in sorted(table.players, key=lambda it: it != entrant.number)]
    results = format_of(event).correct(event, at_table, request.result.strip().lower())
    if all(result == round.result(result.entrant) for result in results):
        return None
    return f.Corrected(by, number, tuple(replace(result, corrected=True) for result in results), reason)
