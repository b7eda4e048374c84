"""What a node keeps beside its store: which server it found at the store's address, and backups."""

import contextlib
import hashlib
import os
import re
import shlex
from pathlib import Path

from thieves_protocol.files import replacing

from ..runtime.clock import SYSTEM_CLOCK
from ..runtime.config import Config
from ..service.accounts.server_key import ServerKey
from ..store import key_of
from ..store.base import Store
from .backup_folder import BackupFolder
from .backups import Counts

_OURS = ("lock", "thieves.sqlite*", "known-stores", "known-stores/*", "backups", "backups/**/*")
_PASSWORDS = re.compile(r"(://[^:/@]*:)[^/?]*(?=@)|(password=)[^&]*")


def command_for(config: Config, *words: str) -> str:
    """A command for this server's store that can be pasted anywhere. It leaves a password to be filled in."""
    redis = ["--redis", _PASSWORDS.sub(r"\1\2PASSWORD", config.redis)] if config.redis else []
    return shlex.join(["thieves-server", *words, "--data", str(config.data.absolute()), *redis])


class DataFolder:
    def __init__(self, config: Config, store: Store) -> None:
        self.config, self.store = config, store
        self._note = config.data / "known-stores" / hashlib.sha256(store.address.encode()).hexdigest()[:16]

    def known_server(self) -> str:
        """The server that was last served from this store's address, if any was."""
        try:
            return self._note.read_text("ascii", "replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return ""

    async def stored_server(self) -> str:
        """A short name for the server whose data the store holds now, if it holds any."""
        (pem,) = await self.store.get([key_of.SERVER_KEY])
        return ServerKey(pem).fingerprint.hex()[:12] if pem else ""

    async def remember(self) -> None:
        """Raises ThievesError or OSError."""
        if (server := await self.stored_server()) != self.known_server():
            for folder in (self.config.data, self._note.parent):
                folder.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(self._note, "a note", lambda _: True, secret=True) as note:
                note.write(server.encode())

    def forget(self) -> None:
        self._note.unlink(missing_ok=True)

    async def back_up(self, before_upgrade: bool = False) -> tuple[Path, Counts]:
        """Returns the new file, and what it holds. Raises ThievesError or OSError."""
        folder = BackupFolder(self.config.data, await self.stored_server())
        return await folder.add(self.store, SYSTEM_CLOCK.unix(), before_upgrade)

    def advice(self, occupied: bool = False) -> str:
        """For the host of a store that has lost its data. It reads a backup through, which takes a while."""
        known = self.known_server()
        backup = known and BackupFolder(self.config.data.absolute(), known).newest_good()
        which = "the newest good backup" if backup else "a backup from another machine, as this one has none"
        restore = command_for(self.config, "restore", str(backup or "FILE"))
        forget = command_for(self.config, "forget")
        if occupied:
            return (
                f"To restore {which}, empty the store and run `{restore}`. To serve it as it is: `{forget}`."
            )
        return f"To restore {which}: `{restore}`. To start afresh, with no players: `{forget}`."

    def give_to_owner(self) -> None:
        """A server that runs as its own user could not open what a command under sudo has made."""
        data = self.config.data
        if os.geteuid() == 0 and data.is_dir() and (owner := data.stat()).st_uid:
            for path in (path for pattern in _OURS for path in data.glob(pattern)):
                with contextlib.suppress(FileNotFoundError):
                    if path.resolve().is_relative_to(data.resolve()):
                        os.lchown(path, owner.st_uid, owner.st_gid)
