"""What a node takes from the world outside, in one value that its services are handed."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from random import Random, SystemRandom

from . import web_push
from .clock import SYSTEM_CLOCK, Clock
from .ledger import Ledger
from .process_pool import ProcessPool
from .rate_limit import RateLimits
from .tasks import Tasks


@dataclass(frozen=True)
class Runtime:
    clock: Clock = SYSTEM_CLOCK
    # Seeds and invites come from this, so only a test may pass one that can be predicted.
    random: Random = field(default_factory=SystemRandom)
    # It takes a niceness, and the most owners whose jobs may wait.
    process_pool: Callable[[int, int], ProcessPool] = ProcessPool
    post: Callable[[web_push.Letter], Awaitable[int]] = web_push.post
    tasks: Tasks = field(default_factory=Tasks)
    ledger: Ledger = field(default_factory=Ledger)
    counts: Counter[str] = field(default_factory=Counter)  # shown by /metrics

    def rate_limits(self, rate: float, burst: float) -> RateLimits:
        """A bucket for each address or player, which all of a server's workers share."""
        return self.ledger.rate_limits(self.clock, rate, burst)
