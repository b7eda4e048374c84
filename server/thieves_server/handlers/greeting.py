"""Meeting the server, signing in, and moderating."""

from thieves_protocol import codec
from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import session as m
from thieves_protocol.messages.base import Ok, Reply

from ..app.node import Node
from ..domain.connections import make_token
from ..runtime import logging
from ..service.accounts import access
from ..service.session import Session
from .registry import handles


@handles(m.Hello, "stranger", cost=5)
async def hello(node: Node, session: Session, request: m.Hello) -> Reply:
    if not codec.OLDEST_VERSION <= request.version <= codec.VERSION:
        newer = request.version > codec.VERSION
        remedy = "is newer than the server: ask its host to upgrade" if newer else "is not one that exists"
        reason = f"your client's protocol version ({request.version}) {remedy}; it speaks {codec.VERSION}"
        raise Refusal(RefusalCode.VERSION, reason)
    session.greeted = True
    # A proof given over TLS could be passed on by an impostor, to a client that reached it without.
    if session.peer.encrypted or node.config.pinned:
        return m.Greeting(request.version)
    return m.Greeting(request.version, node.key.certificate, node.key.prove(request.nonce))


@handles(m.Peek, "greeted")
async def peek(node: Node, session: Session, request: m.Peek) -> Reply:
    ticket = await node.accounts.look_up(request.code, session.peer.address)
    return m.Invitation(ticket.opens, ticket.name)


@handles(m.SignIn, "greeted", cost=5)
async def sign_in(node: Node, session: Session, request: m.SignIn) -> Reply:
    if session.signed_in:
        raise Refusal(RefusalCode.SIGNED_IN, "this connection has signed in already")
    player = await node.accounts.sign_in(request.name, request.secret, request.code, session.peer.address)
    session.token = make_token(player.id, request.client, request.attempt, session.token)
    session.player, session.signed_in = player, True
    logging.debug("signed in", name=player.name, address=session.peer.address)
    return m.Welcome(player.name, player.role, node.address, node.store.now(), node.config.private)


@handles(m.Ping, "stranger")
async def ping(node: Node, session: Session, request: m.Ping) -> Reply:
    return pong(node)


@handles(m.Share, "player")
async def share(node: Node, session: Session, request: m.Share) -> Reply:
    if node.share is None:
        raise Refusal(RefusalCode.NOT_LOCAL, "only a local server can be opened to the LAN this way")
    return m.Shared(await node.share(request.token))


@handles(m.MoveIdentity, "guest", cost=20)
async def move_identity(node: Node, session: Session, request: m.MoveIdentity) -> Reply:
    return await node.accounts.identity_code(session.player.id, session.player.name)


@handles(m.Moderate, "organiser")
async def moderate(node: Node, session: Session, request: m.Moderate) -> Reply:
    name = await access.moderate(node.store, request.action, request.name)
    logging.info("moderated", action=request.action, name=name, by=session.player.name)
    await node.enforce_sanctions()
    return Ok()


def pong(node: Node) -> m.Pong:
    waiting = bool(node.worker.trouble)
    return m.Pong(node.store.now(), waiting, waiting_reason(node) if waiting else "")


def waiting_reason(node: Node, trouble: str = "") -> str:
    """For players. The store's own words name its address, so they go only to the log."""
    words = (trouble or node.worker.trouble).lower()
    if any(sign in words for sign in ("full", "no space", "maxmemory", "misconf")):
        return "the server's disk or memory is full; nothing is lost, and clocks stand still"
    return "the server is waiting for its store; nothing is lost, and clocks stand still"
