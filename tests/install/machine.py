"""A rented machine under systemd-nspawn, and the authority that certifies it."""

import asyncio
import json
import os
import pty
import shutil
import socket
import ssl
import subprocess
import time
import urllib.request
from pathlib import Path

import psutil

from tests.support.programs import ROOT

TOOLS = ROOT / ".tools" / "install"
DOMAIN, ADDRESS = "club.example", "192.0.2.10"
HOSTS = f"""127.0.0.1 localhost
{ADDRESS} {DOMAIN}
192.0.2.99 elsewhere.example
{ADDRESS} half.example
2001:db8::99 half.example
"""
_AUTHORITY = "https://localhost:14000/dir"
_REBOOTED = 133


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value


def listens(port, address="127.0.0.1"):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def make_network(folder):
    """The machine, the authority and the players share one network namespace, which leads nowhere."""
    private = os.readlink("/proc/self/ns/mnt") != os.readlink(f"/proc/{os.getppid()}/ns/mnt")
    addresses = [it for each in psutil.net_if_addrs().values() for it in each if it.family == socket.AF_INET]
    assert private and not addresses, "run this with `make test-install`"
    (folder / "hosts").write_text(HOSTS)
    subprocess.run(["mount", "--bind", folder / "hosts", "/etc/hosts"], check=True)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    subprocess.run(["ip", "address", "add", ADDRESS, "dev", "lo"], check=True)


class Pebble:
    """`trusted` has the certificate of its own port, and the root of those that it issues."""

    def __init__(self, folder):
        own, key, self.trusted = folder / "own.pem", folder / "key.pem", folder / "trusted.pem"
        request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
        subprocess.run(
            ["openssl", *request.split(), "-out", own, "-keyout", key], check=True, capture_output=True
        )
        ports = {"listenAddress": "127.0.0.1:14000", "managementListenAddress": "127.0.0.1:15000"}
        settings = {"httpPort": 80, "tlsPort": 443, "certificate": str(own), "privateKey": str(key)}
        (folder / "pebble.json").write_text(json.dumps({"pebble": ports | settings}))
        with (folder / "pebble.log").open("w") as log:
            self.process = subprocess.Popen(
                [TOOLS / "pebble/usr/bin/pebble", "-config", folder / "pebble.json"],
                env={"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0", "PEBBLE_AUTHZREUSE": "0"},
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: listens(14000) and listens(15000))
        context = ssl.create_default_context(cafile=own)
        with urllib.request.urlopen("https://localhost:15000/roots/0", context=context) as root:
            self.trusted.write_bytes(own.read_bytes() + root.read())


class Machine:
    """It has this project in /root/thieves and the release 3a1ff4f in /root/earlier, and no Python."""

    def __init__(self, folder, pebble):
        self.root, self._console = folder / "root", folder / "console.log"
        subprocess.run(["cp", "-a", TOOLS / "root", self.root], check=True)
        self.copy_project("thieves")
        shutil.copytree(TOOLS / "earlier", self.root / "root/earlier")
        self.write("/etc/hostname", "rented\n")
        self.write("/etc/hosts", HOSTS)
        self.write("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n")
        self.write("/etc/apt/sources.list", "deb [trusted=yes] file:/srv/debs ./\n")
        self.write("/etc/pip.conf", "[global]\nno-index = true\nfind-links = /srv/wheels\n")
        self.write("/usr/local/share/ca-certificates/pebble.crt", pebble.trusted.read_text())
        # Caddy's options must come first, and this name sorts before the script's own file.
        self.write("/etc/caddy/thieves-authority.caddy", f"{{\n\tacme_ca {_AUTHORITY}\n}}\n")

    def path(self, name):
        return self.root / name.lstrip("/")

    def write(self, name, text, mode=0o644):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(text)
        self.path(name).chmod(mode)

    def copy_project(self, name):
        copy = self.root / "root" / name
        for folder in ("client", "deploy", "protocol", "server"):
            shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
        for file in ("LICENSE", "README.md", "constraints.txt", "pyproject.toml"):
            shutil.copy(ROOT / file, copy)
        return copy

    async def boot(self):
        flags = "--boot --resolv-conf=off --register=no --keep-unit --link-journal=no --console=read-only"
        # Without this capability, a service cannot have a network of its own.
        flags += " --capability=CAP_NET_ADMIN"
        shared = [f"--bind-ro={TOOLS / name}:/srv/{name}" for name in ("debs", "wheels")]
        with self._console.open("a") as log:
            command = ["systemd-nspawn", "-D", self.root, *flags.split(), *shared]
            self._nspawn = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

        def init():
            assert self._nspawn.poll() is None, self._console.read_text()
            return next((it for it in self._nspawn.children() if it.name() == "systemd"), None)

        self._init = wait_for(init)
        wait_for(lambda: Path(f"/proc/{self._init.pid}/root/run/systemd/private").exists())
        assert await self.run("systemctl is-system-running --wait || systemctl --failed") == "running\n"

    async def reboot(self):
        await self.attempt("systemctl reboot")
        assert await asyncio.to_thread(self._nspawn.wait, 120) == _REBOOTED
        await self.boot()

    async def cut_power(self):
        self._init.kill()
        await asyncio.to_thread(self._nspawn.wait, 120)

    async def start(self, command, output=subprocess.PIPE):
        """The command runs as root, and leads a process group of its own."""
        return await asyncio.create_subprocess_exec(
            *("nsenter", "--all", "--target", str(self._init.pid), "bash", "-c", f"cd; {command}"),
            env={"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output if output != subprocess.PIPE else subprocess.STDOUT,
            start_new_session=True,
        )

    async def attempt(self, command):
        process = await self.start(command)
        printed, _ = await process.communicate()
        return process.returncode, printed.decode()

    async def run(self, command):
        status, printed = await self.attempt(command)
        assert status == 0, printed
        return printed

    async def refuses(self, command):
        status, printed = await self.attempt(command)
        assert status != 0, printed
        return printed

    async def run_on_a_terminal(self, command):
        screen, device = pty.openpty()
        process = await self.start(command, device)
        os.close(device)
        shown = await asyncio.to_thread(_read_until_closed, screen)
        assert await process.wait() == 0, shown
        return shown


def _read_until_closed(screen):
    shown = b""
    try:
        while chunk := os.read(screen, 4096):
            shown += chunk
    except OSError:
        # Linux ends a terminal's output with an error.
        os.close(screen)
    return shown.decode().replace("\r\n", "\n")
