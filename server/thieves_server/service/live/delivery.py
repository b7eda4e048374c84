"""Sending connections what they lack, without holding up moves.

A pure function says which frames a connection should have now: a `Frames`, with the newest frame for each
slot. `owed` compares that with what it was last sent. A `Throttle` decides when to do so for many at once.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from thieves_protocol import codec
from thieves_protocol.messages.base import Reply

from ...runtime import logging
from ...runtime.clock import Clock
from ..session import Session

# A frame that many connections share is encoded once, and held as bytes.
Frame = Reply | bytes
# Frames go out in the order of the dictionary.
Frames = dict[Hashable, Frame]
# A pass yields after each connection: True if other work should have its turn, or a task to wait for.
Pass = Iterator[bool | asyncio.Task[object] | None]

_BEHIND_BYTES = 16 * 1024
_SLICE_SECONDS = 0.001
# Each slice is followed by a pause this many times as long, which leaves most of the CPU to moves.
_PAUSE_FACTOR = 3


def owed(sent: Frames, due: Frames) -> list[Frame]:
    return [frame for slot, frame in due.items() if (old := sent.get(slot)) is not frame and old != frame]


@dataclass(eq=False, repr=False, slots=True)
class Recipient:
    """A session, and what it was last sent of one thing."""

    session: Session
    sent: Frames = field(default_factory=dict, init=False)

    @property
    def behind(self) -> bool:
        """Whether it is slow to read, and so should skip the frames that newer ones will replace."""
        return self.session.peer.backlog > _BEHIND_BYTES

    def deliver(self, due: Frames) -> int:
        """Returns how many bytes that took."""
        size = 0
        for frame in owed(self.sent, due):
            self.session.peer.push(data := frame if isinstance(frame, bytes) else codec.encode(frame))
            size += len(data)
        self.sent = due
        return size


class Throttle:
    """Serves many connections without holding up moves.

    The first change starts a pass at once. Changes that come during the pass, or the `rest` seconds after it,
    share the next.
    """

    def __init__(self, clock: Clock, serve: Callable[[], Pass], rest: Callable[[], float]) -> None:
        self._now = clock.monotonic
        self._serve, self._rest = serve, rest
        self._stale = self._busy = False
        self._rests_until = 0.0  # on the event loop's clock

    def changed(self) -> None:
        self._stale = True
        if not self._busy:
            self._busy = True
            loop = asyncio.get_running_loop()
            loop.call_later(max(self._rests_until - loop.time(), 0), self._begin)

    def stop(self) -> None:
        """Let go of the owner, which would otherwise stay in memory until a full garbage collection."""
        self._serve, self._rest = lambda: iter(()), lambda: 0

    def _begin(self) -> None:
        self._stale = False
        self._run_slice(self._serve())

    def _run_slice(self, steps: Pass) -> None:
        loop, began = asyncio.get_running_loop(), self._now()
        try:
            for give_way in steps:
                if isinstance(give_way, asyncio.Task):
                    give_way.add_done_callback(lambda _: self._run_slice(steps))
                    return
                if (spent := self._now() - began) > _SLICE_SECONDS or give_way:
                    loop.call_later(max(spent * _PAUSE_FACTOR, _SLICE_SECONDS), self._run_slice, steps)
                    return
        except Exception as error:
            logging.bug(error)
        self._busy, self._rests_until = False, loop.time() + self._rest()
        if self._stale:
            self.changed()
