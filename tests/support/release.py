"""A release, installed from this repository's history."""

import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.servers import Server

# By the format that each stores.
COMMITS = {1: "904136c", 2: "3a1ff4f"}
_PROJECT = Path(__file__).resolve().parents[2]


class Release:
    """A venv with the release's own packages. It borrows the libraries, so it needs no network."""

    def __init__(self, folder, format=1):
        self.format = format
        self.source, installed = folder / "source", folder / "venv"
        folder.mkdir(exist_ok=True)
        _check_out(COMMITS[format], self.source)
        venv.create(installed, symlinks=True)
        # A folder named in a .pth file is searched, but its own .pth files, which lead to the present
        # code, are not. With -I, neither is PYTHONPATH nor the working directory.
        packages = next(installed.glob("lib/*/site-packages"))
        (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.python = [str(installed / "bin" / "python"), "-I"]
        self.client = [*self.python, "-m", "thieves_client"]
        offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed")
        self.run("-m", "pip", "install", *offline, self.source)
        for package in ("thieves_protocol", "thieves_server", "thieves_client"):
            found = self.run("-c", f"import {package}; print({package}.__file__, end='')")
            assert Path(found).is_relative_to(packages), f"{found} is not the release's"

    def run(self, *arguments):
        """Run the release's Python to its end. Returns what it printed."""
        done = subprocess.run([*self.python, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def server(self, folder, *flags, **options):
        """A node of the release, not yet started. `Server(folder)` is the present code on the same data."""
        return Server(folder, *flags, command=[*self.python, "-m", "thieves_server"], **options)

    def backup(self, server, file):
        """`server.command` always runs the present code, which may upgrade the store that it opens."""
        return self.run("-m", "thieves_server", "backup", *server.store_flags, file)


def _check_out(commit, folder):
    git = ["git", "-C", _PROJECT]
    if (
        not shutil.which("git")
        or subprocess.run([*git, "cat-file", "-e", commit], capture_output=True).returncode
    ):
        advice = f"needs git, and a clone whose history has release {commit}: `git fetch --unshallow`"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(advice)
    archive = folder.with_suffix(".zip")
    subprocess.run([*git, "archive", "-o", archive, commit], check=True)
    shutil.unpack_archive(archive, folder)
