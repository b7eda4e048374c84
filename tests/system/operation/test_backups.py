"""`backup` and `restore`."""

import asyncio
import contextlib
import gzip
import io
import itertools
import os
import re
import resource
import signal
import subprocess
from random import Random
from subprocess import PIPE

import msgpack
import pytest
from msgspec.structs import replace

from tests.support.races import finish, racing, score, start
from tests.support.servers import SERVER, Proxy, Server, wait_for
from tests.system.compatibility.upgraded import content_of
from tests.system.faults import snapshots
from tests.system.operation.tools import command, complaint, piles
from thieves_protocol.errors import BadInput, ThievesError
from thieves_protocol.messages.lobby import GetLeaderboard, GetProfile, GetReplay, Queue
from thieves_protocol.messages.race import Resume
from thieves_server.app import backups
from thieves_server.store import key_of, make_store
from thieves_server.store.base import Unavailable, Write

FIXTURE = "tests/fixtures/format-1.backup"


async def contents(folder):
    store = make_store(folder, None, serving=False)
    await store.open()
    try:
        return await content_of(store)
    finally:
        await store.close()


async def restore(file, folder):
    store = make_store(folder, None)
    try:
        with backups.checked(file) as backup:
            await store.open()
            await backups.load(store, backup)
    finally:
        await store.close()


@pytest.fixture
def backup(request):
    return request.config.rootpath / FIXTURE


@pytest.mark.ci_only
async def test_a_club_moves_from_its_laptop_to_redis_and_back_with_a_race_under_way(
    server, redis, connect, tmp_path
):
    ana, bob = [await connect(server, name) for name in ("Ana", "Bob")]
    for client in (ana, bob):
        await client.send(Queue())
    for client in (ana, bob):
        await client.until(lambda state: state.race)
    await start(ana, bob)
    await score(ana)
    past = (await finish(ana, bob)).race
    questions = [GetLeaderboard(), GetProfile("Ana"), GetReplay(past)]
    ana, bob = await racing(connect, server, limit=3_600_000)
    answers = [replace(await ana.send(question), id=0) for question in questions]
    race, file = ana.state.race.race, tmp_path / "club.backup"

    with contextlib.ExitStack() as stack:
        hosted, back = (
            stack.push(Server(tmp_path / "hosted", redis=redis)),
            stack.push(Server(tmp_path / "back")),
        )
        for old, new in ((server, hosted), (hosted, back)):
            boards = {client.name: piles(await client.play("draw")) for client in (ana, bob)}
            saved = await asyncio.to_thread(old.command, "backup", file)
            assert saved.stdout.startswith("Saved 2 players, 2 races")
            assert file.stat().st_mode & 0o777 == 0o600
            await ana.play("draw")
            restored = await asyncio.to_thread(new.command, "restore", file)
            assert restored.stdout == saved.stdout.replace("Saved", "Restored")
            await asyncio.to_thread(new.start)
            ana, bob = [await connect(new, name) for name in ("Ana", "Bob")]
            for client in (ana, bob):
                await client.send(Resume(race))
                assert piles(client.state.board) == boards[client.name]
            assert [replace(await ana.send(question), id=0) for question in questions] == answers
        await finish(ana, bob)
        assert ana.state.verified


async def test_a_backup_made_during_play_is_of_one_moment_and_leaves_the_pool_out(
    start_server, either_store, connect, tmp_path
):
    server = start_server(redis=either_store)
    ana, bob = await racing(connect, server)
    store = make_store(server.folder / "data", either_store and either_store.url, serving=False)
    await store.open()
    await store.commit({}, {key_of.pool("josephine", "1"): b"a secret deal"})
    snapshot = store.snapshot

    async def with_play_going_on():
        async for item in snapshot():
            if not ana.state.result:
                await ana.play("draw")
                await finish(ana, bob)
            yield item

    store.snapshot = with_play_going_on
    try:
        await backups.save_to(store, tmp_path / "backup")
    finally:
        await store.close()
    assert b"a secret deal" not in gzip.decompress((tmp_path / "backup").read_bytes())
    await restore(tmp_path / "backup", tmp_path / "copy/data")
    ana_again = await connect(start_server(folder="copy"), "Ana")
    await ana_again.send(Resume(ana.state.race.race))
    assert (ana_again.state.race.phase, ana_again.state.board.moves) == ("racing", 0)
    assert (await ana_again.send(GetProfile())).history == []


