"""How a store of format 1 becomes one of the present format."""

import asyncio
import contextlib
import gzip
import io
import itertools
import subprocess

import msgpack
import pytest

from tests.support.cluster import simulated
from tests.support.memory_store import MemoryStore
from tests.support.races import racing
from tests.support.servers import Server
from tests.system.compatibility.upgraded import content_of
from tests.system.faults.snapshots import command
from tests.system.operation.tools import complaint
from thieves_server.app import backups, opening
from thieves_server.store import make_store, redis_keys
from thieves_server.store.base import FORMAT, FORMAT_KEY, UPGRADING_KEY

PRESENT = b"%d" % FORMAT
FIXTURE = "tests/fixtures/format-1.backup"


@contextlib.asynccontextmanager
async def store_of(server, redis):
    store = make_store(server.folder / "data", redis and redis.url, serving=False)
    try:
        await store.open()
        yield store
    finally:
        await store.close()


class Unsaved:
    """Stands for the data folder. test_format_2.py has the backup that comes before an upgrade."""

    def __init__(self, store):
        self.store = store

    async def stored_server(self):
        return ""


def upgrade(store):
    return opening.upgrade(Unsaved(store))


async def marks(server, redis):
    async with store_of(server, redis) as store:
        return await store.get([FORMAT_KEY, UPGRADING_KEY])


def format_of(backup):
    return next(msgpack.Unpacker(io.BytesIO(gzip.decompress(backup.read_bytes()))))["format"]


@pytest.fixture
def old_club(release, either_store, tmp_path, request):
    """A server of this version, not yet started, on a store that the release has filled."""
    server = Server(tmp_path / "club", redis=either_store)
    release.run("-m", "thieves_server", "restore", *server.store_flags, request.config.rootpath / FIXTURE)
    return server


@pytest.mark.ci_only
async def test_nothing_upgrades_under_a_released_node_and_its_backup_stays_format_1(
    release, either_store, connect, tmp_path
):
    backup, new = tmp_path / "backup", Server(tmp_path / "club", redis=either_store)
    with release.server(tmp_path / "club", redis=either_store) as old:
        ana, _ = await racing(connect, old)
        commands = [("run", "--port", 0), ("invites",), ("ban", "Ana")]
        run, *others = await asyncio.gather(
            *(asyncio.to_thread(complaint, *words, *new.store_flags) for words in commands)
        )
        assert ("older Thieves is running" if either_store else "another server is using") in run
        assert all("older Thieves is running" in line for line in others)
        assert new.command("backup", backup).stdout.startswith("Saved 2 players, 1 race")
        assert (await ana.play("draw")).moves == 1
    new.command("backup", backup)
    assert (format_of(backup), await marks(new, either_store)) == (1, [b"1", None])
    assert "1 race" in release.run("-m", "thieves_server", "restore", "--data", tmp_path / "copy", backup)
    new.command("mute", "Ana")
    new.command("backup", backup)
    assert (format_of(backup), await marks(new, either_store)) == (FORMAT, [PRESENT, None])


@pytest.mark.ci_only
@pytest.mark.parametrize("either_store", ["redis"], indirect=True)
async def test_a_released_node_that_is_off_the_feed_is_known_by_its_ticks(release, either_store, tmp_path):
    command(either_store, "ACL", "SETUSER", "deaf", "on", ">secret", "~*", "resetchannels", "+@all")
    url = either_store.url.replace("//", "//deaf:secret@")
    with release.server(tmp_path, "--redis", url, redis=either_store) as old:
        assert command(either_store, "PUBSUB", "NUMSUB", redis_keys.feed(0))[1] == 0
        async with store_of(old, either_store) as store:
            assert not await store.take_over()


@pytest.mark.ci_only
async def test_an_upgrade_that_is_cut_short_keeps_the_release_out_and_is_finished_later(
    release, old_club, either_store, monkeypatch, tmp_path
):
    async def crash(format, store):
        raise ConnectionAbortedError

    monkeypatch.setattr(opening, "upgrade_from", crash)
    async with store_of(old_club, either_store) as store:
        with pytest.raises(ConnectionAbortedError):
            await upgrade(store)
    assert await marks(old_club, either_store) == [PRESENT, b"1"]
    # Each of its commands opens the store in the same way, but its `run` can hang as it exits.
    words = [*release.python, "-m", "thieves_server", "invites", *old_club.store_flags]
    assert "upgrade it" in subprocess.run(words, capture_output=True, text=True, timeout=60).stderr

    old_club.command("backup", tmp_path / "half")
    copy = Server(tmp_path / "copy")
    copy.command("restore", tmp_path / "half")
    with old_club:
        assert await marks(old_club, either_store) == await marks(copy, None) == [PRESENT, None]


@pytest.mark.ci_only
@pytest.mark.parametrize("either_store", ["redis"], indirect=True)
async def test_two_nodes_that_start_at_once_upgrade_as_a_restore_does(
    old_club, either_store, tmp_path, request
):
    async def upgraded(server, redis):
        async with store_of(server, redis) as store:
            await upgrade(store)
            return await content_of(store)

    copy = Server(tmp_path / "copy")
    copy.command("restore", request.config.rootpath / FIXTURE)
    assert await marks(copy, None) == [PRESENT, None]
    one, other = await asyncio.gather(*(upgraded(old_club, either_store) for _ in range(2)))
    assert one == other == await upgraded(copy, None)


async def load_format_1(store, request, monkeypatch):
    with monkeypatch.context() as patch, backups.checked(request.config.rootpath / FIXTURE) as file:
        patch.setattr(backups, "upgrade_from", lambda *_: store.commit({}, {FORMAT_KEY: b"1"}))
        await backups.load(store, file)


@simulated
async def test_an_upgrade_ends_when_another_node_finishes_it_first(cluster, request, monkeypatch):
    clock = asyncio.get_running_loop().clock
    other = MemoryStore(cluster.memory, clock)
    await load_format_1(other, request, monkeypatch)

    class Overtaken(MemoryStore):
        async def _append(self, writes):
            await upgrade(other)
            return await super()._append(writes)

    async with asyncio.timeout(10):
        await upgrade(Overtaken(cluster.memory, clock))
    assert await other.get([FORMAT_KEY, UPGRADING_KEY]) == [PRESENT, None]


@simulated
async def test_an_upgrade_may_die_at_any_call_to_the_store(cluster, request, monkeypatch):
    clock = asyncio.get_running_loop().clock
    await load_format_1(MemoryStore(cluster.memory, clock), request, monkeypatch)
    old = cluster.memory.saved()

    class Dying(MemoryStore):
        async def _reach(self):
            self.calls_left -= 1
            if self.calls_left < 0:
                raise ConnectionAbortedError
            return await super()._reach()

    outcomes = []
    for calls in itertools.count():
        cluster.memory.go_back(old)
        store = Dying(memory := cluster.memory, clock)
        store.calls_left = calls
        with contextlib.suppress(ConnectionAbortedError):
            await upgrade(store)
        assert memory.records[FORMAT_KEY] == PRESENT or memory.saved() == old
        await upgrade(MemoryStore(memory, clock))
        outcomes.append(await content_of(MemoryStore(memory, clock)))
        if store.calls_left >= 0:
            break
    assert (memory.records[FORMAT_KEY], UPGRADING_KEY in memory.records) == (PRESENT, False)
    assert outcomes == [outcomes[-1]] * len(outcomes)
