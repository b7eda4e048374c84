"""Asking a server that may be too busy to answer at once."""

from collections.abc import Callable
from functools import partial

from thieves_protocol.errors import Refusal, ThievesError
from thieves_protocol.messages.base import Request

from ..base import Failed, R, Shell

_LONGEST_REST = 32


class PatientAsker:
    """A request that comes too soon is sent again after a rest, by `tick`."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._resting: dict[Callable[[], None], float] = {}  # each with its time

    def ask(
        self, request: Request, kind: type[R], then: Callable[[R], object], failed: Failed, rest: int = 1
    ) -> None:
        def refused(error: ThievesError) -> None:
            if isinstance(error, Refusal) and error.code in ("busy", "too-fast"):
                # A refused request counts against the limit too, so each rest is longer than the last.
                again = partial(self.ask, request, kind, then, failed, min(2 * rest, _LONGEST_REST))
                self._resting[again] = self._shell.seconds() + rest
            else:
                failed(error)

        self._shell.ask(request, kind, then, refused)

    def tick(self) -> None:
        for again in [it for it, due in self._resting.items() if due <= self._shell.seconds()]:
            del self._resting[again]
            again()
