"""Playing an event's deals in windows, so that each entrant plays on their own clock."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.windows import LONGEST_WINDOW
from thieves_protocol.times import SECOND, spell_time

from ...domain.event import deals
from ...domain.event import facts as f
from ...domain.event.state import Entrant, Event, RoundDeal
from ...domain.race.facts import Ended
from ...domain.race.state import Race
from ...domain.window import state as window_facts
from ...domain.window.attempts import Attempt, Tally
from ...eventlog.log import EventLog, WindowLog
from ...runtime.clock import Clock
from ..session import Player
from ..windows.following import WindowFollowers
from ..windows.windows import Windows
from .events import Events
from .venue import NO_WINDOW, EventFollower, Venue


@dataclass
class League(Venue[WindowLog]):
    clock: Clock
    events: Events
    windows: Windows
    followers: WindowFollowers

    async def find(self, deal: RoundDeal) -> WindowLog:
        return await self.windows.find(deal.dealt.race)

    async def steer(self, log: EventLog, deal: RoundDeal) -> bool:
        window = await self.windows.open(deals.window_plan(log.state, deal))
        if not window.state.finished:
            await self._seat_entrants(window, deals.window_attempts(log.state, deal))
            await window.submit(lambda state, _: _bring_into_line(deal, state))
            return False
        attempts = await self.windows.attempts(window)
        # A window can close before a crashed node has stored everyone who was due in it.
        stored = {attempt.entrant for attempt in attempts}
        attempts += [it for it in deals.window_attempts(log.state, deal) if it.entrant not in stored]
        return bool(await log.submit(lambda event, _: deals.score_window(event, window.state, attempts)))

    async def lead(self, follower: EventFollower, event: Event, log: WindowLog) -> None:
        if last := follower.window:
            # The last round's final result must come before the next round.
            await last.audience.log.refresh()
            await last.audience.update(last)
            last.stop()
        if follower.session.subscription is follower:
            follower.led_to, follower.window = log.id, self.followers.add(follower.session, log)
            follower.window.send_table = follower.send_table
            await self.followers.arrive(follower.window, follower.seat)

    async def check_not_begun(self, deal: RoundDeal, entrant: Entrant) -> None:
        attempt = await self.windows.attempt(deal.dealt.race, entrant.player) if entrant.player else None
        if attempt and attempt.race:
            raise Refusal(RefusalCode.PLAYING, f"{entrant.name} has begun this deal: withdraw them instead")

    async def check_seat_may_move(self, event: Event, entrant: Entrant) -> None:
        """An attempt's board stays with its player while its clock runs."""
        deal = event.deal_in_play if entrant.player else None
        attempt = await self.windows.attempt(deal.dealt.race, entrant.player) if deal else None
        if attempt and attempt.status == "racing":
            reason = "{name} is in the middle of a game, so the seat cannot move yet: "
            advice = "to play on elsewhere, link that device or have the name reset"
            raise Refusal(RefusalCode.PLAYING, reason + advice, name=entrant.name, remedy="reset-name")

    async def extend(self, player: Player, log: EventLog, by: int) -> None:
        deal = log.state.deal_in_play
        window = await self.find(deal) if deal else None
        if deal is None or window is None or not window.exists or window.state.closed:
            raise Refusal(RefusalCode.NO_DEAL, NO_WINDOW)
        closes_at = max(window.state.closes_at, deal.extended_to) + by // SECOND
        if by < SECOND or closes_at - self.clock.date() > LONGEST_WINDOW // SECOND + 1:
            raise BadInput(
                f"a window is extended by at least 1s, and closes within {spell_time(LONGEST_WINDOW)}"
            )

        def decide(event: Event, actor: f.Actor) -> f.WindowExtended | None:
            still_open = event.deal_in_play and event.deal_in_play.dealt == deal.dealt
            return f.WindowExtended(actor, closes_at, by) if still_open else None

        await self.events.act(log, player, decide)

    async def _seat_entrants(self, window: WindowLog, due: list[Attempt]) -> None:
        stored = {attempt.entrant: attempt for attempt in await self.windows.attempts(window)}
        changed = False
        for wanted in due:
            old = stored.get(wanted.entrant)
            if old and old.status == "racing" and wanted.status == "forfeit" and old.player != wanted.player:
                # A ban has taken the seat back from the player to whom it was moved.
                await (await self.windows.race_of(window, old)).submit(_forfeit)
            if _merged(old, wanted, window.state):
                player = (old or wanted).player
                await self.windows.change(window, player, partial(_update, wanted, old is None))
                changed = True
        if changed:
            await self.windows.tell(window)


def _forfeit(race: Race, now: int) -> Ended | None:
    return None if race.closed or race.seats[0].ended else Ended(0, "forfeit")


def _update(
    wanted: Attempt, new: bool, window: window_facts.Window, tally: Tally, old: Attempt | None
) -> Attempt | None:
    # If a known attempt is not there, another node has just moved it to its new identity.
    return _merged(old, wanted, window) if (old or new) and not window.finished else None


def _merged(old: Attempt | None, wanted: Attempt, window: window_facts.Window) -> Attempt | None:
    """The attempt with what the event now says of its entrant, or None if that changes nothing.

    An attempt that is under way is played out as it is, and one that was played keeps its result.
    A withdrawal before it began can be undone until the window closes.
    """
    if old is None:
        return wanted
    if old.status == "racing":
        return None
    settled = old.played or (old.ended and window.closed)
    new = replace(old, player=wanted.player, person=wanted.person, name=wanted.name)
    new = new if settled else replace(new, status=wanted.status)
    return None if new == old else new


def _bring_into_line(deal: RoundDeal, window: window_facts.Window) -> window_facts.WindowFact | None:
    if deal.voided and not window.finished and not window.called_off:
        return window_facts.Closed(deal.voided.cause)
    if deal.extended_to > window.closes_at and not window.closed:
        return window_facts.Extended(deal.extended_to, "organiser")
    return None
