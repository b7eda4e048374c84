"""A tunnel for one evening: the user's own cloudflared, kept running for as long as it is wanted."""

import asyncio
import contextlib
import json
import platform
import re
import shutil
import socket
import ssl
import subprocess
import urllib.request
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from thieves_protocol.address import is_loopback
from thieves_protocol.errors import ThievesError
from thieves_protocol.text import plain

# cloudflared takes the shell's place. The rest of its group ends it when the server's end of the pipe closes,
# which the system does even for a server that is killed.
_TIED_TO_THE_SERVER = 'exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@" </dev/null 3<&-'
_FIRST_TRIES = 3
_LOOK_EVERY_SECONDS = 0.25
# A new name can take several times as long to be known as the tunnel took to connect.
_PATIENCE_FOR_THE_NAME = 4
_NAMED = rb'"hostname": *"[\w.-]+"'
_RELEASES = "https://github.com/cloudflare/cloudflared/releases/latest/download/cloudflared-linux"


class _Broken(Exception):
    """Its text says how, and reads on from "cloudflared"."""


@dataclass
class Tunnel:
    program: str
    port: int
    log: Path
    patience: float
    # Whether players have had an earlier link. Until then, it is given up after a few tries.
    relied_on: bool
    say: Callable[[str], None]  # takes a sentence for the user
    arrive: Callable[[str, bool], Awaitable[None]]  # takes each new address once it works, and `relied_on`
    url: str = ""
    _settled: asyncio.Event = field(default_factory=asyncio.Event)  # it works, or has been given up
    _failure: str = "the tunnel was closed before it worked"

    async def works(self) -> None:
        """Wait until it does. Raises ThievesError."""
        await self._settled.wait()
        if self._failure:
            raise ThievesError(self._failure)

    async def run(self) -> None:
        failures = 0
        try:
            while True:
                try:
                    await self._run_once()
                except _Broken as broken:
                    failures = 1 if self._settled.is_set() else failures + 1
                    if failures == _FIRST_TRIES and not self.relied_on:
                        self._failure = f"there is no link: cloudflared {broken}. Its log is {self.log}"
                        return
                    self._settled.clear()
                    self.say(f"Cloudflared {broken}. Starting it again; no game is lost.")
                await asyncio.sleep(self.patience * min(failures, 10) / 20)
        finally:
            self._settled.set()

    async def _run_once(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            metrics = f"127.0.0.1:{spare.getsockname()[1]}"
        origin = f"http://127.0.0.1:{self.port}"
        command = [self.program, "tunnel", "--no-autoupdate", "--url", origin, "--metrics", metrics]
        with self.log.open("wb") as log:
            shell = ["/bin/sh", "-c", _TIED_TO_THE_SERVER, "sh", *command]
            process = subprocess.Popen(
                shell, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
            )

        async def await_answer(url: str, seconds: float, failure: str, wanted: bytes = b"") -> bytes:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while process.poll() is None:
                        answer = await asyncio.to_thread(_get, url)
                        if answer is not None and re.search(wanted, answer):
                            return answer
                        await asyncio.sleep(_LOOK_EVERY_SECONDS)
                    raise _Broken(f"stopped{self._last_words() if process.returncode > 0 else ''}")
            raise _Broken(failure)

        try:
            await await_answer(f"http://{metrics}/ready", self.patience, "did not connect")
            found = await await_answer(f"http://{metrics}/quicktunnel", self.patience, "gave no link", _NAMED)
            url = f"https://{json.loads(found)['hostname']}"
            self.say("The tunnel is connected. Waiting for its link to work…")
            await await_answer(
                f"{url}/healthz", self.patience * _PATIENCE_FOR_THE_NAME, "gave a link that does not work"
            )
            self.url, self._failure = url, ""
            await self.arrive(url, self.relied_on)
            self.relied_on = True
            self._settled.set()
            while True:
                await await_answer(f"http://{metrics}/ready", self.patience, "lost its connection")
                await asyncio.sleep(4 * _LOOK_EVERY_SECONDS)
        finally:
            assert process.stdin
            process.stdin.close()
            process.kill()
            process.wait()

    def _last_words(self) -> str:
        lines = self.log.read_bytes()[-2000:].decode(errors="replace").strip().splitlines()
        return f" ({plain(lines[-1])[-200:]})" if lines else ""


def find_cloudflared(given: str) -> str:
    """Raises ThievesError, with the line that installs it. Thieves never downloads a program itself."""
    if program := shutil.which(given or "cloudflared"):
        return program
    raise ThievesError(
        f"sharing over the internet needs cloudflared. Install it, and try again: {_install_line()}"
    )


def _install_line() -> str:
    if platform.system() == "Darwin":
        return "brew install cloudflared"
    if shutil.which("pacman"):
        return "sudo pacman -S cloudflared"
    machine = platform.machine()
    if shutil.which("dnf"):
        return f"sudo dnf install {_RELEASES}-{machine}.rpm"
    kind = {"x86_64": "amd64", "aarch64": "arm64", "i686": "386"}.get(machine, "arm")
    if shutil.which("dpkg"):
        return f"curl -fLo cloudflared.deb {_RELEASES}-{kind}.deb && sudo dpkg -i cloudflared.deb"
    return f"curl -fLo cloudflared {_RELEASES}-{kind} && sudo install cloudflared /usr/local/bin"


def _get(url: str) -> bytes | None:
    """None unless the answer is 200. Nothing secret is sent, so the certificate need not be checked."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    proxies: dict[str, str] | None = {} if is_loopback(urlsplit(url).hostname or "") else None
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler(proxies), urllib.request.HTTPSHandler(context=context)
    )
    try:
        with opener.open(url, timeout=3) as answer:
            return bytes(answer.read(1000))
    except (OSError, HTTPException):
        return None
