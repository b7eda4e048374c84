"""Behind a proxy that is set up wrongly or well, and who may read the metrics."""

import re
import ssl
from pathlib import Path

import pytest

from tests.support.servers import free_port
from tests.system.operation.nginx import PASS_HOST, PASS_UPGRADE, nginx
from tests.system.operation.test_pages import fetch, status_of_websocket
from thieves_client.client import Client
from thieves_protocol.errors import ThievesError

NAME = "club.example"
PASS = "proxy_pass http://thieves;"


def warnings(server):
    return [event for event in server.events() if event["level"] == "warning"]


@pytest.fixture
def named(start_server):
    return start_server("--plain", "--public-url", f"https://{NAME}", "--trusted-proxy", "127.0.0.1")


def test_a_host_that_nginx_has_replaced_is_named_in_the_answer_and_the_log(named, tmp_path):
    with nginx(tmp_path, port := free_port(), PASS, named):
        for _ in range(2):
            status, _, body = fetch(port, "/", Host=NAME)
    assert (status, b"proxy_set_header Host" in body, b"--public-url" in body) == (403, True, False)
    (said,) = warnings(named)
    assert (said["host"], "proxy_set_header Host" in said["advice"]) == ("thieves", True)


async def test_a_dropped_upgrade_is_named_to_a_terminal_and_in_the_log(named, tmp_path, home):
    for forgotten in ("", *re.findall(r"[^;]+;", PASS_UPGRADE)):
        partly = PASS_UPGRADE.replace(forgotten, "") if forgotten else ""
        with nginx(tmp_path, port := free_port(), PASS + PASS_HOST + partly, named):
            assert await status_of_websocket(port, NAME, f"https://{NAME}") == 426
            with pytest.raises(ThievesError, match="dropped this websocket's Upgrade header"):
                async with Client(f"ws://127.0.0.1:{port}", "Ana", home=home):
                    pass
    (said,) = warnings(named)
    assert ("Upgrade" in said["event"], "proxy_http_version 1.1" in said["advice"]) == (True, True)


async def test_a_page_under_a_name_that_the_server_was_not_given_is_logged(server, tmp_path):
    with nginx(tmp_path, port := free_port(), f"proxy_pass http://{server.place}; {PASS_UPGRADE}"):
        assert await status_of_websocket(port, NAME, f"https://{NAME}") == 403
    (said,) = warnings(server)
    assert (said["origin"], "--public-url" in said["advice"]) == (f"https://{NAME}", True)


async def test_the_documented_settings_for_nginx_work(named, tmp_path):
    guide = (Path(__file__).parents[3] / "docs/host/tls.md").read_text()
    settings = re.search(r"```nginx\nlocation / \{(.*?)\}\n```", guide, re.DOTALL)[1]
    with nginx(tmp_path, port := free_port(), settings.replace("127.0.0.1:4040", "thieves"), named):
        assert await status_of_websocket(port, NAME, f"https://{NAME}") == 101
        assert [fetch(port, path, Host=NAME)[0] for path in ("/", "/metrics")] == [200, 403]
        assert fetch(port, "/metrics", Host="localhost")[0] == 403
    assert warnings(named) == []


def test_a_proxy_that_is_not_trusted_is_logged_once(server):
    fetch(server.port, "/")
    assert warnings(server) == []
    for _ in range(3):
        fetch(server.port, "/", **{"X-Forwarded-For": "192.0.2.1"})
    (said,) = warnings(server)
    assert ("--trusted-proxy" in said["event"], said["proxy"]) == (True, "127.0.0.1")


def test_without_a_token_only_direct_callers_on_this_machine_get_metrics(server):
    for host in (server.place, "localhost", "[::1]:4040"):
        assert fetch(server.port, "/metrics", Host=host)[0] == 200
    for headers in (
        {"Host": "rebound.example"},
        {"Host": "192.0.2.1"},
        *({name: "127.0.0.1"} for name in ("X-Forwarded-For", "X-Real-IP", "Forwarded", "Via")),
    ):
        assert fetch(server.port, "/metrics", **headers)[0] == 403


@pytest.mark.parametrize("settings", ["", PASS_UPGRADE])
def test_metrics_do_not_pass_an_nginx_that_adds_no_header_of_its_own(server, tmp_path, settings):
    with nginx(tmp_path, port := free_port(), f"proxy_pass http://{server.place}; {settings}"):
        assert [fetch(port, path)[0] for path in ("/healthz", "/metrics")] == [200, 403]


def test_behind_a_tunnel_that_passes_tls_through_nobody_counts_as_direct(start_server):
    server, tls = start_server("--public-url", NAME), ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    assert [fetch(server.port, path, tls)[0] for path in ("/healthz", "/metrics")] == [200, 403]
