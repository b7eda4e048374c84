"""A real nginx in front of a node, on loopback."""

import contextlib
import os
import shutil
import socket
import subprocess

import pytest

from tests.support.servers import wait_for

NGINX = shutil.which("nginx", path=os.pathsep.join([os.environ["PATH"], "/usr/sbin"]))
PASS_HOST = "proxy_set_header Host $host;"
PASS_UPGRADE = (
    "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
)


@contextlib.contextmanager
def nginx(folder, port, location, *nodes):
    """`location` is the settings for `/`, in which `http://thieves` leads to each of the `nodes` in turn."""
    if not NGINX:
        advice = "needs nginx: `apt install nginx-light` or `brew install nginx`"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)
    folder = folder / f"nginx-{port}"
    folder.mkdir(exist_ok=True)
    drafts = [f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")]
    servers = " ".join(f"server {node.place};" for node in nodes)
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/pid; events {{}}
        http {{
            access_log off; {" ".join(drafts)}
            {f"upstream thieves {{ {servers} }}" if nodes else ""}
            server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }}
        }}""")

    def listens():
        assert process.poll() is None, (folder / "log").read_text()
        with socket.socket() as link:
            return link.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([NGINX, "-e", folder / "log", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for(listens)
            yield
        finally:
            process.kill()
