"""Seasons: which events count for each, and its table."""

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import evenings
from thieves_protocol.text import clean_name, name_key, quoted

from ...domain.event.facts import Plan
from ...domain.event.seasons import season_table
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import SeasonEntry
from ..accounts.names import current_names, holders
from .events import Events

MOST_EVENTS = 400
MAX_SEASON_NAME = 60


class Seasons:
    """Every method may raise ThievesError."""

    def __init__(self, store: Store, events: Events) -> None:
        self._store = store
        self._events = events

    async def note(self, plan: Plan) -> None:
        """Call this before storing a plan, so that no event counts for a season that cannot find it."""
        if plan.season:
            key, entry = key_of.season(plan.season, plan.id), SeasonEntry(plan.season, plan.date)
            found = await self._store.scan(key_of.season(plan.season), MOST_EVENTS + 1)
            if sum(other != key for other, _ in found) >= MOST_EVENTS:
                reason = f"a season has at most {MOST_EVENTS} events: begin a new one"
                raise Refusal(RefusalCode.TOO_MANY, reason, limit="season-events")
            await self._store.commit({key: None}, {key: stored.encode(entry)})

    async def forget(self, plan: Plan) -> None:
        await self._store.commit({}, {key_of.season(plan.season, plan.id): None})

    async def names(self) -> list[str]:
        entries = [
            stored.decode(it, SeasonEntry) for _, it in await stored.scan_all(self._store, key_of.SEASONS)
        ]
        names: dict[str, str] = {}
        for entry in sorted(entries, key=lambda entry: -entry.date):
            names.setdefault(name_key(entry.season), entry.season)
        return list(names.values())

    async def table(self, typed: str, best: int) -> evenings.Season:
        if best < 0:
            raise BadInput("the best N events need an N of at least 1")
        name = check_season(typed)
        named = await self._events.states_of(
            await stored.scan_ids(self._store, key_of.season(name), MOST_EVENTS)
        )
        events = [it for it in named if name_key(it.plan.season) == name_key(name)]
        if not events:
            known = ", ".join((await self.names())[:5])
            advice = f": there is {known}" if known else ""
            raise Refusal(RefusalCode.UNKNOWN, f"this server has no season {quoted(name)}{advice}")
        people = [entrant for event in events for entrant in event.listed if not entrant.bot]
        # A listed name that nobody claimed counts for whoever has that name.
        unclaimed = list({entrant.name for entrant in people if not entrant.person})
        ids = {name: it.id for name, it in zip(unclaimed, await holders(self._store, unclaimed), strict=True)}
        names = await current_names(self._store, list({it.person or ids[it.name] for it in people}))
        return season_table(events[0].plan.season, events, best, lambda it: it.person or ids[it.name], names)


def check_season(typed: str) -> str:
    return clean_name(typed, "season's name", MAX_SEASON_NAME)
