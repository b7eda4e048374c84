"""Names, and signing in under one."""

import itertools
from collections.abc import Callable

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import evenings, windows
from thieves_protocol.messages.session import SignIn
from thieves_protocol.text import MAX_NAME, clean_name, name_key, plain, quoted

from ...domain.connections import make_token
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import stored
from ...store.base import Store
from ...store.stored import Account, Grant, Key
from ..limits import Limits
from ..permissions import RANKS
from ..session import Player, Session
from .access import Access, AccessRecords
from .devices import Changes, add_device, revocations, with_keys
from .invites import Invites

_SECRET_BYTES = range(16, 65)
_LONGEST_LABEL = 60
_GUEST_OF_KEPT = 20


class Accounts:
    """`is_owner` recognises the code with which a local server's own user may sign in under any name."""

    def __init__(
        self,
        store: Store,
        runtime: Runtime,
        limits: Limits,
        invites: Invites,
        access: Access,
        is_owner: Callable[[bytes], bool],
    ) -> None:
        self._store, self._runtime, self._limits = store, runtime, limits
        self._invites, self._access, self._is_owner = invites, access, is_owner

    async def sign_in(self, session: Session, request: SignIn) -> None:
        """Raises ThievesError."""
        if session.signed_in:
            raise Refusal(RefusalCode.SIGNED_IN, "this connection has signed in already")
        if len(request.secret) not in _SECRET_BYTES:
            raise BadInput("a secret is 16 to 64 random bytes")
        while not (player := await self._try_to_sign_in(request, session.peer.address)):
            pass
        self._access.admit(session, player)
        session.knows = tuple(word for word in (windows.FEATURE, evenings.FEATURE) if word in request.knows)
        session.token = make_token(player.id, request.client, request.attempt, session.token)
        logging.debug("signed in", name=player.name, address=player.address)

    async def free_name(self, name: str) -> str:
        """This name if nobody has it, or else the first free one with a number after it."""
        free = name
        for number in itertools.count(2):
            if await self._store.get([stored.account(stored.player_id(free))]) == [None]:
                break
            free = f"{name[: MAX_NAME - len(str(number)) - 1].rstrip()} {number}"
        return free

    async def _try_to_sign_in(self, request: SignIn, address: str) -> Player | None:
        """None if the account changed meanwhile."""
        name, code, owner = check_name(request.name), request.code, self._is_owner(request.code)
        player = stored.player_id(name)
        label = plain(request.device[:_LONGEST_LABEL])
        device = Key(stored.digest(request.secret), label=label, added=self._runtime.clock.date())
        grant = await self._invites.look_up(code, address) if code and not owner else None
        records, key = await self._access.records(), stored.account(player)
        (before,) = await self._store.get([key])
        old = stored.decode(before, Account) if before else Account(name)
        expect: Changes = {key: before}
        put: Changes = {}
        account = old if before else with_keys(old, [device])
        if before and grant and grant.opens == "identity" and grant.target == player:
            account = add_device(old, device, code)
            expect[stored.code(code)] = stored.encode(grant)
            put = (
                {} if stored.digest(code) in {it.digest for it in account.keys} else {stored.code(code): None}
            )
        elif before and owner:
            account = add_device(old, device, None)
        mine = account.device(device.digest) is not None
        account = await self._admit(account if mine else Account(name), records, grant, code)
        # This comes before any word about the name, which would tell an outsider who plays here.
        if self._invites.private and account.role is None:
            spent = grant and grant.opens.startswith("event")
            advice = "that invite admits nobody new" if spent else "join with its invite first"
            raise Refusal(RefusalCode.PRIVATE, f"this server is private: {advice}")
        if not mine:
            reason = f"the name {quoted(name)} is taken here: choose another with --name"
            raise Refusal(RefusalCode.NAME_TAKEN, reason)
        if (sanction := records.sanction(player)).banned:
            raise Refusal(RefusalCode.BANNED, "you are banned from this server")
        if not before:
            self._limits.count_new_name(address)
        if account != old:
            put |= revocations(old, account, self._runtime) | {key: stored.encode(account)}
            if not await self._store.commit(expect, put):
                return None
        role, member = records.role(account), records.is_member(player, account)
        return Player(
            player, account.name, role, address, device.digest, sanction.kicks, account.guest_of, member
        )

    async def _admit(
        self, account: Account, records: AccessRecords, grant: Grant | None, code: bytes
    ) -> Account:
        """The account with the role that it has earned."""
        role = records.earned_role(account)
        account = replace(account, role=role)
        offered = await self._invites.role_offered(grant, code) if grant else None
        if offered and (role is None or RANKS[offered] > RANKS[role]):
            account = replace(account, role=offered, admitted_by=stored.digest(code))
        if grant and offered == account.role == "guest" and grant.target not in account.guest_of:
            account = replace(account, guest_of=(*account.guest_of[1 - _GUEST_OF_KEPT :], grant.target))
        return account


def check_name(typed: str) -> str:
    """A person's name as it is shown. Raises BadInput."""
    name = clean_name(typed)
    if name_key(name).endswith("(bot)"):
        raise BadInput("only a bot's name may end in (bot)")
    return name
