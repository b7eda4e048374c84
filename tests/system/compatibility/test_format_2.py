"""What the release of format 2 stored opens whole. If one of these fails, mend the code, not the files."""

import asyncio
import contextlib
import itertools
import json
import shutil
import signal
import subprocess
import sys

import pytest

from tests.fixtures.make_format_2 import SECOND_DAY
from tests.support.events import thieves
from tests.support.old_data import unpack_format_2
from tests.support.races import finish, refusal
from tests.support.release import Release
from tests.support.servers import Redis, Server, clean_environment, server_at
from tests.system.compatibility.upgraded import content_of
from tests.system.operation.tools import command, complaint
from thieves_protocol.messages import club, evenings, events, lobby, race, windows
from thieves_server.store import make_store

# This runs a command, and kills it with SIGKILL just after its nth write of records.
_DYING = """
import itertools, os, sys
from thieves_server.cli import main
from thieves_server.store import redis, sqlite

writes, last = itertools.count(1), int(sys.argv.pop(1))
for kind in (redis.RedisStore, sqlite.SqliteStore):
    async def commit(*sides, commit=kind.commit):
        done = await commit(*sides)
        return os.kill(os.getpid(), 9) if next(writes) == last else done
    kind.commit = commit
main()
"""


@pytest.fixture
def old_server(tmp_path, home, request):
    """Gives a server of this version, not yet started, on a new copy of the store or its backup."""
    copies = itertools.count()
    with contextlib.ExitStack() as stack:

        def old_server(kind):
            files = unpack_format_2(tmp_path / str(next(copies)))
            shutil.copytree(files / "home", home, dirs_exist_ok=True)
            if kind == "redis":
                request.getfixturevalue("needs_redis")
            redis = stack.enter_context(Redis(files / "redis")) if kind == "redis" else None
            server = Server(files / "server", redis=redis, command=server_at(SECOND_DAY + 600))
            server.redis = redis
            if kind == "sqlite":
                (files / "sqlite").rename(server.data)
            elif kind == "backup":
                server.command("restore", files / "club.backup")
            return server

        yield old_server


async def contents(server):
    store = make_store(server.data, server.redis and server.redis.url, serving=False)
    try:
        await store.open()
        return await content_of(store)
    finally:
        await store.close()


@pytest.mark.parametrize("kind", ["sqlite", "redis", "backup"])
@pytest.mark.ci_only
async def test_the_club_opens_whole_and_private_and_play_goes_on(old_server, kind, connect, tmp_path):
    with old_server(kind) as server:
        assert (await refusal(connect(server, "Stranger"))).code == "private"
        assert (await refusal(connect(server, "Ana", home=tmp_path / "elsewhere"))).code == "private"
        with pytest.raises(Exception, match=r"private|removed"):
            await connect(server, "Dev")
        olga, ana, ben, cleo = [await connect(server, name) for name in ("Olga", "Ana", "Ben", "Cleo")]
        assert (olga.welcome.role, cleo.welcome.name) == ("organiser", "Cleo Díaz")

        members = (await olga.send(club.ListMembers())).members
        assert [(it.name, it.devices, it.muted, it.former_names) for it in members] == [
            ("Ana", 1, False, ()),
            ("Ben", 1, False, ()),
            ("Cleo Díaz", 1, True, ("Cleo",)),
            ("Eli", 0, False, ()),
        ]
        assert {"add", "claim", "rename", "remove", "mute"} <= {
            line.action for line in (await olga.send(club.GetClubLog())).lines
        }
        (eli,) = (await olga.send(club.AddMembers(["Eli"]))).invites
        assert (await connect(None, None, invite=ana.invite(eli.code))).welcome.name == "Eli"

        season = await ana.send(evenings.GetSeason("Spring"))
        assert [(row.name, row.points) for row in season.rows] == [("Ana", 1), ("Ben", 0)]
        ratings = (await ana.send(lobby.GetLeaderboard())).ratings
        assert [(row.name, row.rating > 1500, row.races) for row in ratings] == [
            ("Ana", True, 1),
            ("Ben", False, 1),
        ]
        listed = (await ana.send(events.ListEvents())).events
        (coming,) = [it for it in listed if it.phase != "over"]
        assert (len(listed), coming.name) == (2, "Monday Club")
        # It is Monday at 19:30 in Berlin again, where summer time has begun meanwhile.
        assert coming.starts_at == SECOND_DAY + 6 * 24 * 3600 - 1800

        (live,) = (await ana.send(lobby.ListRaces(mine=True))).races
        for player in (ana, ben):
            await player.send(race.Resume(live.race))
        assert [line.text for line in ana.state.chat] == ["tea first"]
        assert (await ben.play("draw")).stock == 64 - 4
        await finish(ana, ben)
        assert ana.state.verified

        assert (await ana.send(windows.GetTurns())).streak == 2
        (challenge,) = [it for it in (await ben.send(windows.GetTurns())).turns if it.kind == "challenge"]
        for player in (ana, ben):
            await player.send(windows.FollowWindow(challenge.window))
        await ben.send(windows.Begin(challenge.window))
        await ben.until(lambda state: state.board and state.race.race == state.window.race)
        await ben.send(race.Done())
        await ana.until(lambda state: state.window.phase == "over")
        assert [(row.name, row.home) for row in ana.state.window.rows] == [("Ana", 1), ("Ben", 0)]
        # Her client checks the seed against the cards that it noted before the upgrade.
        assert ana.state.window_verified


