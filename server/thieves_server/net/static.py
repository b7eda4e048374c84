"""The browser client's files. They are read once, so no request names a path on the disk.

Nearly all are under a path that carries the version of them all. So any cache may keep them
for good, and none can mix one version's modules with another's.
"""

import base64
import gzip
import hashlib
import json
import re
from collections.abc import Iterable
from functools import cached_property
from http import HTTPMethod, HTTPStatus
from importlib import resources
from pathlib import Path
from typing import Self

from websockets.http11 import Request

from .bundles import bundles
from .http import Page, text_page
from .requests import header
from .strays import stray_page

# The system's own table differs from one machine to the next, and browsers refuse a module of a wrong type.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "txt": "text/plain; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "json": "application/json",
    "webmanifest": "application/manifest+json",
}
_POLICY = (
    "default-src 'self'; script-src 'self' 'sha256-{}'; img-src 'self' data:; object-src 'none';"
    " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
)
# A policy has no way to write an IPv6 address.
_FITS_A_POLICY = re.compile(r"https?://[a-z0-9.-]+(:\d+)?")
_ENTRY = "/index.html"
# A service worker serves only what is under its own folder, and an installed page is known by its manifest.
_AT_THE_ROOT = ("/worker.js", "/app.webmanifest", "/icon-192.png", "/icon-512.png")
_BEFORE_A_FILE = re.compile(rb' (?:href|src)="(?=\w[\w./-]*[?"])')
_FOR_GOOD = "public, max-age=31536000, immutable"
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


class _File:
    def __init__(self, content: bytes, kind: str) -> None:
        self.content = content
        self.kind = kind
        self.tag = f'"{_digest(content)}"'

    @cached_property
    def packed(self) -> bytes:
        return gzip.compress(self.content, mtime=0)


class StaticFiles:
    def __init__(self, folder: Path) -> None:
        paths = {
            f"/{file.relative_to(folder)}": file for kind in _TYPES for file in folder.rglob(f"*.{kind}")
        }
        files = {
            path: _File(it.read_bytes(), it.suffix[1:]) for path, it in paths.items() if "/." not in path
        }
        sources = {path: it.content.decode() for path, it in files.items() if it.kind in ("js", "css")}
        files |= {path: _File(it.encode(), path.rpartition(".")[2]) for path, it in bundles(sources).items()}
        self.version = _digest(repr(sorted((path, file.tag) for path, file in files.items())).encode())
        prefix = f"/static/{self.version}"
        start = sources.get("/start.js", "").encode()
        self._policy = _POLICY.format(base64.b64encode(hashlib.sha256(start).digest()).decode())
        entry = files.pop(_ENTRY).content.replace(b' src="start.js">', b">" + start)
        entry = _BEFORE_A_FILE.sub(rb"\g<0>%b/" % prefix.encode(), entry)
        self._files = {prefix * (path not in _AT_THE_ROOT) + path: file for path, file in files.items()}
        self._files |= dict.fromkeys(("/", _ENTRY), _File(entry, "html"))
        if manifest := files.get("/app.webmanifest"):
            # An iPhone's home screen has storage of its own. With no `start_url`, it opens the address
            # from which it was added, and that can carry a sign-in link after its `#`.
            here = {name: it for name, it in json.loads(manifest.content).items() if name != "start_url"}
            self._files["/install.webmanifest"] = _File(json.dumps(here).encode(), "webmanifest")
            self._files["/install"] = _File(
                entry.replace(b"/app.webmanifest", b"/install.webmanifest"), "html"
            )

    @classmethod
    def shipped(cls) -> Self:
        return cls(Path(str(resources.files("thieves_web")), "static"))

    def page(self, request: Request, path: str, origins: Iterable[str]) -> Page:
        """`origins` are those at which a browser may have reached this server."""
        if request.method not in HTTPMethod.__members__:
            return text_page(HTTPStatus.NOT_IMPLEMENTED, "no such method\n")
        if request.method not in ("GET", "HEAD"):
            return Page(HTTPStatus.METHOD_NOT_ALLOWED, b"", {"Allow": "GET, HEAD"})
        if path == "/version":
            return text_page(HTTPStatus.OK, f"{self.version}\n")
        if (file := self._files.get(path)) is None:
            return stray_page(request.path)
        if header(request, "If-Match") not in ("", "*"):
            # It asks for a strong match, and the tags are weak.
            return text_page(HTTPStatus.PRECONDITION_FAILED, "no such version\n")
        keeping = _FOR_GOOD if path.startswith("/static/") else "no-cache"
        headers = {"ETag": f"W/{file.tag}", "Cache-Control": keeping, "Vary": "Accept-Encoding"}
        if file.kind in ("html", "svg"):
            # Older Safaris do not count a websocket as 'self'.
            sockets = [f" ws{it.removeprefix('http')}" for it in origins if _FITS_A_POLICY.fullmatch(it)]
            headers["Content-Security-Policy"] = self._policy + "".join(sorted(sockets))
            headers["Referrer-Policy"] = "no-referrer"
        if (held := header(request, "If-None-Match")) == "*" or file.tag in held:
            return Page(HTTPStatus.NOT_MODIFIED, b"", headers, more_follow=True)
        headers["Content-Type"] = _TYPES[file.kind]
        if _TAKES_GZIP.search(header(request, "Accept-Encoding")) and len(file.packed) < len(file.content):
            return Page(HTTPStatus.OK, file.packed, headers | {"Content-Encoding": "gzip"}, more_follow=True)
        return Page(HTTPStatus.OK, file.content, headers, more_follow=True)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
