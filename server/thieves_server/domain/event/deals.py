"""Between an event and the race, or the window, in which its latest deal is played."""

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.times import SECOND

from ..race import commands, ranking
from ..race import facts as race_facts
from ..race.state import Race
from ..window import state as windows
from ..window.attempts import Attempt, placing, ranked
from . import facts as f
from .formats import format_of
from .round_names import stage
from .scoring import counted_deals, tally
from .state import Entrant, Event, RoundDeal


def setup(event: Event, deal: RoundDeal) -> race_facts.Setup:
    plan, dealt, tables = event.plan, deal.dealt, event.rounds[-1].tables
    earlier = counted_deals(event) if plan.options.best_of > 1 else []
    occupants = []
    for table, number in dealt.seats:
        entrant = event.entrants[number]
        so_far = tally(number, tables[table], earlier)
        who = _identity(event, entrant)
        occupants.append(
            replace(
                so_far,
                player=who,
                person=_other_person(entrant),
                name=entrant.name,
                bot=entrant.bot,
                table=table,
                rating=entrant.rating if plan.rated else None,
            )
        )
    return race_facts.Setup(
        id=dealt.race,
        options=replace(plan.options, players=len(occupants), bots=(), deal=dealt.number),
        date=dealt.date,
        occupants=tuple(occupants),
        title=_title(event),
        event=plan.id,
        rated=plan.rated,
        game_number=dealt.game_number,
        starts_within=0,
        idle_limit=plan.idle_limit,
        absent_limit=plan.absent_limit,
        stakes=_stakes(event),
    )


def bring_into_line(event: Event, race: Race) -> race_facts.RaceFact | None:
    """The next thing that the event has decided and the race has yet to do."""
    deal = event.deal
    if deal is None or deal.dealt.race != race.id or race.closed:
        return None
    if deal.voided:
        return race_facts.Cancelled(deal.voided.cause)
    if pausing := commands.pause(race, event.paused):
        return pausing
    only_bots = all(seat.who.bot for seat in race.seats)
    if only_bots and event.has_people and race.phase != "waiting" and not race.hurried:
        return race_facts.Hurried()
    for index, (seat, (_, number)) in enumerate(zip(race.seats, deal.dealt.seats, strict=True)):
        if number in deal.ended and not seat.ended:
            return race_facts.Ended(index, deal.ended[number])
        if seat.who.player != (player := _identity(event, event.entrants[number])):
            return race_facts.Reseated(index, player, _other_person(event.entrants[number]))
    return None


def score(event: Event, race: Race) -> f.Scored | None:
    deal = event.deal_in_play
    if deal is None or deal.dealt.race != race.id or not race.closed:
        return None
    if (revealed := race.revealed) is None:
        return f.Scored(())
    seats = deal.dealt.seats
    scores = (f.Score(seats[it.seat][1], it.status, it.place, it.home) for it in ranking.places(race))
    return f.Scored(tuple(scores), revealed.seed)


def window_plan(event: Event, deal: RoundDeal) -> windows.Plan:
    plan, dealt = event.plan, deal.dealt
    return windows.Plan(
        id=dealt.race,
        kind="round",
        title=_title(event) + (f", game {dealt.game_number}" if plan.options.best_of > 1 else ""),
        options=replace(plan.options, players=len(dealt.seats), bots=(), deal=dealt.number),
        date=dealt.date,
        # The date was rounded down, so a second is added.
        closes_at=dealt.date + plan.window // SECOND + 1,
        seats=len(dealt.seats),
        event=plan.id,
    )


def window_attempts(event: Event, deal: RoundDeal) -> list[Attempt]:
    """Who is due to play in the deal's window, under the identities that the entrants have now."""
    return [
        Attempt(
            (entrant := event.entrants[number]).player or _unclaimed(event, entrant),
            entrant.name,
            deal.ended.get(number, "waiting"),
            bot=entrant.bot,
            table=table,
            entrant=number,
            person=_other_person(entrant),
        )
        for table, number in deal.dealt.seats
    ]


def score_window(event: Event, window: windows.Window, attempts: list[Attempt]) -> f.Scored | None:
    deal = event.deal_in_play
    if deal is None or deal.dealt.race != window.id or not window.finished:
        return None
    if (revealed := window.revealed) is None or deal.voided:
        return f.Scored(())
    placings = ((attempt.entrant, placing(attempt, place)) for attempt, place in ranked(attempts))
    return f.Scored(
        tuple(f.Score(number, it.status, it.place, it.home) for number, it in placings), revealed.seed
    )


def cards_home(deal: RoundDeal, race: Race) -> dict[int, int]:
    """By entrant."""
    return {number: seat.home for seat, (_, number) in zip(race.seats, deal.dealt.seats, strict=True)}


def check_no_show(deal: RoundDeal, race: Race, entrant: Entrant) -> None:
    """Raises Refusal if the entrant is in the middle of a game, which calling them absent would wipe out."""
    for seat, (_, number) in zip(race.seats, deal.dealt.seats, strict=True):
        if number == entrant.number and seat.step and not seat.ended:
            raise Refusal(
                RefusalCode.PLAYING, f"{entrant.name} has moved in this deal: withdraw them instead"
            )


def _stakes(event: Event) -> race_facts.Stakes:
    rules, played = format_of(event), len(event.rounds)
    return race_facts.Stakes(
        rules.duels,
        rules.planned_rounds(event) - played if rules.eliminates else None,
        len(event.rounds[-1].tables) - 1 if rules.plays_for_third(event, played - 1) else None,
    )


def _title(event: Event) -> str:
    number, planned = len(event.rounds), format_of(event).planned_rounds(event)
    return f"{event.plan.name}, {stage(event, number) or f'round {number} of {planned}'}"


def _identity(event: Event, entrant: Entrant) -> str:
    return "" if entrant.bot else entrant.player or _unclaimed(event, entrant)


def _other_person(entrant: Entrant) -> str:
    return entrant.person if entrant.player not in ("", entrant.person) else ""


def _unclaimed(event: Event, entrant: Entrant) -> str:
    return f"{event.id}{race_facts.UNCLAIMED_MARK}{entrant.number}"
