"""One name on several devices, each with a secret of its own."""

from .base import Part, Reply, Request


class LinkDevice(Request, tag="link_device"):
    """Asks for a code with which another device signs in under my name. Answered by Code.

    Peek calls it an `identity`. Unlike MoveIdentity's, it leaves my other devices signed in.
    """

    keep: bool = False  # a sign-in link that works until it is revoked, rather than once

    repeatable = False


class ListDevices(Request, tag="list_devices"):
    """Answered by Devices."""


class Device(Part, frozen=True, kw_only=True):
    """A device that is signed in under my name, or a sign-in link that I keep."""

    device: str  # its ID
    label: str = ""  # what the device called itself
    added: int = 0  # Unix seconds; 0 if that is not known
    this: bool = False  # whether it is the one that asked
    link: bool = False  # whether it is a sign-in link
    takes: tuple[str, ...] = ()  # the IDs of the links and devices that go too, if I sign it out
    used: int = 0  # Unix seconds, to within five minutes: when it last signed in; 0 if that is not known


class Devices(Reply, tag="devices"):
    """My devices and sign-in links."""

    devices: list[Device]  # oldest first


class SignOutDevice(Request, tag="sign_out_device"):
    """Signs one of my devices out, or revokes a sign-in link. Its connections are refused as `signed-out`.

    The links that a device made go with it. If another device asks, so do the devices that those let in.
    """

    device: str  # its ID


class Rename(Request, tag="rename"):
    """Changes my own name, unless a club's organisers keep it. Answered by MemberChanged.

    My devices, ratings and history stay mine, and so does the old name.
    """

    name: str


class AskIn(Request, tag="ask_in"):
    """Asks to be let in under a name that I have lost. Allowed before SignIn. Answered by Asked.

    The answer is the same whether or not anyone has the name. Once it is allowed, SignIn works.
    """

    name: str
    secret: bytes  # as in SignIn
    device: str = ""


class Asked(Reply, tag="asked"):
    """What to tell whoever can let me in."""

    digits: str
    lasts: int  # milliseconds


class LetIn(Request, tag="let_in"):
    """Allows an AskIn: for my own name or, as the server's organiser, for anyone but an organiser.

    Answered by Asker.
    """

    digits: str
    look: bool = False  # only say who is asking


class Asker(Reply, tag="asker"):
    """Who was let in, or would be."""

    name: str
    device: str = ""  # what it calls itself
