"""The backups that a server makes of itself, and the files that commands may replace."""

import os
import shutil
import signal
import sqlite3
import subprocess
from collections import namedtuple
from datetime import UTC, datetime

import pytest

from tests.support.old_data import FORMAT_1_BACKUP
from tests.support.servers import SERVER, Proxy, Server, wait_for
from tests.system.operation.tools import certificate, command, complaint, eventually
from thieves_protocol.errors import ThievesError
from thieves_server.app import backups
from thieves_server.app.backup_folder import BackupFolder
from thieves_server.store import key_of, make_store

DAY = 24 * 3600
MONDAY = datetime(2031, 3, 3, 12, tzinfo=UTC).timestamp()
Disk = namedtuple("Disk", "total free")


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.fixture
def club(tmp_path):
    server = Server(tmp_path / "server")
    server.command("restore", FORMAT_1_BACKUP)
    return server


@pytest.fixture
async def store(club):
    store = make_store(club.data, None)
    await store.open()
    yield store
    await store.close()


async def test_one_of_several_nodes_backs_up_with_no_setting(redis, start_server, tmp_path):
    command("restore", "--redis", redis.url, FORMAT_1_BACKUP, check=True)
    nodes = [Server(tmp_path / name, "--private", redis=redis) for name in "ab"]
    try:
        for node in nodes:
            node.start(wait=False)
        await eventually(
            lambda: all(node.output for node in nodes) and "backed up" in nodes[0].log + nodes[1].log
        )
    finally:
        for node in nodes:
            node.kill()
    (file,) = tmp_path.glob("*/data/backups/*/*")
    assert [mode(path) for path in (file, *file.parents[:2])] == [0o600, 0o700, 0o700]
    Server(tmp_path / "copy").command("restore", file)
    assert "in private" in start_server(folder="copy").output


async def test_a_hundred_days_leave_a_week_of_days_and_some_weeks(store, tmp_path):
    folder = BackupFolder(tmp_path, "server")
    await folder.add(store, MONDAY, before_upgrade=True)
    (folder.path / "mine.backup").write_text("the host's own")
    for day in range(100):
        await folder.add(store, MONDAY + day * DAY)
    # Neither a second one in a day nor a wrong clock costs more than one place.
    await folder.add(store, MONDAY + 99 * DAY)
    await folder.add(store, MONDAY + 500 * DAY)
    newest, _ = await folder.add(store, MONDAY + 100 * DAY)
    assert folder.newest_good() == newest
    assert [file.stem[7:] for file in sorted(folder.path.glob("0*"))] == [
        "2031-03-03-before-upgrade",
        *(f"2031-{day}" for day in ("05-04", "05-11", "05-18", "05-25", "06-01")),
        *(f"2031-06-{day:02}" for day in range(6, 11)),
        "2032-07-15",
        "2031-06-11",
    ]
    assert (folder.path / "mine.backup").exists()


async def test_one_that_cannot_be_read_back_displaces_none(store, tmp_path, monkeypatch):
    folder = BackupFolder(tmp_path, "server")
    first, _ = await folder.add(store, MONDAY)

    async def save_badly(store, file, check_room):
        file.write(first.read_bytes()[:-9])

    monkeypatch.setattr(backups, "save", save_badly)
    with pytest.raises(ThievesError, match="read back"):
        await folder.add(store, MONDAY)
    assert list(folder.path.iterdir()) == [first]


async def test_it_leaves_room_on_the_disk_and_drops_old_ones_only_if_that_helps(store, tmp_path, monkeypatch):
    folder = BackupFolder(tmp_path, "server")
    kept = [(await folder.add(store, MONDAY + day * DAY))[0] for day in range(4)]
    size, total = kept[0].stat().st_size, 10_000_000

    def fill(others):
        def disk_usage(path):
            return Disk(total, total - others - sum(file.stat().st_size for file in folder.path.iterdir()))

        monkeypatch.setattr(shutil, "disk_usage", disk_usage)

    fill(total * 0.95)
    with pytest.raises(ThievesError, match="too little room"):
        await folder.add(store, MONDAY + 4 * DAY)
    assert sorted(folder.path.iterdir()) == kept
    fill(total * 0.9 - 3.5 * size)
    new, _ = await folder.add(store, MONDAY + 4 * DAY)
    assert sorted(folder.path.iterdir()) == [*kept[2:], new]


def test_a_killed_backups_draft_goes_at_the_next_and_a_live_ones_stays(redis, tmp_path):
    command("restore", "--redis", redis.url, FORMAT_1_BACKUP, check=True)
    (out := tmp_path / "out").mkdir()
    with Proxy(redis.port, 0.02) as link:
        words = [*SERVER, "backup", "--data", tmp_path, "--redis", link.place, out / "monday"]
        with subprocess.Popen(words) as process:
            (draft,) = wait_for(lambda: list(out.iterdir()))
            link.stall()
            process.send_signal(signal.SIGSTOP)
            command("backup", "--redis", redis.url, out / "tuesday", check=True)
            assert draft.exists()
            process.kill()
    command("backup", "--redis", redis.url, out / "tuesday", check=True)
    assert list(out.iterdir()) == [out / "tuesday"]


def test_a_half_restored_store_does_not_replace_its_backup(club, tmp_path):
    club.command("backup", file := tmp_path / "backup")
    with sqlite3.connect(club.data / "thieves.sqlite") as db:
        db.execute("INSERT INTO records VALUES ('restoring', x'01')")
    db.close()
    assert "cut short" in complaint("backup", *club.store_flags, file)


def test_a_key_replaces_only_a_servers_key_and_is_secret(club, tmp_path):
    bought = tmp_path / "bought.pem"
    bought.write_bytes(b"".join(file.read_bytes() for file in certificate(tmp_path)))
    for other in (club.data / "thieves.sqlite", bought, tmp_path / "key.pem"):
        before = other.read_bytes()
        assert "choose another name" in complaint("key", *club.store_flags, other)
        assert other.read_bytes() == before
    (file := tmp_path / "server.pem").touch()
    for _ in range(2):
        file.chmod(0o644)
        club.command("key", file)
        assert mode(file) == 0o600
    assert club.command("key", "/dev/stdout").stdout == file.read_text()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make files for another user")
def test_what_root_restores_into_a_users_folder_is_that_users(tmp_path):
    (data := tmp_path / "data").mkdir()
    os.chown(data, 10040, 10040)
    command("restore", "--data", data, FORMAT_1_BACKUP, check=True)
    command("backup", "--data", data, check=True)
    assert {path.stat().st_uid for path in data.rglob("*")} == {10040}


async def test_a_store_that_has_lost_its_players_displaces_no_backup_that_has_them(store, tmp_path):
    folder = BackupFolder(tmp_path, "server")
    full, _ = await folder.add(store, MONDAY)
    await backups.save_to(store, mine := tmp_path / "mine.backup")
    await store.commit({}, dict.fromkeys(key for key, _ in await store.scan(key_of.account(""), 10)))
    for day in range(70):
        await folder.add(store, MONDAY + day * DAY)
    with pytest.raises(ThievesError, match="has 5 players and the store only 0"):
        await backups.save_to(store, mine)
    assert [backups.players_in(file) for file in (full, mine)] == [5, 5]
