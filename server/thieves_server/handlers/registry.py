"""Which method handles each request. `service/permissions.py` says who may send it."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from thieves_protocol.messages.base import Reply, Request

from ..service.session import Session

R = TypeVar("R", bound=Request)
# A handler returns the answer, or None if the answer has been sent already. It may raise ThievesError.
Method = Callable[[Any, Session, R], Awaitable[Reply | None]]


class Route(NamedTuple):
    handle: Callable[[Session, Any], Awaitable[Reply | None]]
    cost: int  # in messages, against the limit on messages a second
    slow: bool  # it runs beside the connection's other requests, instead of holding them up


Routes = dict[type[Request], Route]

_MARKED: dict[object, tuple[type[Request], int, bool]] = {}


def handles(kind: type[R], cost: int = 1, slow: bool = False) -> Callable[[Method[R]], Method[R]]:
    def mark(method: Method[R]) -> Method[R]:
        _MARKED[method] = kind, cost, slow
        return method

    return mark


def routes_of(*groups: object) -> Routes:
    """The methods of these objects that are marked with `handles`."""
    routes: Routes = {}
    for group in groups:
        for name, method in vars(type(group)).items():
            if callable(method) and method in _MARKED:
                kind, cost, slow = _MARKED[method]
                routes[kind] = Route(getattr(group, name), cost, slow)
    return routes
