"""Posting a Web Push message, which is the only request that a server makes of the world outside."""

import asyncio
import ssl
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

_WAIT_SECONDS = 10
_THREADS = ThreadPoolExecutor(8, "push")
# Reading the system's certificates takes longer than a post.
_trust = cache(ssl.create_default_context)


class Letter(NamedTuple):
    endpoint: str
    p256dh: bytes
    auth: bytes
    content: bytes
    lasts: int  # seconds for which the push service keeps it for a device that is off
    key: ec.EllipticCurvePrivateKey
    contact: str  # an address for the push service's operators


async def post(letter: Letter) -> int:
    """Returns the answer's status, or 0 if none came."""
    return await asyncio.get_running_loop().run_in_executor(_THREADS, _post, letter)


def _post(letter: Letter) -> int:
    # It is imported late, because most servers push nothing and a local one should start at once.
    from webpush import WebPush
    from webpush.types import WebPushSubscription

    keys = {
        "p256dh": urlsafe_b64encode(letter.p256dh).decode(),
        "auth": urlsafe_b64encode(letter.auth).decode(),
    }
    sender = WebPush(
        letter.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
        letter.key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
        letter.contact,
        letter.lasts,
    )
    subscription = WebPushSubscription.model_validate({"endpoint": letter.endpoint, "keys": keys})
    message, url = sender.get(letter.content, subscription), urlsplit(letter.endpoint)
    # Without the urgency, a phone that is asleep gets it only when it next wakes.
    headers = {name: str(value) for name, value in message.headers.items()} | {"urgency": "high"}
    # Unlike most clients, these follow no redirect.
    connect = partial(HTTPSConnection, context=_trust()) if url.scheme == "https" else HTTPConnection
    try:
        with closing(connect(url.netloc, timeout=_WAIT_SECONDS)) as link:
            link.request("POST", url._replace(scheme="", netloc="").geturl(), message.encrypted, headers)
            return link.getresponse().status
    except (OSError, HTTPException):
        return 0
