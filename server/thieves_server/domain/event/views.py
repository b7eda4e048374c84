"""The only place where an event becomes messages. None holds a card, nor a seed that is still secret."""

from collections.abc import Iterator

from msgspec.structs import replace

from thieves_protocol.messages import evenings
from thieves_protocol.messages import events as m
from thieves_protocol.messages.race import Options
from thieves_protocol.times import DAY, SECOND

from ..race.state import Race
from ..shapes import recast
from . import schedule, words
from .audit_log import correction, log_lines
from .entering import has_room_for
from .facts import RoundResult
from .formats import format_of
from .round_names import round_title
from .standings import BuchholzTerm
from .state import Event, Round, RoundDeal
from .tables import titles

_LOG_LINES_SHOWN = 5


def event_view(event: Event, race: Race | None) -> m.EventView:
    """What anyone may see. `race` is the latest deal's, if it is to hand."""
    plan, next_at = event.plan, schedule.next_at(event) or 0
    to_play, until = schedule.time_to_play(event), next_at
    if event.deal_in_play:
        if race and race.phase in ("countdown", "racing"):
            until = race.ends_at
        elif race and race.phase == "paused":
            to_play += race.ends_at - race.stopped_at
        else:
            to_play += plan.options.limit + plan.window
    first_line = max(len(event.audit_log) - _LOG_LINES_SHOWN, 0) + 1
    view = m.EventView(
        event=plan.id,
        name=plan.name,
        format=plan.format,
        options=recast(plan.options, Options),
        phase=event.phase,
        round=len(event.rounds),
        rounds=len(event.closed_rounds) if event.finished else format_of(event).planned_rounds(event),
        race=event.deal_id,
        paused=event.paused,
        break_time=plan.break_time,
        window=plan.window,
        starts_at=event.starts_at,
        zone=plan.timetable.zone if plan.timetable else "",
        every=plan.every,
        skipped=list(plan.timetable.skipped) if plan.timetable else [],
        members=plan.members,
        season=plan.season,
        rated=plan.rated,
        third_place=plan.third_place,
        rehearsal=plan.rehearsal,
        correction=correction(event, event.deal_id),
        next_event=event.next_event,
        notice=event.notice,
        next_at=next_at,
        to_play=to_play,
        until=until,
        note=event.stuck,
        round_title=round_title(event, len(event.rounds)) if event.rounds else "",
        revision=event.revision,
        tables=titles(event),
        log=log_lines(event, first_line, _LOG_LINES_SHOWN, scores=False),
    )
    view.detail, view.headline = words.detail(event, view), words.headline(event, view)
    return view


def personal(
    view: m.EventView,
    event: Event,
    me: m.Standing | None,
    watch: bytes,
    organiser: bool,
    may_enter: bool,
    playing: bool = False,
) -> m.EventView:
    plan = event.plan
    mine = event.entrants[me.entrant] if me else None
    view = replace(view, watch=watch, playing=playing, may_enter=may_enter and has_room_for(event, mine))
    if me:
        view.you, view.attendance = me.entrant, me.attendance
    if organiser:
        view.organiser, view.join, view.watch, view.organise = True, plan.join, plan.watch, plan.organise
        view.apart = sorted((min(pair), max(pair)) for pair in event.apart)
    view.advice = words.advice(event, view)
    return view


def standings_view(event: Event) -> m.Standings:
    rows = format_of(event).standings(event)
    return m.Standings(event.id, rows, len(event.closed_rounds), event.finished, event.results_revision)


def rows_by_player(event: Event, standings: m.Standings) -> dict[str, m.Standing]:
    return {event.entrants[row.entrant].player: row for row in standings.rows}


def round_reports(event: Event) -> list[m.RoundReport]:
    terms = format_of(event).buchholz_terms(event)
    return [
        m.RoundReport(
            tables=[table.players for table in round.tables],
            deals=[_deal(deal) for deal in round.deals],
            marks={} if round.results is None else _marks(event, round, terms[index]),
            third_place=format_of(event).plays_for_third(event, index),
        )
        for index, round in enumerate(event.rounds)
    ]


def chat(event: Event) -> Iterator[evenings.EventChat]:
    for number, said in enumerate(event.chat, event.chat_count - len(event.chat) + 1):
        yield evenings.EventChat(event.id, number, said.name, said.text)


def is_in_play(event: Event) -> bool:
    return not event.paused and (event.phase == "playing" or schedule.next_at(event) is not None)


def listing(event: Event, player: str, organiser: bool, may_enter: bool) -> m.EventListing:
    mine = event.entrant_of(player)
    return m.EventListing(
        event=event.id,
        name=event.plan.name,
        format=event.plan.format,
        phase=event.phase,
        date=event.plan.date,
        round=len(event.rounds),
        entrants=len(event.listed),
        entered=mine is not None,
        organiser=organiser,
        starts_at=event.starts_at,
        every=event.plan.every,
        members=event.plan.members,
        season=event.plan.season,
        notice=event.notice,
        may_enter=may_enter and has_room_for(event, mine),
        checked_in=mine is not None and mine.attendance == "in",
        rehearsal=event.plan.rehearsal,
        round_title=round_title(event, len(event.rounds)) if event.rounds else "",
    )


def listing_order(event: Event, date: int) -> tuple[int, int]:
    """Today's, those that wait for their organisers, leagues, later ones, rehearsals, and past ones."""
    if event.finished:
        return 6, -event.opened_at
    if event.plan.rehearsal:
        return 5, -event.opened_at
    if event.starts_at and not event.rounds:
        return 1 if event.starts_at - date < DAY // SECOND else 4, event.starts_at
    if event.rounds and not event.venue.one_sitting:
        return 3, -event.opened_at
    return 0 if is_in_play(event) else 2, -event.opened_at


def _deal(deal: RoundDeal) -> m.DealReport:
    return m.DealReport(
        race=deal.dealt.race,
        game_number=deal.dealt.game_number,
        over=bool(deal.scored and deal.scored.scores),
        void=deal.voided is not None,
        seed=deal.scored.seed if deal.scored else b"",
        number=deal.dealt.number,
    )


def _marks(event: Event, round: Round, terms: dict[int, BuchholzTerm]) -> dict[int, m.Mark]:
    return {it.number: _mark(round.result(it.number), terms.get(it.number)) for it in event.listed}


def _mark(result: RoundResult, term: BuchholzTerm | None) -> m.Mark:
    mark = replace(recast(result, m.Mark), points=result.halves / 2)
    return replace(mark, buchholz=term.points, why=term.why) if term else mark
