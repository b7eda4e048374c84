"""Rated duels on my own clock. Each is a challenge with two places, which the server fills."""

import contextlib
import hmac
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages.race import Options
from thieves_protocol.times import DAY_SECONDS

from ...domain.careers import Career
from ...domain.race.options import check_options
from ...domain.window import attempts
from ...domain.window.attempts import Attempt, Tally
from ...domain.window.state import Plan
from ...eventlog.kinds import WINDOW
from ...eventlog.log import WindowLog
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import DuelOffer
from ...store.transaction import Transaction
from ..accounts.sanctions import Sanctions
from ..accounts.server_key import ServerIdentity
from ..limits import RACE_COST, Limits
from ..session import Player
from .windows import Windows, attempt_records

MOST_WAITING = 3
WAITS_SECONDS = 7 * DAY_SECONDS
BEGINS_WITHIN_SECONDS = 120
# Offers are kept in bands of ratings, so that finding one costs the same however many wait.
_BAND = 100
_FIRST_REACH, _LONGEST_REACH = 2, 8  # in bands; an offer reaches one further for each day that it has waited
_READ_IN_A_BAND = 20
_THIS_MACHINE = ("127.", "::/64")


class _Moved(Exception):
    """Another connection of the player's has taken a place meanwhile."""


@dataclass
class Duels:
    store: Store
    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    sanctions: Sanctions
    windows: Windows

    async def place_for(self, player: Player, game: str) -> WindowLog:
        """The duel that the player has yet to finish, or a waiting one, or a new one. Raises ThievesError."""
        while True:
            (latest,) = await self.store.get([key_of.latest_duel(player.id)])
            if latest and (mine := await self.windows.attempt(latest.decode(), player.id)) and not mine.ended:
                log = await self.windows.find(latest.decode())
                if not log.state.closed:
                    return log
            self.limits.spend_on_game(player, RACE_COST)
            with contextlib.suppress(_Moved):
                return await self._take_a_place(player, game, latest)

    async def may_open(self, player: str) -> bool:
        return len(await self.store.scan(key_of.waiting_duel(player), MOST_WAITING)) < MOST_WAITING

    async def _take_a_place(self, player: Player, game: str, latest: bytes | None) -> WindowLog:
        date = self.runtime.clock.date()
        career = await stored.fetch(self.store, key_of.career(player.id), Career) or Career()
        band = career.skill(game).rating // _BAND
        mine = Attempt(player.id, player.name, begins_at=date + BEGINS_WITHIN_SECONDS)

        async def note(records: Transaction, window: str) -> None:
            if await records.read(key_of.latest_duel(player.id)) != [latest]:
                raise _Moved
            records.changes[key_of.latest_duel(player.id)] = window.encode()

        async def take(key: str, offer: DuelOffer, records: Transaction) -> None:
            await note(records, offer.window)
            records.changes |= dict.fromkeys([key, key_of.waiting_duel(offer.player, offer.window)])
            # With this the attempt begins by itself, even if this node dies before it has told anyone.
            records.changes[key_of.calendar(mine.begins_at, f"{WINDOW.noun}:{offer.window}")] = b""

        async for key, offer in self._offers(player, career, game, band):
            log = await self.windows.find(offer.window)
            # Whoever reaches for it a moment later finds it full, and goes on to the next.
            with contextlib.suppress(Refusal):
                await self.windows.change(
                    log, player.id, partial(attempts.enter, new=mine), partial(take, key, offer)
                )
                await self.windows.tell(log)
                return log

        plan = Plan(
            id=make_id(self.runtime.random.randbytes(16)),
            kind="challenge",
            title="Rated duel",
            options=check_options(Options(game=game, prefer_winnable=True)),
            date=date,
            closes_at=date + WAITS_SECONDS,
            seats=2,
            opener=player.id,
            rated=True,
        )

        async def open_it(records: Transaction) -> None:
            await note(records, plan.id)
            if not await self.may_open(player.id):
                reason = (
                    f"{MOST_WAITING} of your duels wait for a rival: play another once one has been taken"
                )
                raise Refusal(RefusalCode.TOO_MANY, reason)
            key = key_of.duel_offer(game, band, date, plan.id)
            records.put(key, DuelOffer(plan.id, player.id, self._address_of(player), date))
            records.changes[key_of.waiting_duel(player.id, plan.id)] = key.encode()
            records.changes |= attempt_records(plan, mine, mine)
            records.put(key_of.tally(plan.id), Tally().after(None, mine))

        return await self.windows.open(plan, open_it)

    async def _offers(
        self, player: Player, career: Career, game: str, band: int
    ) -> AsyncIterator[tuple[str, DuelOffer]]:
        """Those that the player may take: the nearest in strength first, and then the oldest."""
        date, address = self.runtime.clock.date(), self._address_of(player)
        for away in sorted(range(-_LONGEST_REACH, _LONGEST_REACH + 1), key=abs):
            for key, it in (await self._oldest(key_of.duel_offers(game, band + away))).items():
                in_reach = abs(away) <= _FIRST_REACH + (date - it.date) // DAY_SECONDS
                in_time = date + 2 * BEGINS_WITHIN_SECONDS < it.date + WAITS_SECONDS
                stranger = it.player != player.id and not (address and it.address == address)
                if in_reach and in_time and stranger and career.may_rate_against(it.player, date):
                    yield key, it

    async def _oldest(self, prefix: str) -> dict[str, DuelOffer]:
        """Banned players' offers are removed, or they would hide the ones behind them."""
        while True:
            found = {
                key: stored.decode(it, DuelOffer)
                for key, it in await self.store.scan(prefix, _READ_IN_A_BAND)
            }
            banned = await self.sanctions.banned() if found else ()
            if not (void := [key for key, it in found.items() if it.player in banned]):
                return found
            await self.store.commit({}, dict.fromkeys(void))

    def _address_of(self, player: Player) -> bytes:
        if player.address.startswith(_THIS_MACHINE):
            return b""
        return hmac.digest(self.server.key.pem, player.address.encode(), "sha256")[:8]
