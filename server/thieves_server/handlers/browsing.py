"""Looking around a server: its games and its lists, and hiding from those."""

from dataclasses import dataclass

from thieves_protocol.messages import lobby as m
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import ListEvents
from thieves_protocol.messages.windows import GetTurns

from ..domain.race import views
from ..rules.games import GAMES
from ..service import permissions
from ..service.accounts import preferences
from ..service.lists.following import ListFollowers
from ..service.lists.listings import Listings
from ..service.session import Session
from ..solver.bots import LEVELS
from .registry import handles


@dataclass
class BrowsingHandlers:
    listings: Listings
    lists: ListFollowers

    @handles(m.ListGames, "guest")
    async def list_games(self, session: Session, request: m.ListGames) -> Reply:
        return m.Games([views.game_info(game) for game in GAMES.values()], list(LEVELS))

    @handles(m.ListRaces, "guest", cost=10)
    async def list_races(self, session: Session, request: m.ListRaces) -> Reply:
        if request.mine:
            return await self.listings.races_of(session.player.id)
        permissions.check_may_browse(session.player)
        return await self.listings.public()

    @handles(ListEvents, "guest", cost=20)
    async def list_events(self, session: Session, request: ListEvents) -> Reply:
        return await self.listings.events_for(session.player, request.skip, {})

    @handles(GetTurns, "guest", cost=20)
    async def get_turns(self, session: Session, request: GetTurns) -> Reply:
        return await self.listings.turns_of(session.player.id)

    @handles(m.FollowLists, "guest", cost=20)
    async def follow_lists(self, session: Session, request: m.FollowLists) -> None:
        await self.lists.follow(session, request.lists)

    @handles(m.Hide, "guest", cost=20)
    async def hide(self, session: Session, request: m.Hide) -> None:
        await preferences.hide(self.listings.store, session.player.id, request.hidden)
