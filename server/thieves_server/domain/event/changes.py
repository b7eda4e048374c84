"""How each fact changes an event."""

from typing import assert_never

from msgspec.structs import replace

from thieves_protocol.messages.events import Outcome
from thieves_protocol.text import name_key

from . import codes
from . import facts as f
from .formats import format_of
from .state import AuditEntry, Entrant, Event, Round, RoundDeal

_CHAT_KEPT = 100


def apply(event: Event | None, fact: f.EventFact, at: int) -> Event:
    if isinstance(fact, f.Created):
        plan = fact.plan
        event = Event(plan, frozenset(), at, at, starts_at=plan.starts_at, notes_codes=fact.notes_codes)
        return _add_organiser(event, plan.organiser)
    assert event
    if isinstance(fact, f.Connected):
        return _change(replace(event, attended=True), fact.entrant, connection=fact.connection)
    if isinstance(fact, f.Said):
        return replace(event, chat=(*event.chat[1 - _CHAT_KEPT :], fact), chat_count=event.chat_count + 1)
    if isinstance(fact, f.CodesNoted):
        return codes.after_noting(event, fact)
    if isinstance(fact, f.Woken):
        return event
    if isinstance(fact, f.LoggedAction) and fact.by:
        event = replace(event, audit_log=(*event.audit_log, AuditEntry(fact.by, fact, event.rounds)))
    if isinstance(fact, f.Entered | f.CheckedIn | f.Withdrew | f.Paired | f.Voided | f.Finished | f.Edited):
        event = replace(event, stuck="")
    event = replace(event, changed_at=at, revision=event.revision + 1)
    match fact:
        case f.OrganiserAdded():
            return _add_organiser(event, fact.player)
        case f.Entered():
            return _enter(event, fact)
        case f.Claimed():
            return _claim(event, fact)
        case f.CheckedIn():
            return _check_in(event, fact.entrant)
        case f.Withdrew():
            return _withdraw(event, fact)
        case f.SeatOffered():
            person = fact.person or event.entrants[fact.entrant].person
            return _change(event, fact.entrant, code=fact.code, offered=True, person=person)
        case f.Paired():
            duels = (table.players for table in fact.tables if len(table.players) > 1)
            # If the people are all out or have byes, nobody is expected at this round.
            attended = event.has_people and all(event.entrants[it].bot for table in duels for it in table)
            round = Round(fact.tables, _sitting_out(event, fact))
            return replace(event, rounds=(*event.rounds, round), attended=attended, notice="")
        case f.Stuck():
            return replace(event, stuck=str(fact.reason))
        case f.Dealt():
            return _change_round(event, -1, deals=(*event.rounds[-1].deals, RoundDeal(fact)))
        case f.Scored():
            came = any(event.entrants[it.entrant].player and it.status != "absent" for it in fact.scores)
            return _rest(_change_deal(replace(event, attended=event.attended or came), scored=fact), at)
        case f.RoundClosed():
            event = _change_round(event, -1, results={result.entrant: result for result in fact.results})
            return _rest(_new_results(replace(event, finished=fact.last)), at)
        case f.Paused(paused=True):
            return replace(event, paused_at=at)
        case f.Paused():
            since = at if event.paused_at is None else event.paused_at
            return replace(event, paused_at=None, rested_since=event.rested_since + at - since)
        case f.Voided():
            if event.phase != "playing":
                event = _new_results(replace(_change_round(event, -1, results=None), finished=False))
            return _rest(_change_deal(replace(event, abandoned=fact.by is None), voided=fact), at)
        case f.Corrected():
            results = (event.rounds[fact.round - 1].results or {}) | {it.entrant: it for it in fact.results}
            return _new_results(_change_round(event, fact.round - 1, results=results))
        case f.InvitesReplaced():
            for number, code in fact.personal.items():
                event = _change(event, number, code=code)
            return replace(codes.after_replacing(event, fact), organisers=frozenset(fact.organisers))
        case f.WindowExtended():
            return _change_deal(event, extended_to=fact.closes_at)
        case f.Archived():
            return replace(event, archived=True)
        case f.Announced():
            return event
        case f.Finished():
            return _new_results(replace(event, finished=True, ended_early=True, paused_at=None))
        case f.CalledOff():
            event = replace(event, notice=str(fact.notice), too_few=fact.too_few)
            return _new_results(replace(event, finished=True, ended_early=True, paused_at=None))
        case f.PutOff():
            times = event.times_put_off + 1
            return replace(event, starts_at=fact.starts_at, times_put_off=times, notice=str(fact.notice))
        case f.Repeated():
            return replace(event, next_event=fact.event)
        case f.SeriesEnded():
            return replace(event, series_ended=True, notice=str(fact.notice))
        case f.Edited():
            return _edit(event, fact, at)
        case f.Renamed():
            return _change(event, fact.entrant, name=fact.name, key=name_key(fact.name))
        case f.Removed():
            gone = {"key": "", "player": "", "code": b"", "offered": False, "attendance": "withdrawn"}
            return _change(event, fact.entrant, removed=True, **gone)
        case f.KeptApart():
            pair = {frozenset(fact.entrants)}
            return replace(event, apart=event.apart | pair if fact.apart else event.apart - pair)
        case _:
            assert_never(fact)


