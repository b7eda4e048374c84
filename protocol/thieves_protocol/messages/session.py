"""Meeting a server: versions, proof of its key, signing in and staying in touch."""

from typing import Literal

from ..address import Address
from .base import Reply, Request

# What a code opens: a seat in a race, a view of one, the same for an event, an event's console,
# a private server, or a player's identity on a new machine.
Opens = Literal["race", "race-watch", "event", "event-watch", "event-organise", "server", "identity"]
# On an open server everyone is a player. On a private one a guest sees only events they were invited to.
Role = Literal["guest", "watcher", "player", "organiser"]
Moderation = Literal["kick", "ban", "unban", "mute", "unmute"]


class Hello(Request, tag="hello"):
    """The first message. Answered by Greeting."""

    version: int
    nonce: bytes = b""


class Greeting(Reply, tag="greeting"):
    version: int
    # Only without TLS: the server's own certificate (DER), and its ECDSA SHA-256 signature of
    # `proof_text(nonce)`.
    certificate: bytes = b""
    signature: bytes = b""


class Peek(Request, tag="peek"):
    """Asks what a code opens, without using it. Allowed before SignIn. Answered by Invitation."""

    code: bytes


class Invitation(Reply, tag="invitation"):
    opens: Opens
    name: str = ""  # whom an identity code or a personal invite is for


class SignIn(Request, tag="sign_in"):
    """Claims a name, or returns to it. Answered by Welcome.

    `code` is the invite in hand, if any: it admits to a private server, or moves an identity to `secret`.
    """

    name: str
    secret: bytes
    code: bytes = b""
    # Random for each run of a client, and a count of its connections. With them, a request that is
    # held up on a connection that the client has given up cannot take the seat from a later one.
    client: bytes = b""
    attempt: int = 0


class Welcome(Reply, tag="welcome"):
    name: str
    role: Role
    address: Address  # what this server's invites carry
    now: int  # the server's clock, in milliseconds; every deadline is on this clock
    private: bool = False


class Ping(Request, tag="ping"):
    """Answered by Pong. While an earlier request waits for the store, a Pong comes each second unasked."""


class Pong(Reply, tag="pong"):
    now: int
    waiting: bool = False  # the store is down or full: clocks stand still and moves wait
    reason: str = ""


class Notice(Reply, tag="notice"):
    text: str


class Share(Request, tag="share"):
    """Asks my local server to listen on the LAN too, with the token from its `local.json`.

    Answered by Shared.
    """

    token: str


class Shared(Reply, tag="shared"):
    address: Address


class MoveIdentity(Request, tag="move_identity"):
    """Answered by a Code that moves my name to another machine, once."""


class Code(Reply, tag="code"):
    code: bytes
    lasts: int = 0  # milliseconds; 0 if it does not expire


class Moderate(Request, tag="moderate"):
    """For the holder of a private server's organiser invite."""

    action: Moderation
    name: str
