"""Installed outside the checkout, it runs a race and serves the page. The libraries are borrowed."""

import shutil
import subprocess
import sys
import sysconfig
import urllib.request
import venv
from pathlib import Path

import pytest

from tests.support.races import Script
from tests.support.servers import clean_environment
from thieves_protocol.local import read_note

PROJECT = Path(__file__).resolve().parents[3]


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def as_wheel(source):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", cwd=source)
    return str(next(source.glob("dist/*.whl")))


def as_git_url(source):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for words in (("init",), ("add", "."), ("commit", "--no-verify", "-m", "Everything")):
        run(*git, *words, cwd=source)
    return f"git+{source.as_uri()}"


def serves_every_file_of_the_page(port):
    static = PROJECT / "client/thieves_web/static"
    files = {file.relative_to(static).as_posix(): file for file in static.rglob("[!.]*") if file.is_file()}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(path):
        with direct.open(f"http://127.0.0.1:{port}{path}") as answer:
            return answer.read()

    prefix = f"/static/{get('/version').decode().strip()}/"
    entry = (
        get("/")
        .replace(prefix.encode(), b"")
        .replace(b">" + files["start.js"].read_bytes(), b' src="start.js">')
    )
    assert entry == files.pop("index.html").read_bytes()
    assert files["styles/club.css"].read_bytes() in get(prefix + "styles/all.css")
    del files["styles/all.css"]
    for path, file in files.items():
        at_the_root = path == "worker.js" or path.endswith((".png", ".webmanifest"))
        assert get(("/" if at_the_root else prefix) + path) == file.read_bytes()


@pytest.mark.parametrize("package", [as_wheel, pytest.param(as_git_url, marks=pytest.mark.ci_only)])
@pytest.mark.ci_only
async def test_an_installed_copy_runs_a_race_and_serves_the_page(package, tmp_path, home):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for folder in ("protocol", "server", "client"):
        shutil.copytree(PROJECT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, source)
    venv.create(installed, symlinks=True)
    python = installed / "bin" / "python"
    # A folder named in a .pth file is searched, but its own .pth files, which lead to the checkout, are not.
    borrowed = next(installed.glob("lib/*/site-packages")) / "borrowed.pth"
    borrowed.write_text(sysconfig.get_path("purelib"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
    run(python, "-m", "pip", "install", *offline, package(source), cwd=tmp_path)
    shutil.rmtree(source)
    for name in ("thieves_server", "thieves_web"):
        assert str(installed) in run(python, "-c", f"import {name}; print({name}.__file__)", cwd=tmp_path)
    assert '"columns"' in run(installed / "bin" / "thieves-server", "deal", "lucas", "1")

    there = {
        "command": [installed / "bin" / "thieves"],
        "cwd": tmp_path,
        "env": clean_environment(THIEVES_HOME=str(home)),
    }
    async with Script("host", "--name", "Ana", "--countdown", "0", **there) as ana:
        invite = await ana.next("invite")
        serves_every_file_of_the_page(read_note(home / "server").port)
        async with Script("join", invite["join"], "--name", "Bob", **there) as bob:
            for player in (ana, bob):
                player.say("ready")
            for player in (ana, bob):
                await player.next("board")
                player.say("draw", "done")
            assert (await ana.next("result"))["verified"]
