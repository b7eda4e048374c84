"""The frames that each follower of an event should have. These are pure functions of the event's state."""

from thieves_protocol import codec

from ...domain.event import views
from ...domain.event.state import Event
from ...domain.race.state import Race
from .. import permissions
from ..live.delivery import Frames
from ..session import Player

VIEW, STANDINGS, LIVE_SCORES = range(3)


class EventFrames:
    """One state of an event, and of its latest race. Whatever followers share is worked out once."""

    def __init__(self, event: Event, race: Race | None) -> None:
        standings = views.standings_view(event)
        self.rows = views.rows_by_player(event, standings)
        self._event = event
        self._view = views.event_view(event, race)
        self._standings = codec.encode(standings)

    def for_follower(self, player: Player, playing: bool) -> Frames:
        event = self._event
        view = views.personal(
            self._view, event, self.rows.get(player.id), permissions.organises(player, event)
        )
        view.playing, view.watch = playing, event.plan.watch
        return {VIEW: view, STANDINGS: self._standings}
