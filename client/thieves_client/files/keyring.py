"""What the client remembers: a secret for each server and name, and how to know a server again.

Each is a small file of its own, so that two terminals never write over each other.
"""

import contextlib
import getpass
import hashlib
import secrets
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from thieves_protocol.address import Address
from thieves_protocol.errors import ThievesError
from thieves_protocol.files import write_private
from thieves_protocol.text import MAX_NAME, name_key

FORMAT = 1


class _File(Struct, kw_only=True):
    format: int = FORMAT


class _Identity(_File):
    name: str
    secret: str


class _Name(_File):
    name: str


class _Server(_File):
    address: Address


F = TypeVar("F", bound=_File)


class Keyring:
    """`server` is always what a server has proven: its key's fingerprint or its certified host name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def secret(self, server: str, name: str) -> bytes:
        """The secret is made on first use, and is on disk before any server gets it."""
        path = self._identity_path(server, name)
        while (identity := _read(path, _Identity)) is None:
            _write(path, _Identity(name, secrets.token_hex(32)), replace=False)
        return identity.secret.encode()

    def other_secret(self, former: str, server: str, name: str) -> bytes | None:
        """The one under a server's former ID, if there is one and it is not the same."""
        identity = _read(self._identity_path(former, name), _Identity)
        secret = identity.secret.encode() if identity else None
        return None if secret == self.secret(server, name) else secret

    def set_secret(self, server: str, name: str, secret: bytes) -> None:
        _write(self._identity_path(server, name), _Identity(name, secret.decode()))

    def adopt(self, former: str, server: str) -> None:
        """Copy what is filed under a server's former ID, unless its present one has the same file."""
        for kind in ("identities", "events"):
            for old in (self._folder / kind / former).glob("*.json"):
                new = self._folder / kind / server / old.name
                # A damaged file is reported when it is needed, and under its own path.
                with contextlib.suppress(ThievesError):
                    if not new.exists() and _read(old, _File):
                        write_private(new, old.read_text("utf-8"), replace=False)

    def names(self, server: str) -> list[str]:
        """Those that have been tried on this server. A file that cannot be read is passed over."""
        found = []
        for path in (self._folder / "identities" / server).glob("*.json"):
            with contextlib.suppress(ThievesError):
                if identity := _read(path, _Identity):
                    found.append(identity.name)
        return found

    def usual_name(self, server: str) -> str | None:
        usual = _read(self._folder / "identities" / server / "name.json", _Name)
        return usual.name if usual else None

    def name_in_event(self, server: str, event: str) -> str | None:
        """`event` is its ID, or one of its codes in hexadecimal."""
        known = _read(self._event_path(server, event), _Name)
        return known.name if known else None

    def set_name_in_event(self, server: str, event: str, name: str, replace: bool) -> None:
        known = self.name_in_event(server, event)
        if known is None or (replace and known != name):
            _write(self._event_path(server, event), _Name(name))

    def stand_in(self, server: str, name: str) -> str:
        """A name like one that is taken. It is the same each time, so that it makes only one account."""
        suffix = "-" + _digest(f"stand-in {self.secret(server, name).decode()}")[:6]
        return name[: MAX_NAME - len(suffix)] + suffix

    def set_usual_name(self, server: str, name: str) -> None:
        _write(self._folder / "identities" / server / "name.json", _Name(name))

    def known(self, place: str) -> Address | None:
        """How the server at `host:port` was trusted last time."""
        server = _read(self._server_path(place), _Server)
        return server.address if server else None

    def remember(self, address: Address) -> None:
        if self.known(address.place) != address:
            _write(self._server_path(address.place), _Server(address))

    def _identity_path(self, server: str, name: str) -> Path:
        return self._folder / "identities" / server / f"{_digest(name_key(name))}.json"

    def _event_path(self, server: str, event: str) -> Path:
        return self._folder / "events" / server / f"{_digest(event)}.json"

    def _server_path(self, place: str) -> Path:
        return self._folder / "servers" / f"{_digest(place)}.json"


def login_name() -> str:
    try:
        return getpass.getuser()[:MAX_NAME]
    except (OSError, KeyError):
        return "player"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _read(path: Path, kind: type[F]) -> F | None:
    try:
        text = path.read_bytes()
        if msgspec.json.decode(text, type=_File).format > FORMAT:
            raise ThievesError(f"{path} comes from a newer Thieves: upgrade to use it")
        return msgspec.json.decode(text, type=kind)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ThievesError(f"cannot read {path}: {error.strerror}") from None
    except msgspec.DecodeError:
        raise ThievesError(f"{path} is damaged: restore it from a backup, or move it away") from None


def _write(path: Path, content: _File, replace: bool = True) -> None:
    write_private(path, msgspec.json.encode(content).decode() + "\n", replace)
