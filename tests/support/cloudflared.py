"""Stand-ins for cloudflared and for Cloudflare, on loopback.

`Cloudflare` is reached as a proxy, so that links have a real tunnel's long names and port 443 with no DNS.
Run as a program, this file is cloudflared: it tells Cloudflare its port, and serves the two metrics paths.
"""

import asyncio
import contextlib
import datetime
import json
import os
import secrets
import shlex
import socket
import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

ZONE = "trycloudflare.test"


class Cloudflare:
    """Put `environment` in that of the host and of each terminal, and give `proxy` to each browser."""

    def __init__(self, folder):
        self.faults = []  # of the next starts: `fails`, `hangs`, or `unknown` for a name that never works
        self.limit = 200  # on requests in flight, an open websocket among them
        self.delay = 0.0  # before each answer
        self.visitor = "203.0.113.1"  # the address that the next requests come from
        self.pids, self.requests, self.turned_away = [], [], []
        self._ports, self._lines, self._in_flight, self._asked_for = {}, {}, 0, set()
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._stop = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=[self._serve()])
        self.proxy = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        folder.mkdir(parents=True)
        self._tls = _certify(folder / "certificate.pem")
        program = folder / "cloudflared"
        command = shlex.join([sys.executable, "-P", "-S", __file__, self.proxy.rpartition(":")[2]])
        program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        program.chmod(0o700)
        self.environment = {
            "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
            "SSL_CERT_FILE": str(folder / "certificate.pem"),
            **dict.fromkeys(("https_proxy", "HTTPS_PROXY"), self.proxy),
            **dict.fromkeys(("no_proxy", "NO_PROXY"), "127.0.0.1,localhost"),
        }

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self._loop.close()

    def lose_connection(self):
        """cloudflared runs on, and is never ready again."""
        for name in list(self._ports):
            self._loop.call_soon_threadsafe(self._drop, name)

    async def _serve(self):
        async with await asyncio.start_server(self._take, sock=self._socket) as server:
            await self._stop.wait()
            server.close()
            for task in (others := asyncio.all_tasks() - {asyncio.current_task()}):
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

    async def _take(self, reader, writer):
        try:
            with contextlib.suppress(OSError, EOFError, asyncio.CancelledError):
                verb, *words = (await reader.readuntil(b"\r\n\r\n")).decode().split()
                await (self._tunnel if verb == "TUNNEL" else self._visit)(reader, writer, *words[:2])
        finally:
            writer.transport.abort()

    async def _tunnel(self, reader, writer, pid, port):
        fault = self.faults.pop(0) if self.faults else ""
        name = f"harbour-lantern-meadow-{secrets.token_hex(4)}.{ZONE}"
        self.pids.append(int(pid))
        if not fault:
            self._ports[name], self._lines[name] = int(port), [writer]
        writer.write(f"{fault or 'works'} {name}\n".encode())
        try:
            await reader.read()
        finally:
            self._drop(name)

    def _drop(self, name):
        self._ports.pop(name, None)
        for writer in self._lines.pop(name, ()):
            writer.transport.abort()

    async def _visit(self, reader, writer, place, _):
        name = place.removesuffix(":443")
        # A new name is not known at once.
        known = name in self._ports and name in self._asked_for
        self._asked_for.add(name)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n" if known else b"HTTP/1.1 502 No such host\r\n\r\n")
        if not known:
            return
        await writer.start_tls(self._tls)
        head = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")[:-2]
        path = head[0].split()[1]
        self.requests.append(path)
        if self._in_flight >= self.limit:
            self.turned_away.append(path)
            writer.write(b"HTTP/1.1 429 Too Many Requests\r\nContent-Length: 0\r\n\r\n")
        elif name in self._ports:
            self._lines[name].append(writer)
            self._in_flight += 1
            try:
                await self._forward(self._ports[name], head, reader, writer)
            finally:
                self._in_flight -= 1
        writer.close()
        await writer.wait_closed()

    async def _forward(self, port, head, reader, writer):
        """Each connection carries one request, so that every request is counted."""
        fields = {name.lower(): value for name, _, value in (it.partition(": ") for it in head[1:])}
        hops = filter(None, [fields.get("x-forwarded-for"), self.visitor])
        fields |= {"x-forwarded-for": ",".join(hops), "cf-connecting-ip": self.visitor}
        fields |= {"x-forwarded-proto": "https", "connection": "Upgrade" if "upgrade" in fields else "close"}
        await asyncio.sleep(self.delay)
        answer, origin = await asyncio.open_connection("127.0.0.1", port)
        origin.write("\r\n".join([head[0], *map(": ".join, fields.items()), "", ""]).encode("latin-1"))
        upward = asyncio.create_task(_copy(reader, origin))
        try:
            await _copy(answer, writer)
        finally:
            upward.cancel()
            origin.close()


async def _copy(reader, writer):
    with contextlib.suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


def _certify(file):
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string(f"CN={ZONE}"), datetime.timedelta(1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    draft = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName(f"*.{ZONE}")]), False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(draft.sign(key, hashes.SHA256()).public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return context


def _cloudflared(edge_port, *arguments):
    tunnel, no_update, url_flag, url, metrics_flag, metrics = arguments
    assert (tunnel, no_update, url_flag, metrics_flag) == ("tunnel", "--no-autoupdate", "--url", "--metrics")
    print("INF The terms are at https://www.example.test/terms/", flush=True)
    edge = socket.create_connection(("127.0.0.1", int(edge_port)))
    edge.sendall(f"TUNNEL {os.getpid()} {url.rpartition(':')[2]}\r\n\r\n".encode())
    mood, name = edge.makefile().readline().split()
    if mood == "fails":
        sys.exit("ERR failed to request a quick tunnel")
    ready = mood != "hangs"

    class Metrics(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(503 if self.path == "/ready" and not ready else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"hostname": name} if self.path == "/quicktunnel" else {}).encode())

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", int(metrics.rpartition(":")[2])), Metrics)
    threading.Thread(target=server.serve_forever).start()
    with contextlib.suppress(OSError):
        edge.recv(1)
    ready = False


if __name__ == "__main__":
    _cloudflared(*sys.argv[1:])
