"""Opening races and taking seats: the log, and the records by which a race is found."""

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import RACE_ID, make_id
from thieves_protocol.shuffle import SEED_BYTES
from thieves_protocol.text import quoted
from thieves_protocol.times import HOUR, MINUTE

from ...domain.causes import Cause
from ...domain.deal import Deal
from ...domain.race import commands, rematch
from ...domain.race import facts as f
from ...domain.race.options import bot_occupants
from ...domain.race.policy import is_public, policy_of
from ...domain.race.state import Race
from ...eventlog.kinds import RACE
from ...eventlog.log import RaceLog
from ...eventlog.runner import Logs, Runner
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.transaction import Transaction, update
from ..accounts.invites import grants, new_code
from .deal_pool import DealPool

WAITING_ROOM_LASTS = 6 * HOUR
# Whoever waits in one cannot queue for another rated duel.
_RATED_REMATCH_WAITS = 2 * MINUTE
MOST_PRACTICE_GAMES = 200
_MOST_SEATS_READ = 1000


def sequel_id(race: Race, what: str) -> str:
    """The ID of a race's rematch or next game. Its ID may be public, so this is made from its invites."""
    return make_id(race.setup.join + race.setup.watch + f"{race.id} {what}".encode())


def live_keys(setup: f.Setup, players: list[str]) -> list[str]:
    """The records that last only until a race is settled."""
    keys = [key_of.LIVE + setup.id, *(key_of.public(setup.date, setup.id, it) for it in (False, True))]
    return keys + [key_of.seat(player, setup.id) for player in players if player]


