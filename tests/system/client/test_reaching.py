"""What the client says when a proxy or a certificate is in the way. Everything listens on loopback."""

import asyncio
import datetime
import os
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.servers import free_port
from thieves_client.client import Client
from thieves_client.connection.dial import dial
from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError

# Only the proxy would look this name up, and these proxies never do.
BEYOND = Address("thieves.invalid", 443, "certified")


@pytest.fixture
def complaint(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    async def through(proxy, seconds=20):
        monkeypatch.setenv("https_proxy", proxy)
        with pytest.raises(ThievesError) as error:
            await dial(BEYOND, seconds)
        assert "hunter2" not in str(error.value)
        return str(error.value)

    return through


@pytest.mark.parametrize(
    ("proxy", "words"),
    [
        ("socks5://me:hunter2@127.0.0.1:PORT", "through the proxy 127.0.0.1:PORT: "),
        ("http://me:hunter2@127.0.0.1:PORT", "through the proxy 127.0.0.1:PORT: connection refused"),
        ("127.0.0.1:PORT", "write a proxy's address like http://HOST"),
        ("ftp://me:hunter2@127.0.0.1:PORT", "write a proxy's address like"),
        ("http://127.0.0.1:port", "through the proxy http://127.0.0.1:port: write a proxy's address like"),
    ],
)
async def test_a_proxy_that_cannot_be_used_is_named_without_its_password(complaint, proxy, words):
    port = str(free_port())
    assert words.replace("PORT", port) in await complaint(proxy.replace("PORT", port))


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n", "HTTP 407"),
        (b"HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n", "HTTP 403"),
        (b"SSH-2.0\r\n", "valid HTTP response"),
        (b"", "no answer"),
    ],
)
async def test_a_proxy_that_refuses_or_says_nothing_is_named(complaint, answer, words):
    links = []

    def serve(_, writer):
        links.append(writer)
        writer.write(answer)

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as listener:
        proxy = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        said = await complaint(proxy, 20 if answer else 0.2)
        for link in links:
            link.close()
    assert f"the proxy {proxy}" in said
    assert words in said


async def test_an_authority_without_key_usage_is_explained(home, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    own_key, day = ec.generate_private_key(ec.SECP256R1()), datetime.timedelta(days=1)

    def signed(name, public_key, extension, critical):
        issuer, subject = (x509.Name.from_rfc4514_string(f"CN={it}") for it in ("Home", name))
        return (
            x509.CertificateBuilder(issuer, subject, public_key, 1 + critical, now - day, now + day)
            .add_extension(extension, critical)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(public_key), False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key()), False)
            .sign(key, hashes.SHA256())
            .public_bytes(serialization.Encoding.PEM)
        )

    def as_in_python_3_13():
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority = signed("Home", key.public_key(), x509.BasicConstraints(True, None), True)
        context.load_verify_locations(cadata=authority.decode())
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    names = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    (tmp_path / "server.pem").write_bytes(
        signed("localhost", own_key.public_key(), names, False)
        + own_key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    monkeypatch.setattr(ssl, "create_default_context", as_in_python_3_13)
    async with await asyncio.start_server(
        lambda _, link: link.close(), "127.0.0.1", 0, ssl=context
    ) as listener:
        with pytest.raises(ThievesError, match=r"cannot trust .* authority needs keyUsage"):
            await Client(f"wss://localhost:{listener.sockets[0].getsockname()[1]}", "Ana").connect()