def test_backups_go_through_pipes(backup, tmp_path):
    restored = command("restore", "--data", tmp_path / "one", "-", input=backup.read_bytes(), check=True)
    saved = command("backup", "--data", tmp_path / "one", "-", check=True)
    again = command("restore", "--data", tmp_path / "two", "/dev/stdin", input=saved.stdout, check=True)
    assert restored.stdout == again.stdout == saved.stderr.replace(b"Saved", b"Restored")


def test_a_damaged_backup_is_refused_or_read_as_it_was(backup, tmp_path):
    whole, random, file = backup.read_bytes(), Random(1), tmp_path / "damaged"

    def read(data):
        file.write_bytes(data)
        with backups.checked(file) as opened:
            opened.seek(0)
            return gzip.decompress(opened.read())

    cut = [whole[:length] for length in (0, 1, 10, len(whole) // 2, len(whole) - 8, len(whole) - 1)]
    mangled = [whole.replace(b"\n", b"\r\n"), whole + b"junk", whole + whole, b"SQLite format 3\0"]
    inside = gzip.decompress(whole)
    for data in (*cut, *mangled, gzip.compress(inside[:-1]), gzip.compress(inside[:-200])):
        with pytest.raises(BadInput, match=r"damaged|not a Thieves backup"):
            read(data)
    for _ in range(200):
        flipped = bytearray(whole)
        flipped[random.randrange(len(whole))] ^= 1 << random.randrange(8)
        try:
            assert read(flipped) == inside
        except ThievesError:
            continue


def test_a_damaged_or_newer_backup_leaves_no_trace(backup, tmp_path):
    header, *rest = msgpack.Unpacker(io.BytesIO(gzip.decompress(backup.read_bytes())))

    def packed(*values):
        return gzip.compress(b"".join(map(msgpack.packb, values)))

    for data, words in (
        (backup.read_bytes()[:-20], "damaged or cut short"),
        (gzip.decompress(backup.read_bytes()), "unpacked"),
        (packed(header | {"format": 99}, *rest), "format 99"),
        (packed(header, ["log", "race:x", [msgpack.packb([b"t", 0, ["novelty"]])]], 1), "upgrade"),
    ):
        assert words in complaint("restore", "--data", tmp_path / "data", "-", input=data)
        assert not (tmp_path / "data").exists()


@pytest.mark.ci_only
async def test_a_store_in_use_is_not_restored_into(start_server, either_store, backup, connect):
    server = start_server(redis=either_store)
    assert "server is" in complaint("restore", *server.store_flags, backup)
    await (await connect(server, "Ana")).close()
    server.terminate()
    assert "already holds data" in complaint("restore", *server.store_flags, backup)


async def test_a_restore_that_was_cut_short_is_finished_by_another(backup, tmp_path):
    await restore(backup, tmp_path / "whole")
    store = make_store(tmp_path / "cut", None)
    await store.open()
    append, left = store.append, iter(range(25))

    async def failing(write):
        if next(left, None) is None:
            raise Unavailable("the disk is full")
        return await append(write)

    store.append = failing
    with backups.checked(backup) as file, pytest.raises(Unavailable):
        await backups.load(store, file)
    await store.close()
    assert "cut short" in complaint("run", "--port", 0, "--data", tmp_path / "cut")
    await restore(backup, tmp_path / "cut")
    assert await contents(tmp_path / "cut") == await contents(tmp_path / "whole")


async def test_a_restore_that_dies_at_any_commit_even_of_its_upgrade_is_finished_by_another(backup, tmp_path):
    async def records(folder):
        return {key: item for key, item in (await contents(folder)).items() if item[0] == "record"}

    await restore(backup, tmp_path / "whole")
    for allowed in itertools.count():
        folder = tmp_path / f"cut-{allowed}"
        store = make_store(folder, None)
        await store.open()

        async def failing(*sides, commit=store.commit, left=iter(range(allowed))):  # noqa: B008
            if next(left, None) is None:
                raise Unavailable("the disk is full")
            return await commit(*sides)

        store.commit = failing
        try:
            with backups.checked(backup) as file, contextlib.suppress(Unavailable):
                await backups.load(store, file)
                break
        finally:
            await store.close()
        await restore(backup, folder)
        assert await records(folder) == await records(tmp_path / "whole")
    assert allowed > 3, "the upgrade made no commit"


def test_a_restore_shows_its_progress_only_on_a_terminal(backup, tmp_path):
    assert command("restore", "--data", tmp_path / "one", backup, check=True).stderr == b""
    screen, terminal = os.openpty()
    words = [*SERVER, "restore", "--data", tmp_path / "two", backup]
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as errors:
        assert subprocess.run(words, stdout=PIPE, stderr=errors).stdout.startswith(b"Restored")
        assert re.search(rb"Restoring .* 0%.* 100%", shown.read(4096), re.DOTALL)


@pytest.mark.ci_only
async def test_a_failed_backup_replaces_nothing(backup, redis, tmp_path):
    await restore(backup, tmp_path / "data")
    before, old = await contents(tmp_path / "data"), tmp_path / "old" / "backup"
    old.parent.mkdir()
    old.write_bytes(backup.read_bytes())
    assert "not a backup of this server" in complaint(
        "backup", "--data", tmp_path / "data", tmp_path / "data/thieves.sqlite"
    )
    assert "no server's data" in complaint("backup", "--redis", redis.url, old)
    command("restore", "--redis", redis.url, backup, check=True)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert f"cannot write {old}" in complaint("backup", "--redis", redis.url, old, preexec_fn=little_room)
    assert (list(old.parent.iterdir()), old.read_bytes()) == ([old], backup.read_bytes())
    assert await contents(tmp_path / "data") == before


async def test_a_log_that_cannot_be_read_does_not_spoil_the_backup(backup, tmp_path):
    await restore(backup, tmp_path / "data")
    store = make_store(tmp_path / "data", None)
    await store.open()
    for log in ("race:spoilt", "novelty:1"):
        await store.append(Write(log, b"\xc1", b"t", 0, b"", b"", False, False))
    await backups.save_to(store, tmp_path / "backup")
    await store.close()
    await restore(tmp_path / "backup", tmp_path / "copy")
    spoilt = dict.fromkeys(("race:spoilt", "novelty:1"), ("packed", [b"\xc1"], False))
    assert await contents(tmp_path / "copy") == await contents(tmp_path / "data") | spoilt


@pytest.mark.ci_only
async def test_a_backup_leaves_no_working_copy_in_redis_however_it_ends(backup, redis, tmp_path):
    command("restore", "--redis", redis.url, backup, check=True)
    store, random = make_store(None, redis.url), Random(1)
    await store.open()
    await store.commit({}, {f"filler/{n}": random.randbytes(50) for n in range(10_000)})
    await store.close()

    def copies():
        return snapshots.command(redis, "KEYS", "*copy*")

    def begin(file, place=redis.url):
        return subprocess.Popen(
            [*SERVER, "backup", "--data", tmp_path, "--redis", place, file], stdout=PIPE, stderr=PIPE
        )

    with begin("-") as process:
        process.stdout.read(100_000)
        assert copies() == []
        process.stdout.close()
    assert process.returncode == 1

    (tmp_path / "out").mkdir()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        # The slow link keeps it reading for seconds.
        with Proxy(redis.port, 0.02) as link, begin(tmp_path / "out/backup", link.place) as process:
            (copy,) = wait_for(copies)
            assert 0 < snapshots.command(redis, "TTL", copy) <= 20
            process.send_signal(number)
            assert len(process.communicate()[1].splitlines()) <= 1
        assert (process.returncode > 0, copies(), list((tmp_path / "out").iterdir())) == (True, [], [])
