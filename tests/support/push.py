"""A stand-in for a push service, on loopback. It decrypts with another library than the server's."""

import asyncio
import json
import os
import re
from base64 import urlsafe_b64decode

import http_ece
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class PushService:
    def __init__(self, answer="201 Created"):
        self._private, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.p256dh = self._private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.answer, self.paths, self._posts = answer, [], asyncio.Queue()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._take, "127.0.0.1", 0)
        self.origin = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        self.endpoint = f"{self.origin}/send/one?token=a%2Bb"
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def next(self, server_key):
        """The next message, which must be signed with this key."""
        headers, body = await asyncio.wait_for(self._posts.get(), 60)
        token, key = re.fullmatch(r"vapid t=(\S+), k=(\S+)", headers["authorization"]).groups()
        assert urlsafe_b64decode(key + "==") == server_key
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), server_key)
        claims = jwt.decode(token, public, ["ES256"], audience="http://127.0.0.1")
        assert (claims["sub"][:7], headers["content-encoding"], int(headers["ttl"]) > 0) == (
            "mailto:",
            "aes128gcm",
            True,
        )
        return json.loads(http_ece.decrypt(body, private_key=self._private, auth_secret=self.auth))

    async def _take(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
        self.paths.append(first.split()[1])
        self._posts.put_nowait((headers, await reader.readexactly(int(headers.get("content-length", 0)))))
        writer.write(f"HTTP/1.1 {self.answer}\r\nContent-Length: 0\r\n\r\n".encode())
        writer.close()
