"""Starting a node: its settings, TLS, Redis URLs, pages and log."""

import base64
import json
import logging
import socket
import sqlite3
from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis as RedisClient

from tests.support.races import accept, finish, racing, refusal, seated
from tests.support.servers import Redis, Server, free_port
from tests.system.operation.tools import certificate, command, complaint, exchange, websocket
from thieves_client.connection.dial import Untrusted
from thieves_protocol.invites import parse_invite
from thieves_protocol.messages.race import Join, Say
from thieves_protocol.messages.session import MoveIdentity
from thieves_server.commands.run import run
from thieves_server.runtime import logging as server_logging


@pytest.mark.ci_only
def test_the_help_and_a_suggestion_know_the_commands_of_every_module():
    listed = command("--help").stdout.decode().partition("Commands:")[2].split()
    assert {"deal", "run", "backup", "invites"} <= set(listed)
    assert "'invites'" in complaint("invtes")


def test_every_option_is_in_the_manual_and_is_a_variable_too(monkeypatch, tmp_path, home, request):
    manual = (request.config.rootpath / "docs/host/server.md").read_text()
    file = tmp_path / "file"
    file.touch()
    texts = {"log_level": "debug", "cert": str(file), "key": str(file), "keep_replays": "90d"}

    def settings(*words):
        context = run.make_context("run", list(words))
        return context.params | context.meta

    defaults = settings()
    for option in run.params:
        (flag,) = option.opts
        assert f"`{flag}`" in manual
        text = "true" if option.is_flag else texts.get(option.name, "0.5" if "pace" in flag else "37")
        typed = settings(flag) if option.is_flag else settings(flag, text)
        with monkeypatch.context() as patch:
            patch.setenv("THIEVES_" + flag[2:].upper().replace("-", "_"), text)
            assert settings() == typed != defaults


@pytest.mark.ci_only
def test_what_stops_a_start_is_one_line(tmp_path):
    data = ["run", "--data", tmp_path / "data"]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in complaint(*data, "--port", taken.getsockname()[1])
    place = f"127.0.0.1:{free_port()}"
    line = complaint("run", env={"THIEVES_REDIS": f"redis://:hunter2@{place}/0"})
    assert (f"cannot reach Redis at {place}" in line, "hunter2" in line) == (True, False)
    assert "%2F" in complaint("run", "--redis", f"redis://:{free_port()}/abc=@{place}/0")
    assert "THIEVES_MAX_RATE" in complaint(*data, env={"THIEVES_MAX_RATE": "fast"})
    (tmp_path / "junk").write_text("junk")
    assert "matching pair" in complaint(*data, "--cert", tmp_path / "junk")


@pytest.mark.ci_only
def test_data_of_a_newer_format_is_refused_untouched(start_server, either_store):
    server = start_server(redis=either_store)
    server.terminate()
    if either_store:
        store = RedisClient.from_url(either_store.url)
        store.hset("thieves:{records}:values", "format", 9)
    else:
        store = sqlite3.connect(server.folder / "data/thieves.sqlite", isolation_level=None)
        store.execute("UPDATE records SET value = x'39' WHERE key = 'format'")
    store.close()
    folder = either_store.folder / "appendonlydir" if either_store else server.folder / "data"
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    for words in (["run", "--port", 0], ["invites", "--rotate", "all"]):
        assert "format 9" in complaint(*words, *server.store_flags)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


async def test_redis_with_a_password_and_tls(needs_redis, start_server, connect, tmp_path):
    (cert, key), port, password = certificate(tmp_path), free_port(), "p@ss/w#rd"
    tls = ["--tls-port", port, "--tls-cert-file", cert, "--tls-key-file", key, "--tls-auth-clients", "no"]
    with Redis(tmp_path / "redis", "--port", 0, *tls, "--requirepass", password) as redis:
        untrusting = f"rediss://:{quote(password, safe='')}@127.0.0.1:{port}/3"
        redis.url = f"{untrusting}?ssl_ca_certs={cert}"
        nodes = [start_server("--log-level", "debug", redis=redis) for _ in range(2)]
        assert len((await finish(*await racing(connect, nodes))).places) == 2
        assert "certificate verify failed" in complaint("run", "--redis", untrusting)
        assert "password" in complaint("run", "--redis", redis.url.replace("p%40ss", "wrong"))
        assert "ss%2F" not in nodes[0].log and password not in nodes[0].log


@pytest.mark.ci_only
async def test_a_store_stays_private_until_it_is_opened(start_server, either_store, connect):
    server = start_server("--private", redis=either_store)
    # Compose passes the variable on as false when the host has not set it.
    for flags, env in (([], {}), ([], {"THIEVES_PRIVATE": "false"})):
        server.terminate()
        server = start_server(*flags, redis=either_store, env=env)
        assert (await refusal(connect(server, "Stranger"))).code == "private"
    server.terminate()
    assert "--open cannot be combined" in complaint("run", *server.store_flags, "--open", "--private")
    for flags in (["--open"], []):
        with Server(server.folder, *flags, redis=either_store) as opened:
            await (await connect(opened, "Stranger")).close()


