"""Kicks, bans and mutes.

Commands change their record beside a running server, so nodes poll it rather than wait for news.
"""

from collections.abc import Collection

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.session import Moderation
from thieves_protocol.text import clean_name, quoted

from ...runtime.clock import Clock
from ...runtime.rate_limit import RateLimits
from ...store import stored
from ...store.base import Store
from ...store.stored import Account, Sanction
from ..session import Player, Session


class Sanctions:
    def __init__(self, store: Store, clock: Clock, sessions: Collection[Session]) -> None:
        self._store = store
        self._sessions = sessions
        self._chat = RateLimits(clock, rate=0.5, burst=8)

    async def moderate(self, action: Moderation, name: str) -> str:
        """Returns the name as its owner spells it. Raises Refusal if nobody has it."""
        player = stored.player_id(clean_name(name))
        account = await stored.fetch(self._store, stored.account(player), Account)
        if account is None:
            raise Refusal(RefusalCode.UNKNOWN, f"nobody on this server is called {quoted(name)}")
        while True:
            (before,) = await self._store.get([stored.SANCTIONS])
            everyone = stored.decode(before, dict[str, Sanction]) if before else {}
            old = everyone.get(player, Sanction(account.name))
            everyone[player] = {
                "kick": replace(old, kicks=old.kicks + 1),
                "ban": replace(old, banned=True),
                "unban": replace(old, banned=False),
                "mute": replace(old, muted=True),
                "unmute": replace(old, muted=False),
            }[action]
            after = stored.encode(everyone)
            if await self._store.commit({stored.SANCTIONS: before}, {stored.SANCTIONS: after}):
                await self.enforce()
                return account.name

    async def enforce(self) -> None:
        """Dismiss this node's connections whose players have been kicked or banned."""
        sanctions = await self._all() if self._sessions else {}
        for session in list(self._sessions) if sanctions else ():
            sanction = sanctions.get(session.player.id) if session.signed_in and not session.closed else None
            if sanction and sanction.banned:
                session.dismiss(RefusalCode.BANNED, "you are banned from this server")
            elif sanction and sanction.kicks > session.player.kicks:
                session.dismiss(RefusalCode.KICKED, "an organiser has disconnected you")

    async def check_may_speak(self, player: Player, doing: str = "chatting") -> None:
        """Raises Refusal if the player is muted, or has said too much too fast."""
        if not self._chat.take(player.id):
            raise Refusal(RefusalCode.CHATTY, f"you are {doing} too fast: wait a moment")
        sanction = (await self._all()).get(player.id)
        if sanction and sanction.muted:
            raise Refusal(RefusalCode.MUTED, "an organiser has muted you")

    async def _all(self) -> dict[str, Sanction]:
        return await stored.fetch(self._store, stored.SANCTIONS, dict[str, Sanction]) or {}
