"""The frames that each follower of an event should have. These are pure functions of the event's state."""

from functools import cache

from thieves_protocol import codec

from ...domain.event import views
from ...domain.event.state import Event
from ...domain.race.state import Race
from .. import permissions
from ..live.delivery import Frames
from .actions import allowed_actions
from .venue import EventFollower

VIEW, STANDINGS, CHAT, LIVE_SCORES, ACTIONS, NEEDS, TABLE = range(7)


class EventFrames:
    """One state of an event, and of its latest race. Whatever followers share is worked out once."""

    def __init__(self, event: Event, race: Race | None, private_server: bool) -> None:
        self.standings = standings = views.standings_view(event)
        self.rows = views.rows_by_player(event, standings)
        self._event, self._private = event, private_server
        self._chat: Frames = {(CHAT, line.number): codec.encode(line) for line in views.chat(event)}
        self._view = views.event_view(event, race)
        self._standings = codec.encode(standings)
        self._actions = cache(lambda moderator: codec.encode(allowed_actions(event, moderator)))

    def for_follower(self, follower: EventFollower) -> Frames:
        event, player, watch = self._event, follower.session.player, follower.watch
        organiser = permissions.organises(player, event)
        may_enter = permissions.may_enter_uninvited(player, event, self._private)
        view = views.personal(
            self._view, event, self.rows.get(player.id), watch, organiser, may_enter, follower.seat
        )
        view.table = follower.table
        actions: Frames = {ACTIONS: self._actions(player.role == "organiser")} if organiser else {}
        return {**actions, VIEW: view, STANDINGS: self._standings, **self._chat}
