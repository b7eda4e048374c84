"""When garbage is collected. A full collection stalls every move, so it is not left to chance."""

import contextlib
import gc

_FEWEST_DEPARTURES = 100


def collect_rarely() -> None:
    # What exists once a node has started lives for good, and need not be looked at again.
    gc.freeze()
    gc.set_threshold(20_000, 10, 20)


def worth_collecting(departed: int, staying: int) -> bool:
    """Closed connections leave cycles behind. A collection costs as much as there are open ones."""
    return departed >= max(staying, _FEWEST_DEPARTURES)


def give_back() -> None:
    import ctypes

    gc.collect()
    # Only glibc has this, and only it needs asking.
    with contextlib.suppress(AttributeError, OSError):
        ctypes.CDLL(None).malloc_trim(0)
