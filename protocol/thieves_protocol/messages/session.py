"""Meeting a server: versions, proof of its key, signing in and staying in touch."""

from typing import Literal

from ..address import Address
from .base import Reply, Request

Opens = Literal[
    "race",  # a seat in a race
    "race-watch",  # a view of a race
    "event",  # a place in an event
    "event-watch",  # a view of an event
    "event-organise",  # an event's console
    "server",  # a server
    "identity",  # a player's name, on a new machine
]
Role = Literal[
    "guest",  # on a private server, sees only the events and races that they were invited to
    "watcher",  # may also watch races and read ratings
    "player",  # may also race and hold events; on an open server, everyone is one
    "organiser",  # may also moderate a private server
]
Moderation = Literal["kick", "ban", "unban", "mute", "unmute"]


class Hello(Request, tag="hello"):
    """The first message. Answered by Greeting."""

    version: int  # of the protocol
    nonce: bytes = b""  # random bytes for the server to sign
    place: str = ""  # `host:port` as dialled, if the client has checked a certificate for that host


class Greeting(Reply, tag="greeting"):
    """The server's proof of its key.

    `signature` is given only on a connection without TLS, and `place_signature` only for a place that is the
    server's own. So an impostor cannot fetch a proof and pass it on.
    """

    version: int  # the one that the client asked for
    certificate: bytes = b""  # the server's own, in DER
    signature: bytes = b""  # ECDSA with SHA-256, over `"thieves proof 1\0" + nonce`
    place_signature: bytes = b""  # the same, over `"thieves proof 2\0" + place + "\0" + nonce`


def place_proof_text(place: str, nonce: bytes) -> bytes:
    return b"thieves proof 2\0" + place.encode() + b"\0" + nonce


class Peek(Request, tag="peek"):
    """Asks what a code opens, without using it. Allowed before SignIn. Answered by Invitation."""

    code: bytes  # 8 raw bytes, from an invite


class Invitation(Reply, tag="invitation"):
    """What a code opens."""

    opens: Opens
    name: str = ""  # whom an identity code or a personal invite is for
    title: str = ""  # what it opens, in a line for people
    host: str = ""  # who opened the race, and so whom to ask if the server is private
    challenge: bool = False  # whether that race is a challenge
    names: tuple[str, ...] = ()  # for a member's invite: every name that they have had, the present one last
    club: str = ""  # its name, if it has one
    refusal: str = ""  # for a race or challenge with no seat for me, the code of Join's refusal
    reason: str = ""  # that refusal's sentence


class SignIn(Request, tag="sign_in"):
    """Claims a name, or returns to it. Answered by Welcome.

    `client` and `attempt` are optional. With them, a request that is held up on a connection that the
    client has given up cannot take the seat from a later one.
    """

    name: str
    secret: bytes  # 16 to 64 random bytes, which claim the name on first use
    code: bytes = b""  # 8 raw bytes: admits to a private server, or signs `secret` in under an old name
    client: bytes = b""  # random for each run of a client
    attempt: int = 0  # a count of that run's connections
    device: str = ""  # a label for my list of devices, such as `Chrome on Android`


class LookIn(Request, tag="look_in"):
    """In place of SignIn, for watching and reading with no name. No account is made. Answered by Welcome.

    Any request that needs a name is then refused as `sign-in`. To take one, connect again.
    """

    code: bytes = b""  # as in SignIn; it is needed again on each connection


class Welcome(Reply, tag="welcome"):
    """I am signed in, or looking in."""

    name: str  # as the server spells it; empty after LookIn
    role: Role
    address: Address  # what this server's invites carry
    now: int  # an instant: the server's clock at this moment
    private: bool = False  # whether the server admits by invite only
    site: str = ""  # the origin of this server's links, such as `https://club.example`; empty if it has none
    club: str = ""  # its name, if it has one
    mine: bool = False  # whether it is my own local server, so that I may send Share


class Ping(Request, tag="ping"):
    """Asks for the server's clock. Allowed at any time. Answered by Pong."""


class Pong(Reply, tag="pong"):
    """Also sent unasked, each second, while a request waits for the store."""

    now: int  # an instant: the server's clock at this moment
    waiting: bool = False  # the store is down or full: clocks stand still and moves wait
    reason: str = ""  # why it waits, for people


class Notice(Reply, tag="notice"):
    """A line to show to the player, such as a warning or an organiser's announcement."""

    text: str  # for people; it names no flag, command or key
    code: str = ""  # one of: announced, put-off, called-off, waiting, idle, can-hurry, tunnel, renamed
    fields: dict[str, str] = {}  # for `announced`: `by` and `text`; for `renamed`: my new `name`
    item: str = ""  # the ID under which the same may come in News


class Share(Request, tag="share"):
    """Asks my local server to let in the LAN, or people from outside. Answered by Shared.

    It shares the game that I am at or that my last request named, and those that this connection opens until
    it sends Leave. Only their invites, their sequels' and my own devices' links admit anyone from outside.
    """

    token: str = ""  # from the server's `local.json`; not needed by a name that has signed in with it
    public_url: str = ""  # the address of a tunnel or a forwarded port; empty for the LAN
    internet: bool = False  # through a tunnel that the server starts; it is answered once the link works
    program: str = ""  # the path of the cloudflared to start, if not the one that the server would find
    port: int = 0  # to listen on; 0 for the last one, or any that is free


class Listen(Request, tag="listen"):
    """Asks my local server to take this port for its own machine. Answered by Shared."""

    port: int


class Shared(Reply, tag="shared"):
    """Where my local server's invites lead. Also sent unasked, when that changes with my game."""

    address: Address  # what its invites carry from now on
    site: str = ""  # the origin of its links from now on; empty if it has none
    port: int = 0  # where it listens for them, and so where a tunnel must lead; 0 if the game is not shared


class MoveIdentity(Request, tag="move_identity"):
    """Asks for a code that moves my name to another machine, once. Answered by Code."""


class Code(Reply, tag="code"):
    """A code to give to SignIn on the other machine."""

    code: bytes  # 8 raw bytes
    lasts: int = 0  # milliseconds; 0 if it does not expire


class Moderate(Request, tag="moderate"):
    """Acts on a player. For the holder of a private server's organiser invite."""

    action: Moderation
    name: str  # the player's
    event: str = ""  # with an event's ID, `name` is an entrant's there, and whoever has that seat is meant


class Qr(Request, tag="qr"):
    """Asks for a link as a QR code, which spares a page an encoder of its own. Answered by QrCode."""

    text: str  # at most 600 characters


class QrCode(Reply, tag="qr_code"):
    """A QR code, without its quiet zone."""

    rows: list[str]  # `1` for a dark module and `0` for a light one
