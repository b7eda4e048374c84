"""Which method handles each request. `service/permissions.py` says who may send it."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from thieves_protocol.messages.base import Reply, Request

from ..service import permissions
from ..service.accounts.access import Access
from ..service.limits import Limits
from ..service.session import Session

R = TypeVar("R", bound=Request)
# A handler returns the answer, or None if the answer has been sent already. It may raise ThievesError.
Method = Callable[[Any, Session, R], Awaitable[Reply | None]]


Handle = Callable[[Session, Any], Awaitable[Reply | None]]


class Route(NamedTuple):
    handle: Handle
    cost: int  # in messages, against the limit on messages a second
    slow: bool  # it runs beside the connection's other requests, instead of holding them up


Routes = dict[type[Request], Route]

_MARKED: dict[object, tuple[type[Request], int, bool]] = {}


def handles(kind: type[R], cost: int = 1, slow: bool = False) -> Callable[[Method[R]], Method[R]]:
    def mark(method: Method[R]) -> Method[R]:
        _MARKED[method] = kind, cost, slow
        return method

    return mark


def routes_of(access: Access, limits: Limits, *groups: object) -> Routes:
    """The methods of these objects that are marked with `handles`."""
    routes: Routes = {}
    for group in groups:
        for name, method in vars(type(group)).items():
            if callable(method) and method in _MARKED:
                kind, cost, slow = _MARKED[method]
                handle = getattr(group, name)
                if kind in permissions.RECHECKED:
                    handle = partial(_recheck_first, access, handle)
                routes[kind] = Route(partial(_count_as_slow, limits, handle) if slow else handle, cost, slow)
    return routes


async def _recheck_first(access: Access, handle: Handle, session: Session, request: Request) -> Reply | None:
    await access.recheck(session)
    permissions.check_request(session, request)
    return await handle(session, request)


async def _count_as_slow(limits: Limits, handle: Handle, session: Session, request: Request) -> Reply | None:
    with limits.slow_request(session.player):
        return await handle(session, request)
