import gzip

import pytest

from tests.unit.server.net.fakes import request
from thieves_server.net.static import StaticFiles

SCRIPT = b"export const a = 1;\n" * 50


@pytest.fixture
def folder(tmp_path):
    for name in ("index.html", "parts/a.js", "a.css", "a.svg", ".hidden.js", "a.py", "a.js~", "../beside.js"):
        (tmp_path / "static" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "static" / name).write_bytes(SCRIPT)
    return tmp_path / "static"


def get(folder, path, origins=(), **how):
    return StaticFiles(folder).page(request(**how), path, origins)


def test_only_shipped_files_are_served_each_with_its_type(folder):
    types = [get(folder, path).headers["Content-Type"] for path in ("/", "/parts/a.js", "/a.css", "/a.svg")]
    assert [kind.split(";")[0] for kind in types] == [
        "text/html",
        "text/javascript",
        "text/css",
        "image/svg+xml",
    ]
    for path in (
        "/.hidden.js",
        "/a.py",
        "/a.js~",
        "/../beside.js",
        "/%2e%2e/beside.js",
        "/parts/",
        "//a.css",
    ):
        assert get(folder, path).status == 404
    assert get(folder, "/", method="POST").status == 405


@pytest.mark.parametrize(
    ("accepted", "packed"),
    [("gzip, br", True), ("br;q=1, GZIP;q=0.5", True), ("gzip;q=0", False), ("br", False)],
)
def test_a_file_is_compressed_for_those_who_ask(folder, accepted, packed):
    page = get(folder, "/parts/a.js", Accept_Encoding=accepted)
    assert (page.headers.get("Content-Encoding") == "gzip") == packed
    assert (gzip.decompress(page.body) if packed else page.body) == SCRIPT


def test_the_tag_and_the_version_change_with_the_content(folder):
    tag, version = get(folder, "/a.css").headers["ETag"], get(folder, "/version").body
    assert get(folder, "/a.css", If_None_Match=f'"other", {tag}')[:2] == (304, b"")
    assert get(folder, "/version").body == version
    (folder / "a.css").write_text("p {}")
    assert get(folder, "/a.css", If_None_Match=tag)[:2] == (200, b"p {}")
    assert get(folder, "/version").body != version


def test_the_policy_allows_nothing_inline_or_foreign(folder):
    headers = get(folder, "/", ["https://club.example", "http://[::1]:4040"]).headers
    assert dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; ")) == {
        "default-src": "'self'",
        "img-src": "'self' data:",
        "connect-src": "'self' wss://club.example",
        **dict.fromkeys(("object-src", "base-uri", "form-action", "frame-ancestors"), "'none'"),
    }
    assert headers["Referrer-Policy"] == "no-referrer"