async def test_the_clients_settings_and_saved_replay_open(old_server, home):
    old_server("sqlite")
    settings = await thieves("settings")
    assert all(line in settings for line in ('name = "Ben"', 'palette = "colour-blind"', 'undo = ["z"]'))
    verdicts = map(json.loads, command("verify", home / "final.jsonl").stdout.splitlines())
    assert [(it["ok"], it["home"]) for it in verdicts] == [(True, 1), (True, 0)]
    assert len((await thieves("replay", home / "final.jsonl", "--json")).splitlines()) == 2


@pytest.mark.ci_only
@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_an_upgrade_is_backed_up_first_and_survives_a_kill_after_any_write(old_server, kind):
    whole = old_server(kind)
    before = await contents(whole)
    whole.command("invites")
    upgraded = await contents(whole)
    assert {key for key in before if before[key] != upgraded.get(key)} == {"format", "sanctions"}

    for last in itertools.count(1):
        server = old_server(kind)
        words = [sys.executable, "-c", _DYING, str(last), "invites", *server.store_flags]
        died = await asyncio.to_thread(subprocess.run, words, capture_output=True, env=clean_environment())
        server.command("invites")
        assert await contents(server) == upgraded
        (backup,) = server.data.glob("backups/*/*-before-upgrade.backup")
        if died.returncode != -signal.SIGKILL:
            break
    assert (died.returncode, last > 3, backup.stat().st_mode & 0o777) == (0, True, 0o600)


@pytest.mark.ci_only
def test_the_backup_from_before_an_upgrade_is_the_way_back(old_server, tmp_path):
    release, server = Release(tmp_path / "release", format=2), old_server("sqlite")
    with release.server(server.folder):
        assert "older Thieves is running" in complaint("invites", *server.store_flags)
    server.command("invites")
    words = [*release.python, "-m", "thieves_server", "invites", *server.store_flags]
    assert "upgrade it" in subprocess.run(words, capture_output=True, text=True).stderr
    (backup,) = server.data.glob("backups/*/*")
    restored = release.run("-m", "thieves_server", "restore", "--data", tmp_path / "back", backup)
    assert restored.startswith("Restored 6 players")


@pytest.mark.ci_only
async def test_a_store_that_was_never_private_stays_open(tmp_path, connect):
    with Release(tmp_path / "release", format=2).server(tmp_path) as old:
        await (await connect(old, "Ana")).close()
    with Server(tmp_path) as new:
        assert not (await connect(new, "Bob")).welcome.private
