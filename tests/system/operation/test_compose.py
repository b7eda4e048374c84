"""docker-compose.yml, as Compose reads it, and its services run as plain processes on loopback."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from websockets.asyncio.client import connect as open_socket

from tests.support.caddy import Caddy, program
from tests.support.races import accept, finish, start
from tests.support.servers import Redis, Server, clean_environment, free_port
from tests.system.operation.tools import command, eventually, exchange
from thieves_client.connection.dial import Unreachable
from thieves_protocol import codec
from thieves_protocol.invites import parse_invite
from thieves_protocol.messages.race import Options
from thieves_protocol.messages.session import Hello, SignIn

ROOT = Path(__file__).parents[3]
NODES = ("node1", "node2")


def read_services(*more_files, **variables):
    files = [word for file in ("docker-compose.yml", *more_files) for word in ("-f", file)]
    compose = program("docker-compose", "compose")
    words = [compose, *files, "--env-file", os.devnull, "config", "--format", "json"]
    done = subprocess.run(words, cwd=ROOT, env=clean_environment(**variables), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


def test_the_services_fit_together():
    services = read_services()
    proxy, key = services["proxy"], services["key"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["key"]
    assert [(volume["type"], volume["target"]) for volume in services["redis"]["volumes"]] == [
        ("volume", "/data")
    ]
    assert "--appendonly yes --appendfsync always" in " ".join(services["redis"]["command"])
    for name in NODES:
        settings = services[name]["environment"]
        (volume,) = services[name]["volumes"]
        assert (volume["type"], volume["source"]) == ("volume", "data")
        assert f"THIEVES_DATA={volume['target']}\n" in (ROOT / "Dockerfile").read_text()
        assert proxy["environment"][name.upper()] == f"{name}:{settings['THIEVES_PORT']}"
        assert settings["THIEVES_REDIS"] == key["environment"]["THIEVES_REDIS"]
        assert settings["THIEVES_PUBLIC_URL"].endswith(f":{proxy['ports'][0]['published']}")
    assert proxy["environment"]["PORT"] == str(proxy["ports"][0]["target"])
    assert proxy["environment"]["KEY"] == key["command"][-1]
    assert f":{proxy['environment']['HEALTH_PORT']}/healthz" in proxy["healthcheck"]["test"][-1]
    assert key["depends_on"]["node1"]["condition"] == "service_healthy"
    assert key["volumes"][0] in proxy["volumes"]
    assert proxy["environment"]["XDG_DATA_HOME"] == key["volumes"][0]["target"]
    assert (
        f"\nUSER {proxy['user']}\n"
        in (Path(key["build"]["context"]) / key["build"]["dockerfile"]).read_text()
    )
    assert proxy["user"] not in ("0", "root")


def test_a_domain_adds_its_two_ports_and_changes_the_invites():
    services = read_services("deploy/domain.yml", THIEVES_DOMAIN="club.example")
    settings = services["proxy"]["environment"]
    assert {port["published"]: str(port["target"]) for port in services["proxy"]["ports"]} == {
        "4040": settings["PORT"],
        "80": settings["HTTP_PORT"],
        "443": settings["HTTPS_PORT"],
    }
    assert {services[name]["environment"]["THIEVES_PUBLIC_URL"] for name in NODES} == {"https://club.example"}


def test_the_files_that_the_image_copies_are_enough_to_build(tmp_path):
    let_in = (ROOT / ".dockerignore").read_text().split()
    for line in (ROOT / "Dockerfile").read_text().splitlines():
        for name in line.split()[1:-1] if line.startswith("COPY") and "--from" not in line else ():
            assert f"!{name}" in let_in
            (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert "thieves_server/cli.py" in wheel.namelist()


@pytest.fixture
def ports():
    return {name: str(free_port()) for name in ("PORT", "HTTP_PORT", "HTTPS_PORT", "HEALTH_PORT")}


@pytest.fixture
def compose_up(needs_redis, tmp_path, ports):
    """Each service with its own command and variables, but for addresses and paths."""

    @contextlib.contextmanager
    def up(services):
        with contextlib.ExitStack() as stack:
            redis = stack.enter_context(Redis(tmp_path / "redis", *services["redis"]["command"][1:]))
            here = {"THIEVES_HOST": "127.0.0.1", "THIEVES_REDIS": redis.url, "THIEVES_LOG_LEVEL": "debug"}
            nodes = [Server(tmp_path, redis=redis, env=services[it]["environment"] | here) for it in NODES]
            for node in nodes:
                stack.enter_context(node)
            key = tmp_path / "server.pem"
            command(*services["key"]["command"][:-1], key, env={"THIEVES_REDIS": redis.url}, check=True)
            assert key.stat().st_mode & 0o777 == 0o600
            settings = services["proxy"]["environment"] | ports | {"BIND": "127.0.0.1", "KEY": str(key)}
            settings |= {name.upper(): node.place for name, node in zip(NODES, nodes, strict=True)}
            (file,) = [
                volume["source"] for volume in services["proxy"]["volumes"] if volume["type"] == "bind"
            ]
            caddyfile = Path(file).read_text().partition("\n{\n")[2]
            yield redis, nodes, stack.enter_context(Caddy(tmp_path / "proxy", caddyfile, settings))

    return up


@pytest.fixture
def topology(compose_up, ports):
    services = read_services(THIEVES_PUBLIC_URL=f"127.0.0.1:{ports['PORT']}")
    with compose_up(services) as running:
        yield services, *running


def status(port, path):
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        return int(link.recv(100).split()[1])


def proxy_is_healthy(ports):
    return status(ports["HEALTH_PORT"], "/healthz") == 200


@pytest.mark.ci_only
async def test_the_printed_invite_leads_to_a_race_that_outlasts_a_rolling_restart(topology, ports, connect):
    services, redis, nodes, proxy = topology
    await eventually(lambda: proxy_is_healthy(ports))
    assert status(ports["HEALTH_PORT"], "/metrics") == 403
    (invite,) = {node.output.split()[-1] for node in nodes}
    assert parse_invite(invite).address.trust == "pinned"
    ana = await connect(invite, "Ana")
    await ana.open_race(Options(countdown=0))
    bob = await accept(connect, None, "Bob", ana.invite(ana.state.race.join))
    await start(ana, bob)
    assert [node.metric("connections") for node in nodes] == [1, 1]

    for node in nodes:
        drawing = [client.play("draw") for _ in range(10) for client in (ana, bob)]
        assert await asyncio.to_thread(node.terminate) == 0
        await asyncio.gather(*drawing, ana.play("draw"), bob.play("draw"))
        await asyncio.to_thread(node.start)
    assert (ana.state.board.moves, bob.state.board.moves) == (22, 22)
    await finish(ana, bob)
    assert ana.state.verified

    await nodes_see_the_true_address(nodes, f"127.0.0.1:{ports['PORT']}")

    def node_is_healthy():
        words = [sys.executable, *services["node1"]["healthcheck"]["test"][2:]]
        return subprocess.run(words, env={"THIEVES_PORT": str(nodes[0].port)}).returncode == 0

    await eventually(node_is_healthy)
    redis.kill()
    await eventually(lambda: not node_is_healthy() and not proxy_is_healthy(ports))
    with pytest.raises(Unreachable, match="waiting for its store"):
        await connect(invite, "Cy")
    await ana.until(lambda state: state.link == "waiting")

    # Players are still connected, and Docker gives a container ten seconds to stop.
    proxy.process.terminate()
    assert await asyncio.to_thread(proxy.process.wait, 10) == 0


@pytest.mark.ci_only
async def test_a_club_that_gets_a_domain_keeps_its_names_and_old_invites(
    compose_up, ports, connect, monkeypatch
):
    with compose_up(read_services(THIEVES_PUBLIC_URL=f"localhost:{ports['PORT']}")) as (_, nodes, _):
        assert "Browsers cannot check" in nodes[0].output
        old_invite = nodes[0].output.split()[-1]
        await (await connect(old_invite, "Ana")).close()

    domain = f"localhost:{ports['HTTPS_PORT']}"
    with compose_up(read_services("deploy/domain.yml", THIEVES_DOMAIN=domain)) as (_, nodes, proxy):
        proxy.await_certificate("localhost", ports["HTTPS_PORT"])
        monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
        (link,) = re.findall(r"https://\S+", nodes[0].output)
        assert link.startswith(f"https://{domain}/#")
        for way_in in (link, old_invite):
            assert (await connect(way_in, "Ana")).welcome.site == f"https://{domain}"
        async with open_socket(f"wss://{domain}/", origin=f"https://{domain}", proxy=None) as page:
            assert (await exchange(page, Hello(codec.VERSION))).signature == b""


async def nodes_see_the_true_address(nodes, place):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    # Only Linux has a second loopback address by default.
    source = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"
    lie = {"X-Forwarded-For": "192.0.2.1"}
    async with open_socket(
        f"wss://{place}/", ssl=context, proxy=None, additional_headers=lie, local_addr=(source, 0)
    ) as link:
        await exchange(link, Hello(codec.VERSION))
        await exchange(link, SignIn("Eve", bytes(32)))
    assert [event["address"] for node in nodes for event in node.events() if event.get("name") == "Eve"] == [
        source
    ]
