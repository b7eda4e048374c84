"""Carrying bans and replaced invites into events."""

import contextlib
from functools import partial

from thieves_protocol.errors import Refusal

from ...domain.event import entering
from ...domain.event import facts as f
from ...domain.event.state import Entrant, Event
from ...eventlog.log import EventLog
from ...store.base import Store
from ..accounts.names import current_names, holders
from ..accounts.sanctions import Sanctions
from .events import Events


class Revoking:
    def __init__(self, store: Store, sanctions: Sanctions, events: Events) -> None:
        self._store = store
        self._sanctions = sanctions
        self._events = events

    async def account_name(self, event: str, name: str) -> str:
        """Whom a name means. An entrant can play under a name that is another's account. Raises Refusal."""
        if not event:
            return name
        player = entering.named((await self._events.find(event)).state, name).player
        return (await current_names(self._store, [player])).get(player, name)

    async def apply_bans(self) -> None:
        """Take newly banned players out of their events. It may be cut short, or run on two nodes at once."""
        banned = await self._sanctions.banned()
        new = [player for player, sanction in banned.items() if not sanction.withdrawn]
        # No record leads from a player to the events that only list their name.
        for id in await self._events.unfinished_ids() if new else ():
            with contextlib.suppress(Refusal):
                await self.withdraw_shut_out(await self._events.find(id))
        for player in new:
            for id in await self._events.made_or_entered(player):
                with contextlib.suppress(Refusal):
                    log = await self._events.find(id)
                    if not log.state.finished:
                        await self._take_out(log, player, set(banned))
            await self._sanctions.note_withdrawn(player)

    async def shut_out(self, event: Event) -> list[Entrant]:
        """The entrants who are banned or removed. An unclaimed name stands for whoever has it."""
        if not (banned := await self._sanctions.banned()):
            return []
        unclaimed = [it.name for it in event.listed if not (it.player or it.bot)]
        owners = dict(zip(unclaimed, (it.id for it in await holders(self._store, unclaimed)), strict=True))
        return [it for it in event.listed if (it.player or owners.get(it.name)) in banned]

    async def withdraw_shut_out(self, log: EventLog) -> None:
        for entrant in await self.shut_out(log.state):
            await self._events.act(log, None, partial(_withdraw, entrant.number))

    async def replace_all_invites(self, organise_only: bool) -> int:
        """Returns how many events there were. With all their invites go the organisers who came by them."""
        logs = [await self._events.find(id) for id in await self._events.unfinished_ids()]
        for log in (logs := [log for log in logs if log.exists]):
            maker = log.state.plan.organiser
            kept = log.state.organisers if organise_only else {maker}
            await self._events.replace_invites(log, None, kept.__contains__, organise_only)
        return len(logs)

    async def _take_out(self, log: EventLog, player: str, banned: set[str]) -> None:
        def pause(event: Event, by: f.Actor) -> f.Paused | None:
            return f.Paused(by, True) if event.organisers <= banned and not event.paused else None

        await self.withdraw_shut_out(log)
        if player in log.state.organisers:
            await self._events.act(log, None, pause)
            # They know the organiser invite, and could come back with it under another name.
            await self._events.replace_invites(log, None, lambda _: True, organise_only=True)


def _withdraw(entrant: int, event: Event, by: f.Actor) -> f.Withdrew | None:
    return None if event.finished or event.entrants[entrant].barred else f.Withdrew(by, entrant, "ban")
