"""Where an event's deals are played: each in one live race, or in a league each in a window."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from thieves_protocol.errors import Refusal, RefusalCode

from ...domain.event.state import Entrant, Event, RoundDeal
from ...domain.race.state import Race
from ...eventlog.log import EventLog
from ..live.audience import Follower
from ..session import Player
from ..windows.following import WindowFollower

L = TypeVar("L")

NO_WINDOW = "this event has no window open now"


class EventFollower(Follower):
    """A session at an event. It may be taken to its `seat` in each deal, and shown the `boards`."""

    seat = boards = False
    code = b""  # the invite that it came with, if any
    watch = b""  # the watch code that it is shown
    table = ""  # the title of the one that it has named
    rechecking = False  # it is sent nothing until its account has been checked
    led_to = ""  # the latest deal that it has been taken to, or has had no place in
    window: WindowFollower | None = None  # of that deal, in a league

    def race_changed(self, race: Race) -> None:
        """The audience listens to a round's race itself, but not to each attempt at a window."""
        if self.window:
            self.window.race_changed(race)

    def send_table(self) -> None:
        """And what else of the event rests on its window, such as who is yet to play."""
        self.audience.send(self)

    def stop(self) -> None:
        if self.window:
            self.window.stop()
        super().stop()


class Venue(Protocol[L]):
    """All that differs between a live round and a league's. `L` is the log in which a deal is played."""

    async def find(self, deal: RoundDeal) -> L:
        """It may have yet to be opened."""

    async def steer(self, log: EventLog, deal: RoundDeal) -> bool:
        """Open the deal, make it obey the event, or score it. Returns whether there may be more to do."""

    async def lead(self, follower: EventFollower, event: Event, log: L) -> None:
        """Take a follower to the latest deal. This is tried again until it sets `led_to`."""

    async def check_not_begun(self, deal: RoundDeal, entrant: Entrant) -> None:
        """Raises Refusal if calling the entrant absent would be untrue."""

    async def check_seat_may_move(self, event: Event, entrant: Entrant) -> None:
        """Raises Refusal if the entrant's game cannot go to another player now."""
        return

    async def has_yet_to_pause(self, deal: RoundDeal) -> bool:
        return False

    async def extend(self, player: Player, log: EventLog, by: int) -> None:
        """Keep the deal in play open for longer. Raises ThievesError."""
        raise Refusal(RefusalCode.NO_DEAL, NO_WINDOW)


@dataclass
class Venues:
    live: Venue[Any]
    league: Venue[Any]

    def of(self, event: Event) -> Venue[Any]:
        return self.league if event.plan.window else self.live
