"""One name on several devices: the codes that add a device or move the name, and signing a device out."""

import contextlib
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.devices import Device
from thieves_protocol.messages.session import Code
from thieves_protocol.times import MINUTE, SECOND

from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account, Grant, Key, Subscription
from ...store.transaction import Records, Transaction, update
from ..session import Player
from .invites import new_code

CODE_LASTS = 15 * MINUTE
MOST_DEVICES = 50
# A new code of a kind replaces the oldest beyond this many, so that asking again and again fills no store.
_MOST_CODES = {"once": 5, "move": 1}
_MOST_LINKS = 10
_SIGNED_OUT_KEPT = 20
_USE_NOTED_EVERY_SECONDS = 300


class Devices:
    """Every method may raise Refusal."""

    def __init__(self, store: Store, runtime: Runtime) -> None:
        self._store = store
        self._runtime = runtime

    async def code(self, player: Player, kind: Literal["link", "once", "move"]) -> Code:
        code, date = new_code(self._runtime.random), self._runtime.clock.date()
        lasts = 0 if kind == "link" else CODE_LASTS
        grant = Grant("identity", player.id, player.name, lasts and date + lasts // SECOND)

        def add(keys: list[Key]) -> list[Key]:
            alike = [key for key in keys if key.kind == kind]
            if kind == "link" and len(alike) >= _MOST_LINKS:
                raise Refusal(RefusalCode.TOO_MANY, f"you have {_MOST_LINKS} sign-in links: revoke one first")
            if len(alike) >= _MOST_CODES.get(kind, _MOST_LINKS):
                keys.remove(alike[0])
            return [*keys, Key(stored.digest(code), kind, added=date, via=led_by(player.device, keys))]

        await self._change(player, add, {key_of.code(code): stored.encode(grant)})
        return Code(code, lasts)

    async def of(self, player: Player) -> list[Device]:
        account = await stored.fetch(self._store, key_of.account(player.id), Account)
        keys = [key for key in account.keys if _is_lasting(key)] if account else []
        return [
            Device(
                device=_id(key),
                label=key.label,
                added=key.added,
                used=key.used or key.added * (key.kind == "device"),
                this=key.digest == player.device,
                link=key.kind == "link",
                takes=_taken_with(key, keys, player.device),
            )
            for key in keys
        ]

    async def sign_out(self, player: Player, device: str) -> None:
        def remove(keys: list[Key]) -> list[Key]:
            # Unused codes go too, since the device that is leaving may have asked for them.
            keys = list(filter(_is_lasting, keys))
            gone = next(
                ((device, *_taken_with(it, keys, player.device)) for it in keys if _id(it) == device), ()
            )
            if not (rest := [key for key in keys if _id(key) not in gone]):
                reason = "that would leave no way into your name: link another device first"
                raise Refusal(RefusalCode.NOT_ALLOWED, reason)
            return rest

        await self._change(player, remove, {})

    async def set_push(self, player: Player, push: Subscription | None) -> None:
        """A browser that has signed in again is a new device with the old endpoint, and must be told once."""

        def change(key: Key) -> Key:
            if key.digest == player.device:
                return replace(key, push=push)
            return (
                replace(key, push=None) if push and key.push and key.push.endpoint == push.endpoint else key
            )

        await self._change(player, lambda keys: list(map(change, keys)), {})

    async def note_use(self, player: Player) -> None:
        date = self._runtime.clock.date()

        def change(key: Key) -> Key:
            due = key.digest == player.device and date - (key.used or key.added) >= _USE_NOTED_EVERY_SECONDS
            return replace(key, used=date) if due else key

        with contextlib.suppress(Refusal):
            await self._change(player, lambda keys: list(map(change, keys)), {})

    async def _change(self, player: Player, change: Callable[[list[Key]], list[Key]], also: Records) -> None:
        async def change_keys(records: Transaction) -> None:
            account = await records.get(key_of.account(player.id), Account)
            if account is None or not account.device(player.device):
                raise Refusal(RefusalCode.SIGNED_OUT, "this device has been signed out")
            after = replace(account, keys=tuple(change(list(account.keys))))
            if after != account:
                records.changes |= account_changes(player.id, account, after, self._runtime) | also

        await update(self._store, change_keys)


def add_device(account: Account, device: Key, code: bytes | None) -> Account:
    """The account once a device has signed in with one of its codes, or with None by the owner's right."""
    keys = list(account.keys)
    used = next((key for key in keys if code and key.digest == stored.digest(code)), None)
    if code and (used is None or used.kind == "move"):
        return replace(account, keys=(device,))
    if used and used.kind == "once":
        keys.remove(used)
    device = replace(device, by_link=used is None or used.kind == "link", via=used.via if used else ())
    return with_device(replace(account, keys=tuple(keys)), device)


def with_device(account: Account, device: Key) -> Account:
    """Raises Refusal if the name has too many."""
    if account.device(device.digest):
        return account
    keys = list(account.keys)
    if sum(key.kind == "device" for key in keys) >= MOST_DEVICES:
        # A browser that has lost its storage comes back as a new device each time.
        if (forgotten := next((key for key in keys if key.by_link), None)) is None:
            raise Refusal(RefusalCode.TOO_MANY, f"that name has {MOST_DEVICES} devices: sign one out first")
        keys.remove(forgotten)
    return replace(account, keys=(*keys, device))


def led_by(device: bytes, keys: Sequence[Key]) -> tuple[str, ...]:
    """The `via` of a key that this one of the devices lets in."""
    maker = next(key for key in keys if key.digest == device)
    return (*(id for id in map(_id, keys) if id in maker.via), _id(maker))


def account_changes(player: str, before: Account, after: Account, runtime: Runtime) -> Records:
    """What is stored for a changed account. Its lost keys stop working, and its lost devices are noted."""
    kept = {key.digest for key in after.keys}
    changes: Records = {}
    for key in before.keys:
        if key.digest not in kept and key.kind == "device":
            changes[key_of.SIGNED_OUT] = runtime.random.randbytes(8)
            after = replace(after, signed_out=(*after.signed_out, key.digest)[-_SIGNED_OUT_KEPT:])
        elif key.digest not in kept:
            changes[key_of.hashed_code(key.digest)] = None
    return changes | {key_of.account(player): stored.encode(after)}


def _taken_with(leaving: Key, keys: Sequence[Key], asker: bytes) -> tuple[str, ...]:
    """The IDs of the keys that go when the device `asker` signs this one out.

    A device in other hands may have let in more, so all that came through it goes, except what then came
    through the asker. A device that signs itself out is in its owner's hands, and takes only its links.
    """
    if leaving.kind != "device":
        return ()
    id, mine = _id(leaving), next((_id(key) for key in keys if key.digest == asker), "")

    def goes(key: Key) -> bool:
        if key.kind == "link" and not key.via:
            # Format 2 did not store who made a link, so it may be any device that was there before it.
            return keys.index(key) > keys.index(leaving)
        if id == mine:
            return key.kind == "link" and key.via[-1] == id
        return id in key.via and mine not in (*key.via[key.via.index(id) :], _id(key))

    return tuple(_id(key) for key in keys if goes(key))


def _is_lasting(key: Key) -> bool:
    return key.kind in ("device", "link")


def _id(key: Key) -> str:
    return stored.digest(key.digest).hex()[:8]
