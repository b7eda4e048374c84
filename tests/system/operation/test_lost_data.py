"""A store that is emptied, damaged, copied in part or unsafe is never served as if all were well."""

import asyncio
import re
import shlex
import shutil

import pytest

from tests.support.old_data import FORMAT_1_BACKUP
from tests.support.races import racing, refusal
from tests.support.servers import Redis, Server
from tests.system.faults import snapshots
from tests.system.operation.tools import command, complaint, eventually
from thieves_protocol.messages.race import Options

PAGE = 4096


def first_only(first, *others):
    """`make test` runs the first of these cases, and CI all of them."""
    return [first, *(pytest.param(it, marks=pytest.mark.ci_only) for it in others)]


def commands_in(message):
    """The `thieves-server` commands that a message gives, by their names."""
    found = [shlex.split(words) for words in re.findall(r"`thieves-server (.*?)`", message)]
    return {words[0]: words for words in found}


def zero_a_page(file, number):
    with file.open("r+b") as opened:
        opened.seek(number * PAGE)
        opened.write(bytes(PAGE))


async def backed_up_club(start_server, redis=None):
    """A running server with five players, which has backed itself up."""
    server = Server(start_server.folder, redis=redis)
    server.command("restore", FORMAT_1_BACKUP)
    server = start_server(redis=redis)
    await eventually(lambda: "backed up" in server.log)
    return server


@pytest.fixture
def start_server(start_server, tmp_path):
    start_server.folder = tmp_path / "server"
    return start_server


LOSSES = {
    "cut to nothing": lambda file: file.write_bytes(b""),
    "cut in half": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "deleted": lambda file: file.unlink(),
    "first page zeroed": lambda file: zero_a_page(file, 0),
    "a table's page zeroed": lambda file: zero_a_page(file, 3),
}


@pytest.mark.parametrize("loss", first_only("Redis emptied", *LOSSES))
@pytest.mark.ci_only
async def test_a_start_on_lost_data_is_refused_with_the_command_that_restores_it(
    start_server, connect, request, tmp_path, loss
):
    redis = None if loss in LOSSES else request.getfixturevalue("redis")
    server = await backed_up_club(start_server, redis)
    server.command("backup", mine := tmp_path / "mine.backup")
    server.terminate()
    good = mine.read_bytes()
    snapshots.command(redis, "FLUSHALL") if redis else LOSSES[loss](server.data / "thieves.sqlite")

    said = complaint("run", "--port", 0, *server.store_flags)
    assert commands_in(complaint("backup", *server.store_flags, mine)) == commands_in(said)
    assert mine.read_bytes() == good
    assert command(*commands_in(said)["restore"], check=True).stdout.startswith(b"Restored 5 players")
    server.start()
    assert (await refusal(connect(server, "Ana"))).code == "name-taken"


@pytest.mark.ci_only
async def test_a_host_can_start_afresh_and_the_old_backups_stay(
    start_server, either_store, connect, tmp_path
):
    server = await backed_up_club(start_server, either_store)
    server.command("backup", mine := tmp_path / "mine.backup")
    server.terminate()
    assert "is whole" in complaint("forget", *server.store_flags)
    (old,) = server.data.glob("backups/*/*")
    if either_store:
        snapshots.command(either_store, "FLUSHALL")
    else:
        zero_a_page(server.data / "thieves.sqlite", 1)
    command(*commands_in(complaint("run", "--port", 0, *server.store_flags))["forget"], check=True)
    server.start()
    assert "It is new" in server.output
    await connect(server, "Ana")
    server.command("backup")
    assert "not a backup of this server" in complaint("backup", *server.store_flags, mine)
    assert old.exists()
    assert bool(list(server.data.glob("damaged-*/thieves.sqlite"))) == (not either_store)


@pytest.mark.ci_only
async def test_a_node_knows_each_redis_by_its_address_and_refuses_a_strangers_new_server(start_server, redis):
    server = await backed_up_club(start_server, redis)
    server.terminate()
    start_server("--redis", redis.url.removesuffix("0") + "1", redis=redis).terminate()
    snapshots.command(redis, "FLUSHDB")
    start_server(redis=redis, folder="another machine").terminate()
    snapshots.command(redis, "ACL", "SETUSER", "host", "on", ">hunter2:x", "~*", "&*", "+@all")
    url = redis.url.replace("//127.0.0.1", "//host:hunter2:x@localhost")
    said = complaint("run", "--port", 0, "--data", server.data, "--redis", url)
    assert "holds another server's data" in said
    assert "empty the store and run" in said
    assert "hunter2" not in said


async def test_a_damaged_backup_is_passed_over_for_the_newest_good_one(start_server):
    server = await backed_up_club(start_server)
    server.terminate()
    (good,) = server.data.glob("backups/*/*")
    good.with_name("000002-2031-01-01.backup").write_bytes(good.read_bytes()[:-9])
    (server.data / "thieves.sqlite").unlink()
    assert commands_in(complaint("run", "--port", 0, *server.store_flags))["restore"][1] == str(good)


