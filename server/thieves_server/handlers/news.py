"""Following my news, and having it pushed."""

from dataclasses import dataclass

from thieves_protocol.messages import news as m

from ..service.accounts.devices import Devices
from ..service.lists.news import NewsFollowers
from ..service.news.inboxes import Inboxes
from ..service.session import Session
from .registry import handles


@dataclass
class NewsHandlers:
    inboxes: Inboxes
    followers: NewsFollowers
    devices: Devices

    @handles(m.FollowNews, "guest", cost=2)
    async def follow(self, session: Session, request: m.FollowNews) -> None:
        await self.followers.follow(session)

    @handles(m.SeeNews, "guest", cost=5)
    async def see(self, session: Session, request: m.SeeNews) -> None:
        await self.inboxes.see([session.player.id], request.item)

    @handles(m.GetPush, "guest", cost=5)
    async def get_push(self, session: Session, request: m.GetPush) -> m.Push:
        return await self.inboxes.pusher.of(session.player)

    @handles(m.SetPush, "guest", cost=20)
    async def set_push(self, session: Session, request: m.SetPush) -> m.Push:
        await self.devices.set_push(session.player, self.inboxes.pusher.subscription(request))
        return await self.inboxes.pusher.of(session.player)
