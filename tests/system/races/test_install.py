"""Installed outside the checkout, it runs a race. The libraries are borrowed, so no network is needed."""

import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.races import Script
from tests.support.servers import clean_environment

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


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
async def test_an_installed_copy_runs_a_race(package, tmp_path, home):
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
    assert str(installed) in run(python, "-c", "import thieves_server as s; print(s.__file__)", cwd=tmp_path)
    assert '"columns"' in run(installed / "bin" / "thieves-server", "deal", "lucas", "1")

    there = {
        "command": [installed / "bin" / "thieves"],
        "cwd": tmp_path,
        "env": clean_environment(THIEVES_HOME=str(home)),
    }
    async with Script("host", "--name", "Ana", "--countdown", "0", **there) as ana:
        invite = await ana.next("invite")
        async with Script("join", invite["join"], "--name", "Bob", **there) as bob:
            for player in (ana, bob):
                player.say("ready")
            for player in (ana, bob):
                await player.next("board")
                player.say("draw", "done")
            assert (await ana.next("result"))["verified"]
