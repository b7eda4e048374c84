import base64
import gzip
import hashlib
import re
from importlib import resources

import pytest

from tests.unit.protocol.test_invites import INVITES
from tests.unit.server.net.fakes import request
from thieves_protocol.links import PAGES
from thieves_server.net.bundles import bundles
from thieves_server.net.static import StaticFiles

SCRIPT = b"export const a = 1;\n" * 50


@pytest.fixture
def folder(tmp_path):
    for name in ("index.html", "parts/a.js", "a.css", "a.svg", ".hidden.js", "a.py", "a.js~", "../beside.js"):
        (tmp_path / "static" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "static" / name).write_bytes(SCRIPT)
    return tmp_path / "static"


def get(folder, path, origins=(), **how):
    """A `*` in the path stands for the folder of the present version."""
    files, asked = StaticFiles(folder), request(**how)
    asked.path = path.replace("*", f"/static/{files.version}")
    return files.page(asked, asked.path.partition("?")[0], origins)


def test_only_shipped_files_are_served_each_with_its_type(folder):
    types = [
        get(folder, path).headers["Content-Type"] for path in ("/", "*/parts/a.js", "*/a.css", "*/a.svg")
    ]
    assert [kind.split(";")[0] for kind in types] == [
        "text/html",
        "text/javascript",
        "text/css",
        "image/svg+xml",
    ]
    for path in (
        "/a.css",
        "*/.hidden.js",
        "*/a.py",
        "*/a.js~",
        "*/../beside.js",
        "*/%2e%2e/beside.js",
        "*/parts/",
        "*//a.css",
    ):
        assert get(folder, path).status == 404
    assert get(folder, "/", method="POST").status == 405
    assert get(folder, "/", method="BREW").status == 501


@pytest.mark.parametrize(
    ("accepted", "packed"),
    [("gzip, br", True), ("br;q=1, GZIP;q=0.5", True), ("gzip;q=0", False), ("br", False)],
)
def test_a_file_is_compressed_for_those_who_ask(folder, accepted, packed):
    page = get(folder, "*/parts/a.js", Accept_Encoding=accepted)
    assert (page.headers.get("Content-Encoding") == "gzip") == packed
    assert (gzip.decompress(page.body) if packed else page.body) == SCRIPT


def test_the_tag_and_the_version_change_with_the_content(folder):
    tag, version = get(folder, "*/a.css").headers["ETag"], get(folder, "/version").body
    assert get(folder, "*/a.css", If_None_Match=f'"other", {tag}')[:2] == (304, b"")
    assert get(folder, "/version").body == version
    (folder / "a.css").write_text("p {}")
    assert get(folder, "*/a.css", If_None_Match=tag)[:2] == (200, b"p {}")
    assert get(folder, "/version").body != version


def test_the_policy_allows_nothing_foreign_and_nothing_inline_but_the_first_script(folder):
    (folder / "start.js").write_text("go()")
    headers = get(folder, "/", ["https://club.example", "http://[::1]:4040"]).headers
    assert dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; ")) == {
        "default-src": "'self'",
        "script-src": f"'self' 'sha256-{base64.b64encode(hashlib.sha256(b'go()').digest()).decode()}'",
        "img-src": "'self' data:",
        "connect-src": "'self' wss://club.example",
        **dict.fromkeys(("object-src", "base-uri", "form-action", "frame-ancestors"), "'none'"),
    }
    assert headers["Referrer-Policy"] == "no-referrer"


def test_conditions_that_name_no_tag_of_ours(folder):
    assert get(folder, "/", If_None_Match="*").status == 304
    assert [get(folder, "/", If_Match=tag).status for tag in ("*", '"other"')] == [200, 412]


