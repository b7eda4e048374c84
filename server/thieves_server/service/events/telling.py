"""Telling an event's people its news."""

from weakref import WeakKeyDictionary

from thieves_protocol.text import name_key

from ...domain.event import news, timetable
from ...eventlog.calendar import Calendar
from ...eventlog.log import EventLog
from ...store.base import Store
from .. import permissions
from ..accounts.access import Access
from ..news.inboxes import Inboxes


class Teller:
    def __init__(self, store: Store, calendar: Calendar, access: Access, inboxes: Inboxes) -> None:
        self._store, self._calendar, self._access, self._inboxes = store, calendar, access, inboxes
        # An inbox takes a tiding only once. This spares reading hundreds of them at each of an event's facts.
        self._told: WeakKeyDictionary[EventLog, set[str]] = WeakKeyDictionary()

    async def tell(self, log: EventLog) -> None:
        event, date, told = log.state, self._inboxes.clock.date(), self._told.setdefault(log, set())
        if timetable.waits_to_start(event) and date < event.starts_at - news.SOON:
            await self._calendar.set(log.name, event.starts_at - news.SOON)
        for tiding, entrants in news.tidings(event, self._store.now(), date):
            if tiding.id in told or tiding.until <= date:
                continue
            records = await self._access.records()
            members = records.members if permissions.is_open_to_members(event, records.private) else {}
            # A member whom an organiser has entered by name has yet to take the place.
            listed = {it.key for it in entrants if not it.player}
            unentered = (
                members.keys() - {it.player for it in event.entrants} if tiding.code == "soon" else set()
            )
            players = {it.player for it in entrants if it.player} | unentered
            players |= {id for id, it in members.items() if listed and name_key(it.name) in listed}
            await self._inboxes.tell(players, tiding)
            told.add(tiding.id)
