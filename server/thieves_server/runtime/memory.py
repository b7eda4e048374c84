"""When garbage is collected. A full collection stalls every move, so it is not left to chance."""

import contextlib
import gc
from collections import Counter
from collections.abc import Sized

_FEWEST_DEPARTURES = 100
# Python collects each time that it holds this many more containers than it did after the last collection.
_LEAST_GROWTH = 20_000
_GROWTH_A_SESSION = 50


def collect_rarely() -> None:
    # What exists once a node has started lives for good, and need not be looked at again.
    gc.freeze()
    gc.set_threshold(_LEAST_GROWTH, 10, 20)


async def give_back(counts: Counter[str], sessions: Sized) -> None:
    """Closed connections and logs leave cycles behind, but a collection's cost grows with the open ones."""
    gc.set_threshold(_LEAST_GROWTH + _GROWTH_A_SESSION * len(sessions))
    if counts["departed"] < max(len(sessions), _FEWEST_DEPARTURES):
        return
    import ctypes

    counts["departed"] = 0
    gc.collect()
    # glibc keeps freed memory until it is asked for it. Other C libraries lack this function.
    with contextlib.suppress(AttributeError, OSError):
        ctypes.CDLL(None).malloc_trim(0)