class Races(Logs[Race, f.RaceFact]):
    def __init__(self, runner: Runner, runtime: Runtime, pool: DealPool, most_open: int) -> None:
        super().__init__(runner, RACE)
        self._clock, self._random = runtime.clock, runtime.random
        self._pool = pool
        self._most_open = most_open

    async def find_typed(self, typed: str) -> RaceLog:
        """Like `find`, for an ID that comes from a client. Raises Refusal."""
        if not RACE_ID.fullmatch(id := typed.strip().lower()):
            raise Refusal(RefusalCode.UNKNOWN, f"{quoted(typed)} is not a race's ID")
        return await self.find(id)

    def friendly(self, id: str, options: f.Terms, occupants: tuple[f.Occupant, ...]) -> f.Setup:
        """A race with fresh invites, which waits for everyone to be ready."""
        return f.Setup(
            id=id,
            options=options,
            date=self._clock.date(),
            occupants=occupants,
            join=b"" if options.players == 1 else new_code(self._random),
            watch=new_code(self._random),
            expires_within=WAITING_ROOM_LASTS,
        )

    def again(self, race: Race, id: str, occupants: tuple[f.Occupant, ...]) -> f.Setup:
        """A race like this one, on a fresh deal."""
        return self.friendly(id, replace(race.options, deal="", players=len(race.seats)), occupants)

    async def join_rematch(self, old: RaceLog, player: str, name: str) -> RaceLog:
        """Take a seat in a race's rematch, which is opened if need be. Raises Refusal."""
        if old.state.rematch:
            await self.note_called_off(await self.find(old.state.rematch), old.id)
        race = old.state
        id = race.rematch or sequel_id(race, "rematch" + " again" * race.lapsed_rematches)
        # This raises any refusal before a race is opened.
        rematch.ask(race, player, id)
        index, ratings = commands.seat_or_refuse(race, player), race.settled.ratings if race.settled else {}
        me = f.Occupant(
            player, name, rating=ratings[index][0] if index in ratings else race.seats[index].who.rating
        )
        setup = replace(self.again(race, id, (me, *bot_occupants(race.options.bots))), rematch_of=race.id)
        if race.setup.rated:
            # It has no invite, with which a third name could take the rival's seat.
            setup = replace(
                setup,
                rated=True,
                join=b"",
                idle_limit=race.setup.idle_limit,
                expires_within=_RATED_REMATCH_WAITS,
            )
        log = await self.open(setup, opener=player)
        await self.join(log, me)
        await old.submit(lambda race, _: rematch.ask(race, player, id))
        return log

    async def decline_rematch(self, old: RaceLog, player: str, away: frozenset[str]) -> None:
        """Whoever waits in it alone is let go, if nobody is left to join them. Raises Refusal."""
        await old.submit(lambda race, _: rematch.decline(race, player, away))
        race = old.state
        if race.rematch and race.rematch_declined:
            name = race.seats[commands.seat_or_refuse(race, player)].who.name
            declined = f.Cancelled(Cause("declined", {"name": name}))
            log = await self.find(race.rematch)
            await log.submit(lambda it, _: declined if it.phase == "waiting" else None)

    async def note_called_off(self, log: RaceLog, before: str) -> None:
        """If this rematch was called off, let the race `before` it have another."""
        if log.exists and log.state.cancelled and (old := await self.find(before)).exists:
            await old.submit(lambda race, _: rematch.lapse(race, log.id))

    async def open(self, setup: f.Setup, deal: Deal | None = None, opener: str = "") -> RaceLog:
        """Open a race, unless one with its ID exists. Any number of nodes may try at once.

        Raises Refusal if it has an `opener` who has too many open already.
        """

        async def make(records: Transaction) -> f.Opened | None:
            # A race whose log is no longer kept must not be played a second time.
            if (await records.read(key_of.settlement(setup.id), key_of.opening(opener)))[0] is not None:
                return None
            if opener:
                await self._check_open_races(records, opener, setup)
            records.changes |= _records(setup)
            return f.Opened(setup, deal or await self.new_deal(setup.options, policy_of(setup).rated))

        log = await self.find(setup.id)
        if await log.begin(make):
            logging.info("race opened", race=setup.id, game=setup.options.game, seats=setup.options.players)
        return log

    async def join(self, log: RaceLog, occupant: f.Occupant) -> None:
        """Take a seat, unless the player has one. Raises Refusal."""
        if commands.join(log.state, occupant) is None:
            return

        async def note_seat(records: Transaction) -> None:
            await self._check_open_races(records, occupant.player, log.state.setup)
            records.put(key_of.seat(occupant.player, log.id), log.state.policy.kind)

        # The record comes first, so that nobody has a seat that they cannot find.
        await update(self.store, note_seat)
        try:
            await log.submit(lambda race, _: commands.join(race, occupant))
        except Refusal:
            await self.forget_seat(log, occupant.player)
            raise

    async def leave(self, log: RaceLog, player: str) -> None:
        await log.submit(lambda race, _: rematch.withdraw(race, player))
        if await log.submit(lambda race, _: commands.leave(race, player)):
            await self.forget_seat(log, player)

    async def forget_seat(self, log: RaceLog, player: str) -> None:
        """Remove the record of a seat that the player no longer has."""
        if log.state.closed or log.state.seat_of(player) is None:
            await self.store.commit({}, {key_of.seat(player, log.id): None})

    async def note_started(self, race: Race) -> None:
        """Move a public race ahead of the waiting rooms in the list."""
        if is_public(race.setup):
            waiting, started = (key_of.public(race.setup.date, race.id, it) for it in (False, True))
            await self.store.commit({waiting: race.id.encode()}, {waiting: None, started: race.id.encode()})

    async def seats(self, player: str) -> dict[str, str]:
        """The kind of each unsettled race that a player may have a seat in."""
        return await stored.scan(self.store, key_of.seat(player), str, _MOST_SEATS_READ)

    async def _check_open_races(self, records: Transaction, player: str, setup: f.Setup) -> None:
        """Raises Refusal if the player has too many already, however many connections try at once."""
        await records.exclude_others(key_of.opening(player))
        kind = policy_of(setup).kind
        most = MOST_PRACTICE_GAMES if kind == "practice" else self._most_open
        races = [race for race, its in (await self.seats(player)).items() if its == kind and race != setup.id]
        if len(races) < most or sum([await self._counts(player, race) for race in races]) < most:
            return
        if kind == "practice":
            raise Refusal(
                RefusalCode.TOO_MANY, f"you have {most} unfinished practice games: resume one and end it"
            )
        raise Refusal(RefusalCode.TOO_MANY, f"you have {most} races open: finish or cancel one first")

    async def _counts(self, player: str, race: str) -> bool:
        """Whether a seat's record stands for a real seat. A crash in `join` can leave the record alone."""
        log = await self.find(race)
        if not log.exists or log.state.closed:
            await self.store.commit({}, {key_of.seat(player, race): None})
            return False
        # In a waiting room, the fact may be on its way.
        return log.state.phase == "waiting" or log.state.seat_of(player) is not None

    async def new_deal(self, options: f.Terms, rather_winnable: bool = False) -> Deal | None:
        """None if the deal must be winnable and none has been found yet."""
        if options.deal:
            return Deal(number=options.deal)
        if options.winnable:
            return await self._pool.take(options.game, needed=True)
        if options.prefer_winnable:
            proven = await self._pool.take_soon(options.game)
        else:
            proven = await self._pool.take(options.game) if rather_winnable else None
        return proven or Deal(seed=self._random.randbytes(SEED_BYTES))


def _records(setup: f.Setup) -> dict[str, bytes]:
    kind = policy_of(setup).kind
    records = {key_of.LIVE + setup.id: stored.encode(setup)}
    for occupant in setup.occupants:
        if occupant.has_account:
            records[key_of.seat(occupant.player, setup.id)] = stored.encode(kind)
    records |= grants(setup.id, {"race": setup.join, "race-watch": setup.watch})
    if is_public(setup):
        records[key_of.public(setup.date, setup.id)] = setup.id.encode()
    return records
