"""Finding my local server, or starting it."""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from thieves_protocol.address import Address, is_loopback
from thieves_protocol.errors import ThievesError
from thieves_protocol.local import IN_USE, NOTE_NAME, STORE_FORMAT, read_note
from thieves_protocol.text import plain

from .dial import Connection, Unreachable, Untrusted, dial

_START_SECONDS = 20


class LocalServer:
    def __init__(self, home: Path) -> None:
        self.folder = home / "server"
        self._stopped = 0  # the process ID of an older server that has been told to stop

    def is_at(self, address: Address) -> bool:
        """Whether an invite's address is this server's, which may need starting again."""
        note = read_note(self.folder)
        if note is None:
            return False
        if address.trust == "pinned":
            return (address.fingerprint.hex(), address.port) == (note.fingerprint, note.lan_port)
        return is_loopback(address.host) and address.port == note.port

    def token(self) -> str:
        note = read_note(self.folder)
        return note.token if note else ""

    async def dial(self) -> Connection:
        """Raises ThievesError, with the last line of the server's log if it could not start."""
        child: subprocess.Popen[bytes] | None = None
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_START_SECONDS):
                while (connection := await self._try()) is None:
                    if child is None or child.returncode in (0, IN_USE):
                        if child and read_note(self.folder) is None:
                            self._remove_damaged_note()
                        child = self._start()
                    elif child.returncode is not None:
                        raise Unreachable(f"the local server did not start: {self._last_log_line()}")
                    await asyncio.sleep(0.02)
                return connection
        raise Unreachable(f"the local server does not answer; its log is {self.folder / 'log'}")

    async def _try(self) -> Connection | None:
        note = read_note(self.folder)
        if note is None:
            return None
        try:
            connection = await dial(Address("127.0.0.1", note.port, "plain"), 2)
        except (Unreachable, Untrusted):
            return None
        mine = connection.server == f"key-{note.fingerprint}"
        if mine and note.format >= STORE_FORMAT:
            return connection
        await connection.socket.close()
        # The note is read again, since a server that was just starting had yet to write its own process ID.
        if mine and note == read_note(self.folder):
            self._stop_older(note.pid)
        return None

    def _stop_older(self, pid: int) -> None:
        """It stores every race as it stands, and its successor takes the same ports."""
        if pid == self._stopped:
            return
        try:
            os.kill(pid, signal.SIGTERM)
        except OSError as error:
            raise ThievesError(
                f"an older local server runs as process {pid}, and cannot be stopped ({error.strerror}):"
                " end it, which loses no race, and try again"
            ) from None
        self._stopped = pid

    def _remove_damaged_note(self) -> None:
        """A running server then writes its note anew."""
        with contextlib.suppress(OSError):
            (self.folder / NOTE_NAME).unlink()

    def _start(self) -> subprocess.Popen[bytes]:
        # With -P, a folder called thieves_server in the working directory is not imported.
        command = [sys.executable, "-P", "-m", "thieves_server", "local", str(self.folder)]
        try:
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with open(self.folder / "log", "ab") as log:
                # It gets a session of its own, so that closing this terminal does not end others' races.
                child = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )
        except OSError as error:
            raise ThievesError(f"cannot start a local server in {self.folder}: {error.strerror}") from None
        threading.Thread(target=child.wait, daemon=True).start()
        return child

    def _last_log_line(self) -> str:
        lines = (self.folder / "log").read_text(errors="replace").splitlines()
        return plain(lines[-1]).removeprefix("thieves-server: ") if lines else "its log is empty"
