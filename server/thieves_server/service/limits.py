"""What one name, and one address, may make a node store and work out. docs/limits.md states each limit."""

import contextlib
from collections.abc import Iterator

from thieves_protocol.errors import Refusal, RefusalCode

from ..domain.event.state import Event
from ..domain.race.facts import Terms
from ..runtime.clock import Clock
from ..runtime.config import Config
from ..runtime.context import Runtime
from ..runtime.load import Load
from ..runtime.rate_limit import RateLimits
from .session import Player, Session

# What things cost against a name's allowance. A unit is about what one entrant adds to one round.
RACE_COST = 40
BOT_COST = 20  # a bot's moves are stored too, and nobody has to send them
DEAL_COST = 160  # a winnable deal takes the solver seconds, and others wait for theirs meanwhile
ALLOWANCE = 12_000
_UNITS_A_SECOND = 8
_NAMES_WORTH_FOR_AN_ADDRESS = 10
_CONNECTIONS_FOR_A_NAME = 200
_SLOW_REQUESTS_FOR_A_NAME = 6
_RETURNS_FOR_A_CONNECTION = 20
_HOUR_SECONDS = 3600


def cost_of(terms: Terms) -> int:
    """Of a race, with every game that its match may come to."""
    return (RACE_COST + BOT_COST * len(terms.bots) + DEAL_COST * terms.winnable) * terms.best_of


def cost_of_deal(event: Event) -> int:
    """Of dealing one game to everyone who is being paired."""
    seats = sum(BOT_COST if it.bot else 1 for it in event.entrants if it.attendance == "in")
    return seats + DEAL_COST * event.plan.options.winnable


class Returns:
    """Taking a seat from another connection adds a fact to a log, and two connections could take turns."""

    def __init__(self, clock: Clock) -> None:
        self._rates = RateLimits(clock, _RETURNS_FOR_A_CONNECTION / _HOUR_SECONDS, _RETURNS_FOR_A_CONNECTION)

    def count(self, session: Session, log: str) -> None:
        """Raises Refusal."""
        if not self._rates.take(f"{session.token.hex()} {log}"):
            reason = "your seat has moved between your devices too often: close this one and open it again"
            raise Refusal(RefusalCode.TOO_MANY, reason)


class Limits:
    """Every check raises Refusal. Raising `max_per_address` above its default raises them in proportion."""

    def __init__(self, runtime: Runtime, config: Config) -> None:
        self.load = Load(runtime.clock)
        self._ledger = runtime.ledger
        self._scale = scale = max(config.max_per_address / Config.max_per_address, 1)
        shared = scale * _NAMES_WORTH_FOR_AN_ADDRESS
        self._names = runtime.rate_limits(_UNITS_A_SECOND * scale, ALLOWANCE * scale)
        self._addresses = runtime.rate_limits(_UNITS_A_SECOND * shared, ALLOWANCE * shared)
        self._new_names = runtime.rate_limits(config.max_per_address / _HOUR_SECONDS, config.max_per_address)
        self._sign_ins = runtime.rate_limits(2 * scale, 3 * _CONNECTIONS_FOR_A_NAME * scale)
        self.count_return = Returns(runtime.clock).count

    def spend(self, player: Player, units: int) -> None:
        if not self._addresses.has(player.address, min(units, ALLOWANCE)):
            reason = "too much has been opened or changed from your address lately: wait a few minutes"
            raise Refusal(RefusalCode.TOO_MANY, reason)
        if not self.spend_for(player.id, units):
            reason = "you have opened or changed too much lately: wait a few minutes"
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
        if self._ledger.add(f"connections {player}", 0) >= (
            most := int(_CONNECTIONS_FOR_A_NAME * self._scale)
        ):
            raise Refusal(RefusalCode.TOO_MANY, f"your name has {most} connections: close some first")
        if not self._sign_ins.take(player):
            raise Refusal(RefusalCode.TOO_FAST, "your name is signing in too often: wait a moment")
        self._ledger.add(f"connections {player}", 1)

    def count_sign_out(self, player: str) -> None:
        self._ledger.add(f"connections {player}", -1)

    @contextlib.contextmanager
    def slow_request(self, player: Player) -> Iterator[None]:
        in_hand = self._ledger.add(key := f"slow {player.id}", 1)
        try:
            if in_hand > _SLOW_REQUESTS_FOR_A_NAME * self._scale:
                raise Refusal(RefusalCode.BUSY, "the server is still working on what you asked before")
            yield
        finally:
            self._ledger.add(key, -1)
