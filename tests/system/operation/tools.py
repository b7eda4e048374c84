"""What the tests of operation share: bare sockets, certificates and commands that should fail."""

import asyncio
import contextlib
import ipaddress
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.asyncio.client import connect

from tests.support.servers import SERVER, clean_environment
from thieves_protocol import codec
from thieves_protocol.messages.session import Hello, SignIn


async def eventually(condition):
    async with asyncio.timeout(60):
        while not (value := condition()):
            await asyncio.sleep(0.02)
    return value


def websocket(server, forwarded=None, **options):
    headers = {"X-Forwarded-For": forwarded} if forwarded else {}
    options = {"proxy": None, "ping_interval": None, "open_timeout": None, "close_timeout": 0.1} | options
    return connect(
        f"{'wss' if 'ssl' in options else 'ws'}://{server.place}/", additional_headers=headers, **options
    )


async def exchange(socket, request):
    await socket.send(request if isinstance(request, bytes) else codec.encode(request))
    return codec.decode_reply(await socket.recv())


@contextlib.asynccontextmanager
async def signed_in(server, name, **options):
    async with websocket(server, **options) as socket:
        await exchange(socket, Hello(codec.VERSION))
        assert (await exchange(socket, SignIn(name, b"s" * 32))).name == name
        yield socket


async def hung_up(reader):
    with contextlib.suppress(ConnectionError):
        while await reader.read(65536):
            pass


def command(*words, env=None, **options):
    """Without --data it has a folder of its own, in place of the user's."""
    with tempfile.TemporaryDirectory() as data:
        env = clean_environment(THIEVES_DATA=data) | (env or {})
        return subprocess.run([*SERVER, *map(str, words)], capture_output=True, env=env, **options)


def complaint(*words, **options):
    """The one line with which `thieves-server` fails."""
    done = command(*words, timeout=60, **options)
    assert (done.returncode > 0, done.stdout, len(done.stderr.splitlines())) == (True, b"", 1), done
    return done.stderr.decode()


def piles(board):
    return board.columns, board.waste, board.stock, board.foundations, board.moves


def certificate(folder):
    """A certificate for 127.0.0.1 that is its own authority, and its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    day = timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), False
        )
        .sign(key, hashes.SHA256())
    )
    pem, paths = serialization.Encoding.PEM, (folder / "cert.pem", folder / "key.pem")
    paths[0].write_bytes(signed.public_bytes(pem))
    paths[1].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return paths
