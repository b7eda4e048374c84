"""A server that gets a certificate, or another host name, keeps its players' names."""

import contextlib
import ssl

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.asyncio.server import serve

from tests.support.caddy import tunnel
from tests.support.races import Script, refusal
from tests.support.servers import free_port
from tests.system.operation.tools import certificate, exchange
from thieves_client.connection.dial import Untrusted, dial
from thieves_protocol import codec
from thieves_protocol.address import Address
from thieves_protocol.messages.session import Hello


@pytest.fixture
def domains(server, tmp_path, monkeypatch):
    """Two host names that lead to the server through a proxy."""
    urls = [f"https://{host}:{free_port()}" for host in ("localhost", "127.0.0.1")]
    with tunnel(tmp_path / "proxy", dict.fromkeys(urls, server.port)) as proxy:
        monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
        yield urls


def restart(server, *flags):
    server.terminate()
    server.flags = list(map(str, flags))
    server.start()


async def open_a_race(release, where, name):
    async with Script("race", "--server", where, "--name", name, command=release.client) as script:
        await script.next("invite")


@pytest.mark.ci_only
async def test_names_follow_the_server_whichever_client_filed_them(server, domains, release, connect, home):
    first, second = domains
    await open_a_race(release, server.place, "Ana")
    await open_a_race(release, server.place, "Cy")
    # Cy's name goes to the secret under the host name, so the one under the key is of no use.
    (stale,) = [file for file in home.glob("identities/key-*/*.json") if '"Cy"' in file.read_text()]
    stale.write_text(stale.read_text().replace('"secret":"', '"secret":"stale'))
    restart(server, "--public-url", first)
    await open_a_race(release, first, "Bob")
    (under_host,) = home.glob("identities/host-*")
    (under_host / stale.name).write_text(stale.read_text().replace("stale", ""))

    for name in ("Ana", "Cy"):
        await (await connect(first, name)).close()
    await open_a_race(release, first, "Bob")
    await open_a_race(release, server.place, "Ana")

    restart(server, "--public-url", second)
    for name in ("Ana", "Bob", "Cy"):
        assert (await connect(second, name)).welcome.name == name
    assert (await refusal(connect(second, "Ana", home=home.parent / "stranger"))).code == "name-taken"


async def test_an_old_invite_follows_its_key_to_a_certificate(start_server, connect, tmp_path, monkeypatch):
    server = start_server("--pinned")
    old_invite = server.output.split()[-1]
    await (await connect(old_invite, "Ana")).close()
    cert, key = certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    restart(server, "--cert", cert, "--key", key)
    for way_in in (server.place, old_invite):
        ana = await connect(way_in, "Ana")
        assert ana.welcome.address.trust == "certified"
        await ana.close()

    server.store_flags[1] += "-another"
    restart(server, *server.flags)
    with pytest.raises(Untrusted, match="not the one expected"):
        await connect(old_invite, "Ana")


@contextlib.asynccontextmanager
async def go_between(real, tls, change):
    """A server that answers Hello with what the real one answers to `change(hello)`."""
    trusting = ssl.create_default_context()

    async def relay(client):
        async with open_socket(real.replace("https", "wss"), ssl=trusting, proxy=None) as server:
            hello = change(codec.decode_request(await client.recv()))
            await client.send(codec.encode(await exchange(server, hello)))

    async with serve(relay, "127.0.0.1", 0, ssl=tls) as listening:
        yield Address("127.0.0.1", listening.sockets[0].getsockname()[1], "certified" if tls else "plain")


async def test_the_proof_cannot_be_passed_on(server, domains, tmp_path):
    real = domains[1]
    restart(server, "--public-url", real)
    place = real.removeprefix("https://")
    cert, key = certificate(tmp_path)
    with open(ssl.get_default_verify_paths().cafile, "a") as trusted:
        trusted.write(cert.read_text())
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(cert, key)

    async def known_as(address):
        connection = await dial(address, 30)
        await connection.socket.close()
        return connection.server

    assert (await known_as(Address("127.0.0.1", int(place.split(":")[1]), "certified"))).startswith("key-")
    for change in (lambda hello: hello, lambda hello: Hello(hello.version, hello.nonce, place, id=hello.id)):
        async with go_between(real, tls, change) as certified, go_between(real, None, change) as plain:
            assert await known_as(certified) == "host-127.0.0.1"
            with pytest.raises(Untrusted, match="did not prove its key"):
                await known_as(plain)
