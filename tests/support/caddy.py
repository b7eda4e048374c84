"""A real proxy that ends TLS, on loopback, with certificates from its own authority."""

import contextlib
import socket
import ssl
import subprocess
from pathlib import Path

from tests.support.programs import program
from tests.support.servers import Process, free_port, wait_for


class Caddy(Process):
    """`caddyfile` is all but the start of its global block. Clients must trust the file `authority`."""

    def __init__(self, folder, caddyfile, variables=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.authority = self.folder / "caddy/pki/authorities/local/root.crt"
        self._command = [program("caddy", "caddy"), "run", "--config", self.folder / "Caddyfile"]
        self._variables = (variables or {}) | dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
        # With this, it never turns to a public authority.
        (self.folder / "Caddyfile").write_text("{\nlocal_certs\n" + caddyfile)

    def start(self):
        log = self.folder / "log"
        with log.open("w") as out:
            self.process = subprocess.Popen(self._command, env=self._variables, stdout=out, stderr=out)
        wait_for(lambda: "serving initial" in log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, log.read_text()

    def await_certificate(self, host, port):
        def shakes_hands():
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as link:
                context = ssl.create_default_context(cafile=self.authority)
                context.wrap_socket(link, server_hostname=host).close()
                return True

        wait_for(shakes_hands)


@contextlib.contextmanager
def tunnel(folder, routes, options=""):
    """Leads each `https://HOST:PORT` in `routes` to a plain port. The hosts are localhost and 127.0.0.1."""
    settings = ["admin off", "skip_install_trust", "default_bind 127.0.0.1", "auto_https disable_redirects"]
    lines = [*settings, f"http_port {free_port()}", f"https_port {free_port()}"]
    # HTTP/3 would want the UDP port by which `free_port` claims a number.
    lines += ["servers {", "protocols h1 h2", "}", "}"]
    for url, port in routes.items():
        lines += [f"{url} {{", f"reverse_proxy 127.0.0.1:{port} {{", options, "}", "}"]
    with Caddy(folder, "\n".join(lines)) as caddy:
        for url in routes:
            host, port = url.removeprefix("https://").split(":")
            caddy.await_certificate(host, int(port))
        yield caddy
