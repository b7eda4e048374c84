"""A private server's invites, and kicks, bans and mutes.

Commands change these records beside a running server, so nodes poll them rather than wait for news.
"""

import secrets

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import CODE_BYTES
from thieves_protocol.messages.session import Moderation, Role
from thieves_protocol.text import clean_name, quoted

from ...store import stored
from ...store.base import Store
from ...store.stored import Account, Sanction, Ticket

INVITED_ROLES: tuple[Role, ...] = ("player", "watcher", "organiser")
# An open server's invite carries only its address.
OPEN_CODE = bytes(CODE_BYTES)


def new_code() -> bytes:
    return secrets.token_bytes(CODE_BYTES)


async def server_codes(store: Store, rotate: tuple[Role, ...] = ()) -> tuple[dict[Role, bytes], bool]:
    """The code for each role, and whether any is new. Those in `rotate` are replaced."""
    while True:
        (before,) = await store.get([stored.INVITES])
        codes = stored.decode(before, dict[Role, bytes]) if before else {}
        changes: dict[str, bytes | None] = {}
        for role in INVITED_ROLES:
            if role in rotate or role not in codes:
                if role in codes:
                    changes[stored.code(codes[role])] = None
                codes[role] = new_code()
                changes[stored.code(codes[role])] = stored.encode(Ticket("server", role))
        if not changes:
            return codes, False
        if await store.commit({stored.INVITES: before}, changes | {stored.INVITES: stored.encode(codes)}):
            return codes, True


async def sanctions(store: Store) -> dict[str, Sanction]:
    return await stored.fetch(store, stored.SANCTIONS, dict[str, Sanction]) or {}


async def is_muted(store: Store, player: str) -> bool:
    sanction = (await sanctions(store)).get(player)
    return sanction is not None and sanction.muted


async def moderate(store: Store, action: Moderation, name: str) -> str:
    """Returns the name as its owner spells it. Raises Refusal if nobody has it."""
    player = stored.player_id(clean_name(name))
    account = await stored.fetch(store, stored.account(player), Account)
    if account is None:
        raise Refusal(RefusalCode.UNKNOWN, f"nobody on this server is called {quoted(name)}")
    while True:
        (before,) = await store.get([stored.SANCTIONS])
        everyone = stored.decode(before, dict[str, Sanction]) if before else {}
        old = everyone.get(player, Sanction(account.name))
        everyone[player] = {
            "kick": replace(old, kicks=old.kicks + 1),
            "ban": replace(old, banned=True),
            "unban": replace(old, banned=False),
            "mute": replace(old, muted=True),
            "unmute": replace(old, muted=False),
        }[action]
        if await store.commit({stored.SANCTIONS: before}, {stored.SANCTIONS: stored.encode(everyone)}):
            return account.name
