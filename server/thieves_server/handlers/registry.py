"""Which method handles each request, who may send it, and what it costs."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from thieves_protocol.messages.actions import Act
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.events import Organise
from thieves_protocol.messages.race import Done, Forfeit, Play, Ready, Say
from thieves_protocol.messages.session import Ping

from ..service import permissions
from ..service.accounts.access import Access
from ..service.limits import Limits
from ..service.permissions import Level
from ..service.session import Session

R = TypeVar("R", bound=Request)
# A handler returns the answer, None for `ok`, or this if it has sent the answer. It may raise ThievesError.
ANSWERED = Reply()
# That of `act` returns the request to be handled in its place.
A = TypeVar("A", bound=Reply | Request | None)
Method = Callable[[Any, Session, R], Awaitable[A]]


Handle = Callable[[Session, Any], Awaitable[Reply | None]]


class Route(NamedTuple):
    handle: Handle
    needs: Level
    cost: int  # in messages, against the limit on messages a second
    slow: bool  # it runs beside the connection's other requests, instead of holding them up


Routes = dict[type[Request], Route]

# A game's clock runs while these wait, and they take next to no time.
_NEVER_HELD_BACK = (Play, Ready, Done, Forfeit, Ping)
_GAP_SECONDS_A_MESSAGE = 0.000_05


@dataclass(frozen=True)
class handles(Generic[R]):
    """Marks a method as the handler of one kind of request, for the level `needs` and above.

    Open connections are checked against their accounts each second. With `recheck`, and for all that only the
    server's organisers may do, that second could do lasting harm, so the connection is checked again first.
    """

    kind: type[R]
    needs: Level
    cost: int = 1
    slow: bool = False
    units: int = 1  # what a slow one takes from the allowance
    recheck: bool = False

    def __call__(self, method: Method[R, A]) -> Method[R, A]:
        _MARKED[method] = self
        return method


_MARKED: dict[object, handles[Any]] = {}


def routes_of(access: Access, limits: Limits, *groups: object) -> Routes:
    """The methods of these objects that are marked with `handles`."""
    routes: Routes = {}
    for group in groups:
        for name, method in vars(type(group)).items():
            if callable(method) and method in _MARKED:
                terms = _MARKED[method]
                handle: Callable[..., Any] = partial(_handle, access, limits, terms, getattr(group, name))
                if terms.kind is Act:
                    handle = partial(_pass_on, routes, handle)
                routes[terms.kind] = Route(handle, terms.needs, terms.cost, terms.slow)
    return routes


async def _pass_on(
    routes: Routes, translate: Callable[[Session, Act], Awaitable[Request]], session: Session, act: Act
) -> Reply | None:
    request = await translate(session, act)
    route = routes[type(request)]
    permissions.check_request(session, request, route.needs)
    return await route.handle(session, request)


async def _handle(
    access: Access, limits: Limits, terms: handles[Any], method: Handle, session: Session, request: Request
) -> Reply | None:
    async def in_its_turn() -> Reply | None:
        text = request.text if isinstance(request, Say | Organise) else ""
        with limits.saying(session.player, text) if text else nullcontext():
            if terms.recheck or terms.needs == "organiser":
                await access.recheck(session)
                permissions.check_request(session, request, terms.needs)
            return await method(session, request)

    with limits.slow_request(session.player, terms.units) if terms.slow else nullcontext():
        if terms.kind in _NEVER_HELD_BACK:
            return await in_its_turn()
        return await limits.pace(session, terms.cost * _GAP_SECONDS_A_MESSAGE, in_its_turn)
