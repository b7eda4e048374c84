"""The server that a client starts, and the note by which it is found."""

import shutil

import pytest

from tests.support.servers import is_gone, local_server
from tests.system.operation.tools import eventually
from thieves_protocol.local import NOTE_NAME, read_note
from thieves_protocol.messages.session import Ping


async def test_a_note_that_is_damaged_or_gone_is_written_again(connect, home):
    ana = await connect(None, "Ana")
    folder = home / "server"
    file, note = folder / NOTE_NAME, read_note(folder)
    for damage in (file.read_bytes()[:20], b"", b'{"token": "\xff"}', None):
        file.unlink() if damage is None else file.write_bytes(damage)
        await eventually(lambda: file.exists() and file.stat().st_size > 20 and read_note(folder) == note)
    assert file.stat().st_mode & 0o777 == 0o600
    await ana.send(Ping())


@pytest.mark.parametrize("made_again", [False, True])
async def test_it_ends_when_its_folder_is_deleted(connect, home, made_again, monkeypatch):
    monkeypatch.setenv("THIEVES_LINGER", "10m")
    ana = await connect(None, "Ana")
    process = local_server(home)
    process.suspend()
    await ana.close()
    shutil.rmtree(home / "server")
    if made_again:
        await connect(None, "Ana")
    note = read_note(home / "server")
    process.resume()
    await eventually(lambda: is_gone(process))
    assert read_note(home / "server") == note
