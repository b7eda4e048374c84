"""Getting back to my own server after its note or my identity is damaged."""

import pytest

from tests.support.servers import local_server
from thieves_client.client import Client
from thieves_protocol.messages.race import Options


@pytest.mark.parametrize("damage", [b'{"pid": 12', b"", b"\xff\xfe", b'{"token": "\xff"}', None])
async def test_a_damaged_note_is_mended_and_the_game_goes_on(home, connect, damage):
    playing = await connect(None, "Ana")
    await playing.open_race(Options(players=1))
    await playing.until(lambda state: state.board)
    pid, note = local_server(home).pid, home / "server" / "local.json"
    note.unlink() if damage is None else note.write_bytes(damage)
    async with Client(name="Bob"):
        assert local_server(home).pid == pid
    assert (await playing.play("draw")).moves == 1
