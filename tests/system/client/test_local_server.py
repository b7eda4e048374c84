"""Getting back to my own server when it is older than I am, or its note or my identity is damaged."""

import asyncio
import shutil

import pytest

from tests.support.races import Script
from tests.support.servers import is_gone, local_server, wait_for
from thieves_client.client import Client
from thieves_protocol.local import STORE_FORMAT, read_note
from thieves_protocol.messages.devices import Devices, ListDevices
from thieves_protocol.messages.lobby import ListRaces, Races
from thieves_protocol.messages.race import Options


async def test_a_note_that_is_cut_short_does_not_keep_me_out(home, connect):
    await connect(None, "Ana")
    pid = local_server(home).pid
    (home / "server" / "local.json").write_bytes(b'{"token": "\xff')
    async with Client(name="Bob"):
        assert local_server(home).pid == pid


async def test_my_own_server_gives_my_name_back_once_my_identity_is_moved_away(home, connect):
    await (await connect(None, "Ana")).open_race(Options(players=1))
    shutil.rmtree(home / "identities")
    ana = await connect(None, "Ana")
    assert len((await ana.ask(ListRaces(mine=True), Races)).races) == 1
    assert (await ana.ask(ListDevices(), Devices)).devices[-1].label.startswith("Terminal on ")


@pytest.mark.ci_only
async def test_an_older_local_server_is_replaced_and_its_race_goes_on(home, release, monkeypatch):
    monkeypatch.setenv("THIEVES_LINGER", "5m")
    async with Script(
        "host", "--name", "Ana", "--bot", "easy", "--countdown", "0", command=release.client
    ) as ana:
        invite = (await ana.next("invite"))["join"]
        ana.say("ready")
        await ana.next("board")
        ana.say("draw")
        await ana.next("board", moves=1)
    old, port = local_server(home), read_note(home / "server").port
    async with Script("join", invite, "--name", "Ana") as ana:
        await ana.next("board", moves=1)
        ana.say("draw")
        await ana.next("board", moves=2)
    await asyncio.to_thread(wait_for, lambda: is_gone(old))
    note = read_note(home / "server")
    assert (note.port, note.format) == (port, STORE_FORMAT)