async def test_a_given_certificate_is_checked_against_the_authorities(
    start_server, connect, tmp_path, monkeypatch
):
    cert, key = certificate(tmp_path)
    server = start_server("--cert", cert, "--key", key)
    invite = server.output.split()[-1]
    with pytest.raises(Untrusted, match=r"self.signed"):
        await connect(invite, "Ana")
    monkeypatch.setenv("SSL_CERT_FILE", str(cert))
    await connect(invite, "Ana")
    ana, _ = await racing(connect, server)
    assert parse_invite(ana.invite(ana.state.race.watch)).address.trust == "certified"


async def test_an_invite_with_a_fingerprint_opens_no_other_server(start_server, connect):
    server = start_server("--pinned")
    (ana,) = await seated(connect, server.output.split()[-1], ("Ana",), players=2)
    invite = ana.invite(ana.state.race.join)
    await accept(connect, None, "Bob", invite)
    server.kill()
    server.store_flags[1] += "-impostor"
    server.start()
    with pytest.raises(Untrusted, match="not the one expected"):
        await connect(None, "Cy", invite=invite)


async def test_plain_behind_a_proxy_gives_out_the_public_address(start_server, connect):
    server = start_server(env={"THIEVES_PLAIN": "1", "THIEVES_PUBLIC_URL": "wss://club.example"})
    (ana,) = await seated(connect, server, ("Ana",), players=2)
    for invite in (server.output.split()[-1], ana.invite(ana.state.race.join)):
        assert parse_invite(invite).address.url == "wss://club.example:443/"


async def test_metrics_count_what_happens(server, connect):
    ana, _ = await racing(connect, server)
    await ana.play("draw")
    await refusal(ana.play("undo"))
    families = text_string_to_metric_families(server.get("/metrics")[1])
    values = {sample.name: sample.value for family in families for sample in family.samples}
    counted = [
        values[f"thieves_{name}"] for name in ("moves_total", "refusals_total", "connections", "races")
    ]
    assert counted == [1, 1, 2, 1]
    assert server.get("/other")[0] == 404


@pytest.mark.parametrize("token", [None, "sesame"])
def test_a_private_server_shows_metrics_only_for_its_token(start_server, token):
    server = start_server("--private", *["--metrics-token", token] * bool(token))
    for guess in ("Bearer", "Bearer None", "Bearer sesam\xe9", "sesame"):
        assert server.get("/metrics", Authorization=guess)[0] == 403
    assert server.get("/metrics")[0] == 403
    assert server.get("/metrics", Authorization="Bearer sesame")[0] == (200 if token else 403)
    assert server.get("/healthz") == (200, "ok\n")


async def test_the_log_is_json_and_holds_no_secret(start_server, connect, home):
    server = start_server("--private", "--log-level", "debug", "--metrics-token", "sesame")
    invites = list(server.invites.values())
    for name in ("Ana", "Bob\x1b[2J"):
        await connect(None, name, invite=invites[0])
    ana, bob = await racing(connect, server, ("Ana", "Bob[2J"))
    race, moving = ana.state.race, await bob.send(MoveIdentity())
    await ana.send(Say("between us"))
    await refusal(ana.send(Join(b"mistyped")))
    async with websocket(server, "192.0.2.1") as stranger:
        await exchange(stranger, b"\xc1between us")
    seed = (await finish(ana, bob)).seed
    server.terminate()

    codes = [seed, race.join, race.watch, moving.code, *(parse_invite(invite).code for invite in invites)]
    spellings = [
        form for code in codes for form in (code.hex(), repr(code)[2:-1], base64.b64encode(code).decode())
    ]
    secrets = [json.loads(file.read_text()).get("secret") for file in home.glob("identities/*/*.json")]
    secrets = list(filter(None, secrets))
    assert len(secrets) == 2
    events = [json.loads(line) for line in server.log.splitlines()]
    for secret in (*spellings, *secrets, *invites, "sesame", "between us", "\x1b", "192.0.2.1"):
        assert not any(secret in str(value) for event in events for value in event.values())
    assert {"listening", "signed in", "race opened", "draining"} <= {event["event"] for event in events}


def test_a_failure_is_logged_by_its_place_and_never_by_its_text(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", True)
    server_logging.start("info")
    with pytest.raises(KeyError) as raised:
        raise KeyError("hunter2")
    server_logging.bug(raised.value)
    logging.getLogger("asyncio").error("Task exception was never retrieved\nfuture: %r", raised.value)
    log = capsys.readouterr().err
    ours, theirs = map(json.loads, log.splitlines())
    assert (ours["error"], theirs["event"]) == ("KeyError", "Task exception was never retrieved")
    assert (__file__ in ours["trace"][0], "hunter2" in log) == (True, False)
