"""The games that a personal server's owner has shared, and whom they admit by its shared port."""

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.times import SECOND

from ...domain.event.state import Event
from ...domain.race.facts import Setup
from ...domain.race.state import Race
from ...domain.window.attempts import Attempt
from ...domain.window.state import Window
from ...eventlog.kinds import EVENT, KINDS, RACE, WINDOW
from ...eventlog.runner import Runner
from ...runtime.clock import Clock
from ...store import key_of, stored
from ...store.stored import Account, Grant, SharedGame
from .devices import CODE_LASTS

# This stands among the games while the owner's other devices are expected. It has no log, and ends at a date.
DEVICES = "devices"
# For this long after a game, its players can see the result and ask for a rematch.
_AFTERWARDS_SECONDS = 600
_TONIGHT_SECONDS = 18 * 3600


class SharedGames:
    """A personal server is one process, so what it holds in memory is all that there is."""

    def __init__(self, runner: Runner, clock: Clock) -> None:
        self._runner, self._store, self._clock = runner, runner.store, clock
        self._games: dict[str, SharedGame] = {}

    async def load(self, share_all: bool) -> None:
        """`share_all` is for a store that was served when sharing one game shared them all."""
        self._games |= await stored.scan(self._store, key_of.SHARED, SharedGame)
        unfinished = {
            RACE.noun: key_of.LIVE,
            WINDOW.noun: key_of.OPEN_CHALLENGES,
            EVENT.noun: key_of.LIVE_EVENTS,
        }
        for kind, prefix in unfinished.items() if share_all else ():
            for key, value in await stored.scan_all(self._store, prefix):
                if kind != RACE.noun or stored.decode(value, Setup).join:
                    await self.add(kind, key.rpartition("/")[2])

    async def add(self, kind: str, id: str, after: str = "") -> None:
        """`after` is the shared game that it is a sequel of, if any."""
        if id not in self._games:
            await self._save(id, SharedGame(kind, self._games[after].first if after in self._games else id))

    async def has(self, id: str) -> bool:
        """Whether it is shared, or was while it lasted."""
        if id not in self._games:
            await self.current()
        return id in self._games

    async def lasting(self, kind: str, id: str) -> str:
        """What to call the game, if it goes on for longer than an evening."""
        log = await self._runner.open(KINDS[kind], id)
        if log.exists and isinstance(event := log.state, Event):
            return lasting_event(event.plan.every, event.plan.window, event.starts_at - self._clock.date())
        return "a challenge" if kind == WINDOW.noun else ""

    async def current(self) -> dict[str, SharedGame]:
        """Those that are on, or have just ended. This is where their ends and their sequels are noticed."""
        for id, game in self._recent().items():
            if id != DEVICES:
                log = await self._runner.open(KINDS[game.kind], id)
                over, sequels = _progress(log.state) if log.exists else (True, ())
                for sequel in filter(None, sequels):
                    await self.add(game.kind, sequel, after=id)
                if over != bool(game.ended):
                    await self._save(id, replace(game, ended=self._clock.date() * over))
        return self._recent()

    async def any_on(self) -> bool:
        return any(not 0 < game.ended <= self._clock.date() for game in (await self.current()).values())

    async def expect_devices(self) -> None:
        """For as long as a new link works, which is also time for a locked phone to come back."""
        # A whole minute spares the store a write at each call.
        until = ((self._clock.date() + CODE_LASTS // SECOND) // 60 + 1) * 60
        if self._games.get(DEVICES) != (game := SharedGame(DEVICES, DEVICES, until)):
            await self._save(DEVICES, game)

    def expects_devices(self) -> bool:
        return DEVICES in self._games and self._games[DEVICES].ended > self._clock.date()

    async def check_guest_may_follow(self, id: str) -> None:
        """Guests alone could otherwise keep the server up for ever, by one sequel after another."""
        if id not in self._games or (game := self._games[id]).first == id or game.kind == EVENT.noun:
            return
        state = (await self._runner.open(KINDS[game.kind], id)).state
        if isinstance(state, Race):
            if state.rematch:
                return
            players = [seat.who.player for seat in state.seats]
        else:
            attempts = (await stored.scan(self._store, key_of.attempt(id), Attempt)).values()
            players = [it.player for it in attempts if it.race or not it.unasked]
        accounts = await stored.fetch_each(self._store, key_of.account, players, Account)
        if all(it.role in (None, "guest") for it in accounts.values()):
            reason = "this server's owner must play this game before there can be another"
            raise Refusal(RefusalCode.NOT_ALLOWED, reason)

    async def open_to(
        self, player: str, account: Account, grant: Grant | None, code: bytes
    ) -> tuple[str, ...]:
        """The games that admit a visitor, by their invite or by the part that they have. Raises Refusal.

        `player` is empty unless the visitor has proven that name.
        """
        held = list(account.guest_of)
        if grant and await self._admits(grant, code):
            held.append(grant.target)
        for records in (key_of.seat, key_of.pending_window, key_of.memberships) if player else ():
            held += await stored.scan_ids(self._store, records(player))
        return await self.following(held)

    async def following(self, ids: list[str]) -> tuple[str, ...]:
        """The current games among these, their sequels and their forerunners. Raises Refusal if none is."""
        current = await self.current()
        firsts = {self._games[id].first for id in ids if id in self._games}
        if games := tuple(id for id, game in current.items() if game.first in firsts):
            return games
        reason = "this is someone's own server: it takes only the invite of a shared game that is still on"
        raise Refusal(RefusalCode.PRIVATE, reason)

    async def _admits(self, grant: Grant, code: bytes) -> bool:
        """An event's invites can be used up or replaced."""
        if not grant.opens.startswith("event"):
            return grant.opens.startswith("race")
        log = await self._runner.open(EVENT, grant.target)
        return log.exists and log.state.admits_with(code)

    def _recent(self) -> dict[str, SharedGame]:
        since = self._clock.date() - _AFTERWARDS_SECONDS
        return {id: game for id, game in self._games.items() if not 0 < game.ended < since}

    async def _save(self, id: str, game: SharedGame) -> None:
        self._games[id] = game
        await self._store.commit({}, {key_of.SHARED + id: stored.encode(game)})


def lasting_event(every: object, window: object, seconds_to_start: int = 0) -> str:
    later = "an event on another day" if seconds_to_start > _TONIGHT_SECONDS else ""
    return "a series" if every else "a league" if window else later


def _progress(game: Race | Event | Window) -> tuple[bool, tuple[str, ...]]:
    """Whether it is over, and the IDs of its sequels. A challenge does not know its return."""
    if isinstance(game, Race):
        return bool(game.settled), (game.rematch, game.settled.next_game if game.settled else "")
    return game.finished, (game.next_event,) if isinstance(game, Event) else ()
