"""Kicks, bans and mutes. `access.py` applies them to open connections."""

from collections.abc import Callable

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.session import Moderation
from thieves_protocol.text import clean_name, quoted

from ...runtime.clock import Clock
from ...runtime.rate_limit import RateLimits
from ...store import stored
from ...store.base import Store
from ...store.stored import Account, Sanction
from ..session import Player


class Sanctions:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._chat = RateLimits(clock, rate=0.5, burst=8)

    async def moderate(self, action: Moderation, name: str) -> str:
        """Returns the name as its owner spells it. Raises Refusal if nobody has it."""
        player = stored.player_id(clean_name(name))
        account = await stored.fetch(self._store, stored.account(player), Account)
        if account is None:
            raise Refusal(RefusalCode.UNKNOWN, f"nobody on this server is called {quoted(name)}")
        changes: dict[Moderation, Callable[[Sanction], Sanction]] = {
            "kick": lambda old: replace(old, kicks=old.kicks + 1),
            "ban": lambda old: replace(old, banned=True, withdrawn=False),
            "unban": lambda old: replace(old, banned=False),
            "mute": lambda old: replace(old, muted=True),
            "unmute": lambda old: replace(old, muted=False),
        }
        await self._change(player, account.name, changes[action])
        return account.name

    async def banned(self) -> dict[str, Sanction]:
        return {player: sanction for player, sanction in (await self._all()).items() if sanction.banned}

    async def note_withdrawn(self, player: str) -> None:
        await self._change(player, "", lambda old: replace(old, withdrawn=True))

    async def check_may_speak(self, player: Player, doing: str = "chatting") -> None:
        """Raises Refusal if the player is muted, or has said too much too fast."""
        if not self._chat.take(player.id):
            raise Refusal(RefusalCode.CHATTY, f"you are {doing} too fast: wait a moment")
        sanction = (await self._all()).get(player.id)
        if sanction and sanction.muted:
            raise Refusal(RefusalCode.MUTED, "an organiser has muted you")

    async def _change(self, player: str, name: str, change: Callable[[Sanction], Sanction]) -> None:
        while True:
            (before,) = await self._store.get([stored.SANCTIONS])
            everyone = stored.decode(before, dict[str, Sanction]) if before else {}
            everyone[player] = change(everyone.get(player, Sanction(name)))
            if await self._store.commit(
                {stored.SANCTIONS: before}, {stored.SANCTIONS: stored.encode(everyone)}
            ):
                return

    async def _all(self) -> dict[str, Sanction]:
        return await stored.fetch(self._store, stored.SANCTIONS, dict[str, Sanction]) or {}
