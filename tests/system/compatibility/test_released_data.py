"""What the release stored opens whole. If one of these fails, mend the code, not the test."""

import base64
import contextlib

import pytest

from tests.support.events import all_done, do, seated_in, standings_after
from tests.support.races import Script, finish, refusal
from tests.support.servers import Redis, Server, is_gone, local_server, stop_local_server, wait_for
from thieves_protocol.messages.events import FollowEvent
from thieves_protocol.messages.race import Resume, Watch


@pytest.mark.ci_only
async def test_a_clubs_store_and_its_backup_open_whole_and_play_goes_on(
    release, club, either_store, connect, tmp_path
):
    backup = tmp_path / "club.backup"
    with release.server(tmp_path / "club", redis=either_store) as old:
        club("make", old)
        before = club("read", old)
        assert release.backup(old, backup).startswith("Saved 4 players, 4 races, 1 event")

    with contextlib.ExitStack() as stack:
        empty = either_store and stack.enter_context(Redis(tmp_path / "empty"))
        restored = Server(tmp_path / "restored", redis=empty)
        assert restored.command("restore", backup).stdout.startswith("Restored 4 players, 4 races, 1 event")
        for server in (Server(tmp_path / "club", redis=either_store), restored):
            with server:
                assert only_as_in(before, club("read", server, today=True)) == before
                assert (
                    await refusal(connect(server, "Ana", home=tmp_path / "stranger"))
                ).code == "name-taken"
                players = [await connect(server, name) for name in ("Ana", "Bob", "Cy", "Zoë")]
                await finish_the_race(before, *players[:3])
                await finish_the_event(before, players)
                for player in players:
                    await player.close()


def only_as_in(old, new):
    """The new answers, without the fields that have been added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: only_as_in(value, new.get(key)) for key, value in old.items()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(only_as_in, old, new))
    return new


async def finish_the_race(before, ana, bob, spectator):
    for player in (ana, bob):
        await player.send(Resume(before["race"]["race"]))
    await spectator.send(Watch(base64.b64decode(before["race"]["watch"])))
    assert (await bob.play("redo")).home == 1
    places = (await finish(ana, bob)).places
    # They are level on cards, and Ana's went home before the upgrade.
    assert [(place.name, place.place, place.home) for place in places] == [("Ana", 1, 1), ("Bob", 2, 1)]
    assert ana.state.verified
    assert (await spectator.until(lambda state: state.result)).places == places


async def finish_the_event(before, players):
    organiser = players[0]
    for player in players:
        await player.send(FollowEvent(before["event"]["event"], seat=True))
    await do(organiser, "start")
    await all_done(await seated_in(2, organiser, players))
    standings = await standings_after(organiser, 2)
    await organiser.until(lambda state: state.event.phase == "over")
    # Nobody scored, so both tables drew.
    earlier = {row["name"]: row.get("points", 0) for row in before["report"]["standings"]["rows"]}
    assert sorted(earlier.values()) == [0, 0.5, 0.5, 1]
    assert {row.name: row.points - 0.5 for row in standings.rows} == earlier


@pytest.mark.ci_only
async def test_a_practice_game_on_the_local_server_is_resumed(release, home):
    async with Script("solo", "--name", "Ana", command=release.client) as old:
        await old.next("board")
        old.say("draw", "draw")
        board = await old.next("board", moves=2)
    process = local_server(home)
    assert process.cmdline()[0] == release.python[0]
    stop_local_server(home)
    wait_for(lambda: is_gone(process))
    async with Script("solo", "--name", "Ana") as new:
        assert board.items() <= (await new.next("board")).items()
        new.say("undo")
        await new.next("board", moves=1)
