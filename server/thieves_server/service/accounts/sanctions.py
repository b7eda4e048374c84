"""Kicks, bans and mutes. `access.py` applies them to open connections."""

from collections.abc import Callable

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.session import Moderation

from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import ClubAction, Sanction
from ...store.transaction import Transaction, update
from .club_log import HOST, ClubLog
from .names import find


class Sanctions:
    def __init__(self, store: Store, runtime: Runtime, log: ClubLog) -> None:
        self._store, self._log = store, log
        self._chat = runtime.rate_limits(rate=0.5, burst=8)

    async def moderate(self, action: Moderation, name: str, by: str = HOST) -> str:
        """Returns the name as its owner spells it. Raises ThievesError if nobody has it."""
        holder, account = await find(self._store, name)
        changes: dict[Moderation, Callable[[Sanction], Sanction]] = {
            "kick": lambda old: replace(old, kicks=old.kicks + 1),
            "ban": lambda old: replace(old, banned=True, withdrawn=False),
            "unban": lambda old: replace(old, banned=False),
            "mute": lambda old: replace(old, muted=True),
            "unmute": lambda old: replace(old, muted=False),
        }
        await self._change(holder.id, account.name, changes[action], self._log.line(by, action, account.name))
        return account.name

    async def banned(self) -> dict[str, Sanction]:
        """Those who are shut out: by a ban, or by their removal from the club."""
        return {player: it for player, it in (await self._all()).items() if it.banned or it.removed}

    async def note_withdrawn(self, player: str) -> None:
        await self._change(player, "", lambda old: replace(old, withdrawn=True))

    async def check_may_speak(self, player: str, person: str = "", doing: str = "chatting") -> None:
        """Raises Refusal if the player, or the `person` whose seat they have, is muted or too fast."""
        for id in dict.fromkeys([player, person or player]):
            if not self._chat.take(id):
                raise Refusal(RefusalCode.CHATTY, f"you are {doing} too fast: wait a moment")
            sanction = (await self._all()).get(id)
            if sanction and sanction.muted:
                raise Refusal(RefusalCode.MUTED, "an organiser has muted you")

    async def _change(
        self, player: str, name: str, change: Callable[[Sanction], Sanction], *lines: ClubAction
    ) -> None:
        async def sanction(records: Transaction) -> None:
            everyone = await records.get(key_of.SANCTIONS, dict[str, Sanction]) or {}
            records.put(key_of.SANCTIONS, everyone | {player: change(everyone.get(player, Sanction(name)))})
            await self._log.add(records, *lines, event="moderated")

        await update(self._store, sanction)

    async def _all(self) -> dict[str, Sanction]:
        return await stored.fetch(self._store, key_of.SANCTIONS, dict[str, Sanction]) or {}