def _add_organiser(event: Event, player: str) -> Event:
    event = codes.after_noting(event, f.CodesNoted(player, event.plan.organise, b""))
    return replace(event, organisers=event.organisers | {player})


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
            person=entry.player,
            carried_over=bool(entry.player) and not fact.checked_in,
        )
        for number, entry in enumerate(fact.entries, len(event.entrants))
    )
    return replace(event, entrants=(*event.entrants, *new))


def _claim(event: Event, fact: f.Claimed) -> Event:
    entrant = event.entrants[fact.entrant]
    # A seat that moves to the owner of its name was in the wrong hands, or on a borrowed laptop.
    owner = fact.by is not None and name_key(fact.by.name) == entrant.key
    person = fact.player if owner or not entrant.person else entrant.person
    stand_ins = entrant.stand_ins | {fact.player} - {person}
    event = _change(event, fact.entrant, person=person, stand_ins=stand_ins)
    return _change(event, fact.entrant, player=fact.player, offered=False, connection=b"")


def _edit(event: Event, fact: f.Edited, at: int) -> Event:
    if fact.plan.starts_at != event.plan.starts_at:
        event = replace(event, starts_at=fact.plan.starts_at, times_put_off=0, notice="")
    if fact.finished != event.finished:
        event = _rest(_new_results(replace(event, finished=fact.finished)), at)
    return replace(event, plan=fact.plan)


def _check_in(event: Event, entrant: int) -> Event:
    if not event.venue.withdrawal_ends_game and (deal := event.deal_in_play):
        # Whoever has yet to begin can still do so.
        event = _change_deal(event, ended={it: how for it, how in deal.ended.items() if it != entrant})
    return _change(event, entrant, attendance="in", barred=False, carried_over=False)


def _withdraw(event: Event, fact: f.Withdrew) -> Event:
    no_show = fact.why == "no-show"
    if fact.why == "ban":
        event = _change(event, fact.entrant, code=b"", offered=False)
    if deal := event.deal_in_play:
        event = _change_deal(event, ended={fact.entrant: "absent" if no_show else "forfeit"} | deal.ended)
    return _change(
        event,
        fact.entrant,
        attendance="expected" if no_show else "withdrawn",
        barred=fact.why in ("organiser", "ban"),
        withdrawals=event.entrants[fact.entrant].withdrawals + (fact.why == "own wish"),
    )


def _sitting_out(event: Event, fact: f.Paired) -> dict[int, Outcome]:
    seated = {player for table in fact.tables for player in table.players}
    found: dict[int, Outcome] = {}
    for entrant in event.entrants:
        if entrant.number in seated:
            continue
        before = event.rounds[-1].result(entrant.number).outcome if event.rounds else "late"
        if format_of(event).eliminates and before not in ("late", "withdrawn"):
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


def _change_deal(event: Event, **changes: object) -> Event:
    *earlier, deal = event.rounds[-1].deals
    return _change_round(event, -1, deals=(*earlier, replace(deal, **changes)))