def test_only_the_entry_page_is_revalidated_and_it_names_the_files_of_its_version():
    shipped = resources.files("thieves_web") / "static"
    files, entry = StaticFiles(shipped), get(shipped, "/")
    paths = re.findall(r'(?:href|src)="([^"?]+)', entry.body.decode())
    assert (entry.headers["Cache-Control"], len(paths)) == ("no-cache", 5)
    for path in paths:
        lasting = path not in ("/icon-192.png", "/app.webmanifest")
        assert path.startswith(f"/static/{files.version}/") == lasting
        assert files.page(request(), path, ()).headers["Cache-Control"].endswith("immutable") == lasting
    assert get(shipped, "/worker.js").headers["Cache-Control"] == "no-cache"


def test_a_bundle_has_each_module_once_after_its_imports_and_a_later_one_has_only_the_rest(folder):
    (folder / "main.js").write_text('import { a } from "./parts/a.js";\nimport("./parts/later.js");\n')
    (folder / "parts/a.js").write_text('import {\n  b,\n} from "../b.js";\nexport const a = b;\n')
    (folder / "parts/later.js").write_text('import { b } from "../b.js";\nimport { c } from "../c.js";\n')
    for name in "bc":
        (folder / f"{name}.js").write_text(f"export const {name} = 1;\n")

    def modules(bundle):
        return re.findall(r'modules\["(.+?)"\] \?\?=', get(folder, f"*/{bundle}.bundle.js").body.decode())

    assert modules("main") == ["/b.js", "/parts/a.js", "/main.js"]
    assert modules("parts.later") == ["/c.js", "/parts/later.js"]


def test_the_shipped_modules_use_only_the_forms_that_bundling_reads():
    shipped = resources.files("thieves_web") / "static"
    sources = {f"/{it.relative_to(shipped)}": it.read_text() for it in shipped.rglob("*.[jc]s*")}
    for path, text in bundles(sources).items():
        assert re.findall(r"^(?:@?import|export)\b.{6}", text, re.MULTILINE) in ([], ["export const"]), path


def test_another_versions_file_is_not_served_and_that_answer_is_not_kept(folder):
    old, tag = StaticFiles(folder).version, get(folder, "/").headers["ETag"]
    (folder / "index.html").write_text('<link href="a.css">')
    page = get(folder, f"/static/{old}/a.css", If_None_Match=tag)
    assert (page.status, page.headers["Cache-Control"]) == (404, "no-store")
    tag = get(folder, "/").headers["ETag"]
    (folder / "a.css").write_text("p {}")
    assert get(folder, "/", If_None_Match=tag).status == 200


@pytest.mark.parametrize(
    ("path", "fragment"),
    [
        *((f"/{mark}{it}?view=wall", f"{it}?view=wall") for it in INVITES for mark in ("%23", "%2523", "")),
        ("/%23/daily.", "/daily."),
        ("/%23%2Fdaily", "%2Fdaily"),
        ("/%23//other.example", "//other.example"),
        ("/replay/0123456789ab?utm_source=mail", "/replay/0123456789ab?utm_source=mail"),
        ("/Daily.", "/Daily."),
        ("/profile/No%231", "/profile/No%231"),
    ],
)
def test_a_link_whose_mark_was_escaped_or_lost_leads_to_what_it_meant(folder, path, fragment):
    page = get(folder, path)
    assert (page.status, page.headers["Location"]) == (302, f"/#{fragment}")


@pytest.mark.parametrize("path", ["/nowhere", "/news", "/events.php", "/<script>", "//other.example/"])
def test_any_other_path_gets_a_page_with_a_way_home(folder, path):
    page = get(folder, path)
    assert (page.status, page.headers["Content-Type"][:9]) == (404, "text/html")
    assert (b'<a href="/">' in page.body, path.encode() in page.body) == (True, False)


def test_the_server_knows_every_route_of_the_page():
    routes = (resources.files("thieves_web") / "static/main.js").read_text()
    assert set(re.findall(r"\[/\^\\/([\w-]+)", routes)) == set(PAGES)
