"""deploy/install.sh on a clean Debian. Only `make test-install` runs this: pytest passes over its name."""

import asyncio
import contextlib
import http.client
import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
import segno

from tests.install.machine import ADDRESS, DOMAIN, TOOLS, Machine, Pebble, listens, make_network, wait_for
from tests.support.races import start
from thieves_client.client import Client
from thieves_protocol.errors import Refusal
from thieves_protocol.local import STORE_FORMAT
from thieves_protocol.messages.race import Done, Options

pytestmark = pytest.mark.timeout(1200)

SCRIPT = "thieves/deploy/install.sh"
INSTALL = f"{SCRIPT} {DOMAIN}"
UNIT = "/etc/systemd/system/thieves.service"
CADDYFILE = "/etc/caddy/Caddyfile"
IMPORT = "import /etc/caddy/thieves*.caddy"
APT = "apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install"
CRASHES_SOON = "await asyncio.sleep(2); raise SystemExit('a broken release')"


@pytest.fixture(scope="module")
def pebble(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pebble")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if re.match(r"THIEVES_|\w+_PROXY$", name.upper())]:
            patch.delenv(name)
        make_network(folder)
        pebble = Pebble(folder)
        patch.setenv("SSL_CERT_FILE", str(pebble.trusted))
        yield pebble
    pebble.process.kill()
    pebble.process.wait()


@pytest.fixture
async def machine(pebble):
    folder = Path(tempfile.mkdtemp(prefix="machine-", dir=TOOLS))
    machine = Machine(folder, pebble)
    try:
        await machine.boot()
        yield machine
        # pytest shows this if the test has failed.
        print((await machine.attempt("journalctl -n 80 -u 'thieves*' -u caddy"))[1])
    finally:
        await machine.cut_power()
        shutil.rmtree(folder)


@pytest.fixture
async def connect(machine, tmp_path):
    """Each name has a computer of its own, which keeps its secrets."""
    async with contextlib.AsyncExitStack() as clients:

        async def connect(name, invite=None):
            client = Client(
                None if invite else f"https://{DOMAIN}", name, invite=invite, home=tmp_path / name
            )
            await clients.enter_async_context(client)
            if invite:
                await client.accept()
            return client

        yield connect


def get(path):
    with contextlib.closing(http.client.HTTPSConnection(DOMAIN, timeout=20)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


def labelled(label, printed):
    return re.search(rf"^{label}: +(\S+)$", printed, re.MULTILINE)[1]


async def begin_a_race(ana, connect, bobs_invite):
    await (await connect("Bob", bobs_invite)).close()
    await ana.open_race(Options(players=2, countdown=0, limit=3_600_000))
    bob = await connect("Bob", ana.invite(ana.state.race.join))
    await start(ana, bob)
    return bob


@contextlib.asynccontextmanager
async def moving(client):
    """Moves all the while. A board's step counts its moves, so one that was lost would show."""
    stop = asyncio.Event()

    async def move():
        step, last = client.state.board.step, False
        while not last:
            last = stop.is_set()
            # A draw cannot be undone, so it serves only to find a move that can.
            move = next((it for it in client.state.board.legal if it != "draw"), None)
            for each in (move, "undo") if move else ("draw",):
                step += 1
                assert (await client.play(each)).step == step
                # This is a player's pace, which keeps within the server's rate limit.
                await asyncio.sleep(0.1)

    mover = asyncio.create_task(move())
    try:
        yield
        stop.set()
        await asyncio.wait_for(mover, 60)
    finally:
        mover.cancel()


async def finish(*racers):
    for racer in racers:
        await racer.send(Done())
    result = await racers[0].until(lambda state: state.result)
    assert {place.name for place in result.places} == {racer.name for racer in racers}


def a_release(machine, name, code="", new_format=True):
    """The command that installs a copy of this project, which runs the code once it serves."""
    copy = machine.copy_project(name)
    serving, line = copy / "server/thieves_server/app/serving.py", "await stopping.wait()"
    assert serving.read_text().count(line) == 1
    serving.write_text(serving.read_text().replace(line, f"{code}\n        {line}"))
    with (copy / "protocol/thieves_protocol/local.py").open("a") as file:
        file.write(f"STORE_FORMAT += {new_format}\n")
    return f"{name}/deploy/install.sh {DOMAIN}"


async def fails_after_its_trial(machine, new_format):
    command = a_release(machine, f"sly-{new_format}", new_format=new_format)
    # On the real data only, it would take moves for a while, and then fails a check of its health.
    check = "ExecStartPost=sh -c 'test $STATE_DIRECTORY != /var/lib/thieves || { sleep 3; false; }'"
    unit = machine.path(f"/root/sly-{new_format}/deploy/thieves.service")
    unit.write_text(unit.read_text().replace("ExecStartPost=touch", f"{check}\nExecStartPost=touch"))
    assert "The old one is running again" in await machine.refuses(command)
    await machine.run("rm -rf /var/lib/thieves-before-restore-*")


async def store_format(machine):
    read = "import sqlite3, sys; print(int(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchone()[0]))"
    query = "SELECT value FROM records WHERE key = 'format'"
    words = ["python3", "-c", read, "/var/lib/thieves/thieves.sqlite", query]
    return int(await machine.run(f"runuser -u thieves -- {shlex.join(words)}"))


async def interrupted(machine, words, number):
    """Runs the script until it has printed these words."""
    process = await machine.start(INSTALL)
    await process.stdout.readuntil(words.encode())
    os.killpg(process.pid, number)
    await process.communicate()
    assert process.returncode != 0


async def server_process(machine):
    return int(await machine.run("systemctl show --value -p MainPID thieves"))


async def assert_private(connect):
    with pytest.raises(Refusal, match="invite"):
        await connect("Stranger")


async def assert_tidy(machine):
    release = re.search(r"release-[\d-]+", machine.path(UNIT).read_text())[0]
    assert (await machine.run("ls /opt/thieves")).split() == ["bin", release]
    assert await machine.run("ls -d /var/lib/thieves*") == "/var/lib/thieves\n"


async def test_a_club_from_its_first_day_to_its_removal(machine, connect):
    machine.write(f"{UNIT}.d/mine.conf", "[Service]\nEnvironment=THIEVES_LOG_LEVEL=debug\n")
    await interrupted(machine, "Installing Thieves", signal.SIGKILL)
    shown = await machine.run_on_a_terminal(f"{SCRIPT} https://Club.Example/")
    invites = await machine.run("thieves-server invites")
    link, code = labelled("organiser link", invites), io.StringIO()
    segno.make_qr(link).terminal(code, compact=True)
    assert link.startswith(f"https://{DOMAIN}/") and link in shown and code.getvalue() in shown
    assert [get(path) for path in ("/", "/healthz", "/metrics")] == [200, 200, 403]
    assert not listens(4040, ADDRESS) and not listens(4041, ADDRESS)
    assert await machine.run(f"stat -c %U /proc/{await server_process(machine)}/") == "thieves\n"
    await assert_private(connect)

    ana = await connect("Ana", link)
    assert (ana.welcome.role, ana.welcome.address.trust) == ("organiser", "certified")
    bob = await begin_a_race(ana, connect, labelled("player link", invites))
    assert re.search(rf"signed in.*{ADDRESS}", await machine.run("journalctl -u thieves"))

    async with moving(ana):
        await machine.reboot()
    wait_for(lambda: list(machine.path("/var/lib/thieves/backups").glob("*/*.backup")))

    async with moving(ana):
        before = await server_process(machine)
        printed = await machine.refuses(a_release(machine, "broken", CRASHES_SOON))
        assert "a broken release" in printed and "left as it was" in printed
        assert (await server_process(machine), await store_format(machine)) == (before, STORE_FORMAT)
        await assert_tidy(machine)

        for new_format in (False, True):
            await fails_after_its_trial(machine, new_format)
            assert await store_format(machine) == STORE_FORMAT
        await assert_tidy(machine)

        await interrupted(machine, "Trying the new version", signal.SIGINT)
        process = await machine.start(INSTALL)
        await process.stdout.readuntil(b"Trying the new version")
        assert "already running" in await machine.refuses(INSTALL)
        await machine.cut_power()
        await process.communicate()
        await machine.boot()

    async with moving(ana):
        printed = await machine.run(a_release(machine, "newer"))
    assert await store_format(machine) == STORE_FORMAT + 1
    await assert_tidy(machine)
    assert await machine.run("thieves-server invites") == invites
    for secret in (link.partition("#")[2], labelled("organiser invite", invites)):
        assert secret not in printed + await machine.run("journalctl --all")
    await finish(ana, bob)

    assert "2 players" in await machine.run("thieves-server backup club.backup")
    await connect("Cy", labelled("player link", invites))
    before = await server_process(machine)
    assert "not a Thieves backup" in await machine.refuses("thieves-server restore /etc/hosts")
    assert await server_process(machine) == before
    assert "Restored 2 players" in await machine.run("thieves-server restore club.backup")
    await machine.refuses("thieves-server reset Cy")
    assert (await connect("Ana")).welcome.role == "organiser"
    reset = json.loads(await machine.run("thieves-server reset Bob --json 2>/dev/null"))
    assert (await connect("New phone", reset["link"])).welcome.name == "Bob"
    await assert_private(connect)
    first = min(machine.path("/var/lib/thieves/backups").glob("before-install-*"))
    assert "2 players" in await machine.run(f"thieves-server restore /var/lib/thieves/backups/{first.name}")

    guide = (TOOLS.parents[1] / "docs/host/club-server.md").read_text()
    await machine.run("set -e\n" + re.search(r"## Removing it.*?```sh\n(.*?)```", guide, re.DOTALL)[1])
    assert await machine.run("find /etc /opt /usr/local /var/lib -iname '*thieves*'") == ""
    assert not any(map(listens, (80, 443, 4041)))


async def test_it_takes_over_a_private_server_of_the_earlier_release(machine, connect, tmp_path):
    guide = (TOOLS / "earlier/docs/hosting.md").read_text()
    unit = re.search(r"```ini\n(.*?)```", guide, re.DOTALL)[1]
    machine.write(UNIT, unit.replace("Environment=", "Environment=THIEVES_PRIVATE=true THIEVES_GUESTS=true "))
    venv = re.search(r"^python3 -m venv .*", guide, re.MULTILINE)[0]
    await machine.run(f"{APT} python3-venv && cd earlier && {venv} && useradd --system thieves")
    # Dee's terminal stays at the earlier release.
    await machine.run("cp -a /opt/thieves/lib/python3*/site-packages terminal")
    await machine.run("systemctl enable --now thieves")
    wait_for(lambda: listens(4040))
    invites = await machine.run(
        "runuser -u thieves -- /opt/thieves/bin/thieves-server invites --data /var/lib/thieves"
    )
    player = labelled("player invite", invites)

    async def earlier_terminal(name, invite):
        """Signs in with the earlier release, and gives the role."""
        script = f"""import asyncio, pathlib
from thieves_client.client import Client
async def main():
    async with Client(name={name!r}, invite={invite!r}, home=pathlib.Path({name!r})) as client:
        print(client.welcome.role, end="")
asyncio.run(main())"""
        return await machine.run(f"PYTHONPATH=terminal python3 -c {shlex.quote(script)}")

    assert await earlier_terminal("Dee", player) == "player"
    assert await earlier_terminal("Ana", labelled("organiser invite", invites)) == "organiser"
    # Ana upgrades hers, and keeps its files.
    shutil.copytree(machine.path("/root/Ana"), tmp_path / "Ana")
    ana = await connect("Ana", labelled("organiser invite", invites))
    bob = await begin_a_race(ana, connect, player)

    async with moving(ana):
        assert "left as it was" in await machine.refuses(a_release(machine, "broken", CRASHES_SOON))
        await fails_after_its_trial(machine, new_format=False)
        assert await store_format(machine) == 2
        assert "port 4040" in await machine.run(INSTALL)
    assert await store_format(machine) == STORE_FORMAT
    await assert_tidy(machine)
    await assert_private(connect)
    assert get("/") == 200

    async with moving(ana):
        await machine.run(INSTALL)
        await machine.reboot()
    # The server has kept its option, by which a race's invite admits a guest.
    await connect("Guest", ana.invite(ana.state.race.watch))
    await finish(ana, bob)
    assert await earlier_terminal("Dee", player) == "player"
    assert (await connect("Eli", player)).welcome.role == "player"
    by_domain = (await connect("Ana")).welcome
    assert (by_domain.role, by_domain.address.port) == ("organiser", 443)


async def test_each_check_refuses_and_changes_nothing(machine):
    async def refusal(command=INSTALL):
        listing = "find /etc /opt /usr /var/lib -xdev -printf '%p %T@ %s\n' | sort | md5sum"
        before = await machine.run(listing)
        printed = await machine.refuses(command)
        assert await machine.run(listing) == before
        return printed

    assert "Usage" in await refusal(SCRIPT)
    assert "Usage" in await refusal(f"{INSTALL} --force")
    mistakes = ["", "club", "192.0.2.10", "club.example:443", "club.example/a", "club..example", "-a.example"]
    mistakes += ["a b.example", "*.example", "ftp://club.example", "klüb.example", "club.example\na.example"]
    for typed in (*mistakes, "a" * 64 + ".example", "abc." * 63 + "example"):
        assert "is not a host name" in await refusal(f"{SCRIPT} {shlex.quote(typed)}")
    for typed in ("Elsewhere.Example", "elsewhere.example.", "HTTPS://elsewhere.example./"):
        expected = f"elsewhere.example leads to 192.0.2.99, and this machine is {ADDRESS}."
        assert (await refusal(f"{SCRIPT} {typed}")).startswith(expected)
    assert "half.example leads to 2001:db8::99," in await refusal(f"{SCRIPT} half.example")
    assert "nowhere.example leads to no address" in await refusal(f"{SCRIPT} nowhere.example")

    await machine.run("cp -r thieves /tmp")
    assert "as root" in await refusal(f"runuser -u nobody -- /tmp/{INSTALL}")

    # Debian has only one Python, so this one gives the answer of Ubuntu 22.04's.
    machine.write("/usr/bin/python3", "#!/bin/sh\necho Python 3.10.12\n", 0o755)
    printed = await refusal(f"{SCRIPT} elsewhere.example --no-dns-check")
    assert "has Python 3.10.12, and Thieves needs 3.11" in printed and "leads to" not in printed
    machine.path("/usr/bin/python3").unlink()

    for port in (80, 443, 4041):
        await machine.run(f"systemd-run -u other systemd-socket-activate -l {port} true")
        wait_for(lambda port=port: subprocess.check_output(["ss", "-Hltn", f"sport = :{port}"]))
        assert f"Port {port} is in use by systemd-socket" in await refusal()
        await machine.run("systemctl stop other")

    for flags, advice in (
        ("--data /srv/club", "does not keep its data"),
        ("--redis redis://a", "has --redis"),
    ):
        machine.write(UNIT, f"[Service]\nExecStart=/opt/thieves/bin/thieves-server run {flags}\n")
        await machine.run("systemctl daemon-reload")
        assert advice in await refusal()
    machine.write(f"{UNIT}.d/mine.conf", "[Service]\nExecStart=\nExecStart=/bin/true\n")
    assert "mine.conf sets ExecStart" in await refusal()
    await machine.run(f"rm -r {UNIT} {UNIT}.d && {APT} caddy && systemctl start caddy")

    other = "/etc/systemd/system/caddy.service.d/other.conf"
    machine.write(other, "[Service]\nExecStart=\nExecStart=/usr/bin/caddy run --resume\n")
    await machine.run("systemctl daemon-reload")
    assert "Caddy's service has someone else's configuration" in await refusal()
    await machine.run(f"rm {other} && systemctl daemon-reload")

    theirs = 'http://localhost {\n\trespond "their site"\n}\n'
    machine.write(CADDYFILE, theirs)
    printed = await refusal()
    assert f"{CADDYFILE} is someone else's" in printed and IMPORT in printed

    # The advice works, and their site lives beside the club's, even after a run with the wrong domain.
    machine.write(CADDYFILE, f"{IMPORT}\n{theirs}")
    assert "has no certificate yet" in await machine.refuses(f"{SCRIPT} elsewhere.example --no-dns-check")
    await machine.run(INSTALL)
    assert machine.path(CADDYFILE).read_text() == f"{IMPORT}\n{theirs}"
    assert (get("/"), await machine.run("curl -s http://localhost")) == (200, "their site")
