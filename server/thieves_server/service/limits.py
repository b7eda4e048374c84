"""What one name, and one address, may make a node store and work out. See docs/host/limits.md."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from thieves_protocol.errors import Refusal, RefusalCode, ThievesError
from thieves_protocol.text import MAX_CHAT

from ..domain.connections import is_nameless
from ..domain.event.state import Event
from ..domain.race.facts import Terms
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..runtime.load import Load
from ..runtime.pacing import Shares, timed
from ..runtime.rate_limit import RateLimits
from .session import Player, Session

T = TypeVar("T")

# What things cost against a name's allowance. A unit is about what one entrant adds to one round.
RACE_COST = 40
BOT_COST = 20  # a bot's moves are stored too, and nobody has to send them
DEAL_COST = 160  # a winnable deal takes the solver seconds, and others wait for theirs meanwhile
PREFERRED_DEAL_COST = 40  # it is the usual kind, and it gives way to those and takes turns with reviews
REVIEW_COST = 160  # unless it has been kept
TRY_COST = 20
MOVES_A_UNIT = 10  # of those that a retry begins after, which are stored as a bot's are
RENAME_COST = 160  # every node then reads the accounts of its connections again
QR_COST = 4
ROSTER_COST = 40
ALLOWANCE = 12_000
_UNITS_A_SECOND = 8
_NAMES_WORTH_FOR_AN_ADDRESS = 10
_CONNECTIONS_FOR_A_NAME = 200
_SLOW_REQUESTS_FOR_A_NAME = 6
_SLOW_REQUESTS_FOR_ONLOOKERS = 30  # at one address, where a roomful may open a link together
_RETURNS_FOR_A_CONNECTION = 20
_HOUR_SECONDS = 3600
# An address's chat is counted in stored bytes, so that many short lines pass where long ones cannot.
_CHAT_BYTES_A_SECOND = 1500
_CHAT_BYTES_AT_ONCE = 100_000
_BYTES_AROUND_A_LINE = 100
_LONGEST_LINE_BYTES = 4 * MAX_CHAT
# The part of the event loop's time that requests may take, and for how many seconds it can be saved up.
_SHARE_FOR_A_NAME = 0.2
_SHARE_FOR_AN_ADDRESS = 0.5
_SHARE_SAVED_SECONDS = 4


def cost_of(terms: Terms, dealt: bool = False) -> int:
    """Of a race, with every game that its match may come to. One that is `dealt` needs no solver."""
    solving = 0 if dealt else _cost_of_solving(terms)
    return (RACE_COST + BOT_COST * len(terms.bots) + solving) * terms.best_of


def cost_of_deal(event: Event) -> int:
    """Of dealing one game to everyone who is being paired."""
    seats = sum(BOT_COST if it.bot else 1 for it in event.entrants if it.attendance == "in")
    return seats + _cost_of_solving(event.plan.options)


def _cost_of_solving(terms: Terms) -> int:
    return DEAL_COST * terms.winnable + PREFERRED_DEAL_COST * terms.prefer_winnable


class Limits:
    """Every check raises Refusal. Raising `max_per_address` above its default raises them in proportion."""

    def __init__(self, runtime: Runtime, config: Config) -> None:
        self.load = Load(runtime.clock)
        self._clock = runtime.clock
        self._ledger = runtime.ledger
        self._scale = scale = max(config.max_per_address / Config.max_per_address, 1)
        shared = scale * _NAMES_WORTH_FOR_AN_ADDRESS
        self._names = runtime.rate_limits(_UNITS_A_SECOND * scale, ALLOWANCE * scale)
        self._addresses = runtime.rate_limits(_UNITS_A_SECOND * shared, ALLOWANCE * shared)
        self._new_names = runtime.rate_limits(config.max_per_address / _HOUR_SECONDS, config.max_per_address)
        self._sign_ins = runtime.rate_limits(2 * scale, 3 * _CONNECTIONS_FOR_A_NAME * scale)
        self._chat = runtime.rate_limits(_CHAT_BYTES_A_SECOND * scale, _CHAT_BYTES_AT_ONCE * scale)
        self._returns = RateLimits(
            runtime.clock, _RETURNS_FOR_A_CONNECTION / _HOUR_SECONDS, _RETURNS_FOR_A_CONNECTION
        )
        self._name_shares, self._address_shares = (
            Shares(runtime.clock, part * scale, part * scale * _SHARE_SAVED_SECONDS)
            for part in (_SHARE_FOR_A_NAME, _SHARE_FOR_AN_ADDRESS)
        )

    async def pace(self, session: Session, gap: float, work: Callable[[], Awaitable[T]]) -> T | None:
        """Each request is timed. Whoever has had more than their share waits, and moves go ahead meanwhile.

        A request's cost is known only afterwards. So those that come together from one address begin `gap`
        seconds apart, or all would begin before the first was paid for.
        Returns None if the session has closed meanwhile.
        """
        address = session.peer.address
        name = session.player.id if session.signed_in else session.token.hex()

        def charge(seconds: float) -> None:
            self._name_shares.spend(name, seconds)
            self._address_shares.spend(address, seconds)

        # A name has one place in its address's queue, however many connections it has.
        async with self._name_shares.queue(name):
            await self._name_shares.rest(name)
            await self._address_shares.take_turn(address, gap)
        return None if session.closed else await timed(work(), self._clock, charge)

    def spend(self, player: Player, units: int) -> None:
        if not self._addresses.has(player.address, min(units, ALLOWANCE)):
            reason = "too much has been asked for from your address lately: wait a few minutes"
            raise Refusal(RefusalCode.TOO_MANY, reason)
        if not self.spend_for(player.id, units):
            reason = "you have asked for too much lately: wait a few minutes"
            raise Refusal(RefusalCode.TOO_MANY, reason)
        self._addresses.take(player.address, min(units, ALLOWANCE))

    def spend_on_game(self, player: Player, units: int) -> None:
        """For a new game, which an overloaded node turns away so that those under way can recover."""
        if self.load.too_high:
            reason = "the server is too busy for a new game just now: try again in a minute"
            raise Refusal(RefusalCode.BUSY, reason)
        self.spend(player, units)

    def spend_for(self, player: str, units: int) -> bool:
        """For what happens on behalf of someone who need not be connected. False if too little is left."""
        return self._names.take(player, min(units, ALLOWANCE))

    def count_new_name(self, address: str) -> None:
        if not self._new_names.take(address):
            reason = "too many new names have come from your address: try again later"
            raise Refusal(RefusalCode.TOO_MANY, reason)

    def count_sign_in(self, player: str) -> None:
        """Each connection that takes a seat adds a fact to a log, so their rate is limited too."""
        most = int(_CONNECTIONS_FOR_A_NAME * self._scale)
        who = "those who watch from your address have" if is_nameless(player) else "your name has"
        if self._ledger.add(f"connections {player}", 0) >= most:
            raise Refusal(RefusalCode.TOO_MANY, f"{who} {most} connections: close some first")
        if not self._sign_ins.take(player):
            raise Refusal(RefusalCode.TOO_FAST, f"{who} connected too often: wait a moment")
        self._ledger.add(f"connections {player}", 1)

    def count_sign_out(self, player: str) -> None:
        self._ledger.add(f"connections {player}", -1)

    def count_return(self, session: Session, log: str) -> None:
        """Taking a seat from another connection adds a fact to a log, and two could take turns."""
        if not self._returns.take(f"{session.token.hex()} {log}"):
            reason = "your seat has moved between your devices too often: close this one and open it again"
            raise Refusal(RefusalCode.TOO_MANY, reason)

    @contextlib.contextmanager
    def slow_request(self, player: Player, units: int) -> Iterator[None]:
        """It costs `units`, unless it is refused."""
        in_hand = self._ledger.add(key := f"slow {player.id}", 1)
        try:
            most = _SLOW_REQUESTS_FOR_A_NAME if player.name else _SLOW_REQUESTS_FOR_ONLOOKERS
            if in_hand > most * self._scale:
                raise Refusal(RefusalCode.BUSY, "the server is still working on what you asked before")
            with self.paying(player, units):
                yield
        finally:
            self._ledger.add(key, -1)

    @contextlib.contextmanager
    def paying(self, player: Player, units: int) -> Iterator[None]:
        """Spends `units`, and gives them back if the work is refused."""
        self.spend(player, units)
        try:
            yield
        except Refusal:
            self._names.spend(player.id, -units)
            self._addresses.spend(player.address, -units)
            raise

    @contextlib.contextmanager
    def saying(self, player: Player, text: str) -> Iterator[None]:
        """A refused line costs nothing, so that one name's flood cannot silence its neighbours."""
        size = _BYTES_AROUND_A_LINE + min(len(text.encode()), _LONGEST_LINE_BYTES)
        if not self._chat.take(player.address, size):
            raise Refusal(RefusalCode.CHATTY, "too much is being said from your address: wait a moment")
        try:
            yield
        except ThievesError:
            self._chat.spend(player.address, -size)
            raise