@pytest.mark.parametrize("loss", first_only("a page zeroed", "deleted", "Redis emptied"))
async def test_a_loss_under_a_running_node_is_logged_and_told_as_what_it_is(
    start_server, connect, request, loss
):
    redis = request.getfixturevalue("redis") if "Redis" in loss else None
    server = await backed_up_club(start_server, redis)
    eve, _ = await racing(connect, server, ("Eve", "Fay"))
    file = server.data / "thieves.sqlite"
    if redis:
        snapshots.command(redis, "FLUSHALL")
    elif loss == "deleted":
        file.unlink()
    else:
        # Only a page that has no later copy in the write-ahead log is damaged by this.
        for number in range(1, file.stat().st_size // PAGE):
            zero_a_page(file, number)
    await eve.until(lambda state: re.search("damaged|lost its data", state.link_reason))
    assert "nothing is lost" not in eve.state.link_reason
    assert server.get("/healthz")[0] == 503
    (told,) = await eventually(lambda: [event for event in server.events() if "advice" in event])
    await eve.close()
    assert await asyncio.to_thread(server.terminate) == 0
    assert command(*commands_in(told["advice"])["restore"]).stdout.startswith(b"Restored 5 players")


@pytest.mark.parametrize("moves", [1, 350], ids=["young", "after a fold of its log"])
@pytest.mark.ci_only
async def test_a_copy_of_the_file_without_its_log_is_refused(server, connect, tmp_path, moves):
    ana = await connect(server, "Ana")
    await ana.open_race(Options(players=1))
    await ana.until(lambda state: state.board)
    for number in range(moves):
        await ana.play("undo" if number % 2 else "draw")
    await ana.close()
    server.kill()
    copy = Server(tmp_path / "copy")
    copy.data.mkdir()
    shutil.copy(server.data / "thieves.sqlite", copy.data)
    for words in (["run", "--port", 0], ["backup"], ["invites"]):
        assert "thieves.sqlite-wal" in complaint(*words, *copy.store_flags)

    # Any command folds the log in as it ends, and then the file alone is whole.
    server.command("backup")
    shutil.copy(server.data / "thieves.sqlite", copy.data)
    assert copy.command("backup").stdout.startswith("Saved 1 player, 1 race")


@pytest.mark.ci_only
def test_only_run_and_restore_make_a_store(redis, tmp_path):
    for words in (["key", tmp_path / "key.pem"], ["backup"], ["invites"], ["ban", "Ana"], ["reset", "Ana"]):
        for flags in ([], ["--redis", redis.url]):
            assert "no server's data" in complaint(*words, "--data", tmp_path / "typo", *flags)
    assert not (tmp_path / "typo").exists()
    assert snapshots.command(redis, "KEYS", "*") == []


HIDDEN = ("--rename-command", "CONFIG", "")


@pytest.mark.parametrize(
    ("flags", "needed"),
    [
        (("--appendonly", "no", "--appendfsync", "everysec"), ["appendonly yes", "appendfsync always"]),
        (("--maxmemory-policy", "allkeys-lru"), ["maxmemory-policy noeviction"]),
        (("--no-appendfsync-on-rewrite", "yes"), ["no-appendfsync-on-rewrite no"]),
        (("--appendonly", "no", *HIDDEN), ["appendonly yes", "appendfsync always"]),
        (
            ("--maxmemory-policy", "allkeys-lru", *HIDDEN),
            ["appendfsync always", "maxmemory-policy noeviction"],
        ),
    ],
)
@pytest.mark.ci_only
def test_a_redis_that_can_lose_data_is_refused_unless_that_is_accepted(
    needs_redis, start_server, tmp_path, flags, needed
):
    with Redis(tmp_path / "redis", *flags) as redis:
        said = complaint("run", "--port", 0, "--redis", redis.url)
        assert (re.findall("`(.*?)`", said), "--redis-may-lose-data" in said) == (needed, True)
        assert snapshots.command(redis, "KEYS", "*") == []
        assert start_server("--redis-may-lose-data", redis=redis).get("/healthz")[0] == 200


def test_a_redis_that_will_not_say_is_used_and_the_log_says_so(needs_redis, start_server, tmp_path):
    with Redis(tmp_path / "redis", *HIDDEN, "--rename-command", "INFO", "") as redis:
        assert "hides its settings" in start_server(redis=redis).log


@pytest.mark.parametrize("page", [0, 2])
@pytest.mark.ci_only
async def test_a_damaged_log_is_refused_and_left_as_it_is(start_server, connect, page):
    server = await backed_up_club(start_server)
    for name in ("Eve", "Fay", "Gus"):
        await (await connect(server, name)).close()
    server.kill()
    zero_a_page(log := server.data / "thieves.sqlite-wal", page)
    damaged = log.read_bytes()
    for words in (["backup"], ["run", "--port", 0]):
        assert "thieves.sqlite-wal is damaged" in (said := complaint(*words, *server.store_flags))
    assert log.read_bytes() == damaged
    assert command(*commands_in(said)["restore"], check=True).stdout.startswith(b"Restored 5 players")


async def test_a_log_whose_last_write_was_torn_is_not_damaged(server, connect):
    for name in ("Eve", "Fay"):
        await (await connect(server, name)).close()
    server.kill()
    log = server.data / "thieves.sqlite-wal"
    log.write_bytes(log.read_bytes()[:-PAGE] + b"\xff" * PAGE)
    server.start()
    assert re.match("Saved [12] player", server.command("backup").stdout)


def test_the_command_that_shows_the_invites_can_be_pasted(start_server, either_store):
    server = start_server("--private", redis=either_store)
    assert b"organiser invite" in command(*commands_in(server.output)["invites"]).stdout
