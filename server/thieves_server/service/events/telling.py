"""Telling an event's people its news."""

from weakref import WeakKeyDictionary

from thieves_protocol.dates import spell_start

from ...domain.event import news, timetable
from ...domain.event.state import Event
from ...eventlog.calendar import Calendar
from ...eventlog.log import EventLog
from ...store.base import Store
from .. import permissions
from ..accounts.access import Access
from ..news.inboxes import Inboxes


class Teller:
    def __init__(self, store: Store, calendar: Calendar, access: Access, inboxes: Inboxes) -> None:
        self._store, self._calendar, self._access, self._inboxes = store, calendar, access, inboxes
        # Who has had each tiding. An inbox takes it only once anyway, but this spares reading hundreds.
        self._told: WeakKeyDictionary[EventLog, dict[str, set[str]]] = WeakKeyDictionary()

    async def tell(self, log: EventLog) -> None:
        event, date, told = log.state, self._inboxes.clock.date(), self._told.setdefault(log, {})
        if timetable.waits_to_start(event) and date < event.starts_at - news.SOON:
            await self._calendar.set(log.name, event.starts_at - news.SOON)
        start = spell_start(event.starts_at, table.zone) if (table := event.plan.timetable) else ""
        due = [it for it in news.tidings(event, self._store.now(), date, start) if it[0].until > date]
        members = await self._members(event) if due else {}
        unentered = set(members.values()) - {it.player for it in event.entrants}
        for tiding, entrants in due:
            # A member whom an organiser has entered by name has yet to take the place.
            players = {player for it in entrants if (player := it.player or members.get(it.key))}
            players |= unentered if tiding.code in news.FOR_ALL_MEMBERS else set()
            await self._inboxes.tell(players - told.get(tiding.id, set()), tiding)
            told[tiding.id] = players

    async def _members(self, event: Event) -> dict[str, str]:
        """The ID for each name's key, if the event is the club's."""
        records = await self._access.records()
        if records.members and permissions.is_the_clubs(
            event, records.private, await self._access.organisers()
        ):
            return records.member_ids
        return {}
