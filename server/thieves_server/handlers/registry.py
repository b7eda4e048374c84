"""Which function handles each request, and who may send it."""

from collections.abc import Awaitable, Callable
from typing import Any, Literal, NamedTuple, TypeVar

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.session import Role

from ..app.node import Node
from ..service.session import Session

R = TypeVar("R", bound=Request)
# Returns None if the answer has been sent already.
Handle = Callable[[Node, Session, R], Awaitable[Reply | None]]
Standing = Literal["stranger", "greeted"] | Role

_STANDINGS: tuple[Standing, ...] = ("stranger", "greeted", "guest", "watcher", "player", "organiser")
_RANKS = {standing: rank for rank, standing in enumerate(_STANDINGS)}


class Handler(NamedTuple):
    handle: Handle[Any]
    needs: Standing
    slow: bool  # it runs beside the session's other requests, one such at a time
    cost: int  # in messages, against the limit on messages a second


HANDLERS: dict[type[Request], Handler] = {}


def handles(
    kind: type[R], needs: Standing, slow: bool = False, cost: int = 1
) -> Callable[[Handle[R]], Handle[R]]:
    def register(handle: Handle[R]) -> Handle[R]:
        HANDLERS[kind] = Handler(handle, needs, slow, cost)
        return handle

    return register


def check_standing(session: Session, needs: Standing) -> None:
    """Raises Refusal."""
    has: Standing = session.player.role if session.signed_in else "greeted" if session.greeted else "stranger"
    if _RANKS[has] >= _RANKS[needs]:
        return
    if not session.signed_in:
        raise Refusal(
            RefusalCode.SIGN_IN, "send `sign_in` first" if session.greeted else "send `hello` first"
        )
    if needs == "organiser":
        raise Refusal(
            RefusalCode.NOT_ALLOWED, "only the holder of this server's organiser invite can do that"
        )
    limit = "to watch" if has == "watcher" else "into one event"
    raise Refusal(
        RefusalCode.NOT_ALLOWED, f"your invite only lets you {limit}: ask for the server's player invite"
    )
