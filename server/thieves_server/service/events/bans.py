"""Carrying bans and replaced invites into events."""

import contextlib
from functools import partial

from thieves_protocol.errors import Refusal

from ...domain.event import codes, entering
from ...domain.event import facts as f
from ...domain.event.state import Entrant, Event
from ...eventlog.log import EventLog
from ..accounts.names import current_names, holders
from ..accounts.sanctions import Sanctions
from .entries import Entries
from .events import Events


class EventBans:
    def __init__(self, sanctions: Sanctions, events: Events, entries: Entries) -> None:
        self._entries = entries
        self._sanctions = sanctions
        self._events = events

    async def account_name(self, event: str, name: str) -> str:
        """Whom a name means. An entrant can play under a name that is another's account. Raises Refusal."""
        if not event:
            return name
        person = entering.named((await self._events.find(event)).state, name).person
        return (await current_names(self._events.store, [person])).get(person, name)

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
                    if player in log.state.organisers:
                        await self._events.act(log, None, partial(_pause, set(banned)))
            await self._sanctions.note_withdrawn(player)

    async def shut_out(self, event: Event) -> list[Entrant]:
        """The entrants who are banned or removed. An unclaimed name stands for whoever has it."""
        if not (banned := await self._sanctions.banned()):
            return []
        unclaimed = [it.name for it in event.listed if not (it.player or it.bot)]
        owners = dict(
            zip(unclaimed, (it.id for it in await holders(self._events.store, unclaimed)), strict=True)
        )
        return [
            it for it in event.listed if it.player in banned or (it.person or owners.get(it.name)) in banned
        ]

    async def withdraw_shut_out(self, log: EventLog) -> None:
        banned = await self._sanctions.banned()
        for entrant in await self.shut_out(log.state):
            while await self._events.act(log, None, partial(entering.shut_out, entrant.number, banned)):
                pass
        await self.end_known_codes(log)

    async def end_known_codes(self, log: EventLog) -> None:
        """With any code that they have, those who are shut out could come back under another name."""
        banned = await self._sanctions.banned()
        removed = {player for player, sanction in banned.items() if sanction.removed}
        while not log.state.finished and (leavers := codes.leavers(log.state, banned, removed)):
            known = codes.known_to(log.state, leavers)
            await self._entries.replace_invites(log, None, lambda _: True, known, leavers)

    async def replace_all_invites(self, organise_only: bool) -> None:
        """With all their invites go the organisers who came by them."""
        logs = [await self._events.find(id) for id in await self._events.unfinished_ids()]
        for log in [it for it in logs if it.exists]:
            maker = log.state.plan.organiser
            kept = log.state.organisers if organise_only else {maker}
            only = [log.state.plan.organise] if organise_only else None
            await self._entries.replace_invites(log, None, kept.__contains__, only)


def _pause(banned: set[str], event: Event, by: f.Actor) -> f.Paused | None:
    return f.Paused(by, True) if event.organisers <= banned and not (event.paused or event.finished) else None
