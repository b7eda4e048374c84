"""Names, and signing in under one."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.session import Role, SignIn
from thieves_protocol.text import clean_name, name_key, plain, quoted

from ...domain.connections import make_token
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account, Grant, Key
from ...store.transaction import Records, Transaction, update
from ..limits import Limits
from ..permissions import RANKS
from ..session import Player, Session
from .access import Access, AccessRecords
from .club_log import ClubLog
from .devices import add_device, revocations, with_keys
from .invites import INVITED_ROLES, Invites
from .names import Holder, first_free, holder
from .shared_games import SharedGames

_SECRET_BYTES = range(16, 65)
_LONGEST_LABEL = 60
_GUEST_OF_KEPT = 20


class Accounts:
    """`is_owner` recognises the code with which a local server's own user may sign in under any name.

    Only a local server has `shared`. There, a name that has signed in by the owner's port has the role of
    a player, and any other is a visitor on the shared port.
    """

    def __init__(
        self,
        store: Store,
        runtime: Runtime,
        limits: Limits,
        invites: Invites,
        access: Access,
        log: ClubLog,
        is_owner: Callable[[bytes], bool],
        shared: SharedGames | None,
    ) -> None:
        self._shared = shared
        self._store, self._runtime, self._limits, self._log = store, runtime, limits, log
        self._invites, self._access, self._is_owner = invites, access, is_owner

    async def sign_in(self, session: Session, request: SignIn) -> None:
        """Raises ThievesError."""
        if session.signed_in:
            raise Refusal(RefusalCode.SIGNED_IN, "this connection has signed in already")
        if len(request.secret) not in _SECRET_BYTES:
            raise BadInput("a secret is 16 to 64 random bytes")
        outside = self._shared is not None and session.peer.shared
        player = await update(self._store, partial(self._sign_in, request, session.peer.address, outside))
        self._access.admit(session, player)
        session.token = make_token(player.id, request.client, request.attempt, session.token)
        logging.debug("signed in", name=player.name, address=player.address)

    async def free_name(self, name: str) -> str:
        """This name if a newcomer can take it, or else the first such one with a number after it."""
        return (await first_free(self._store, name, (await self._access.records()).member_like))[0]

    async def _sign_in(self, request: SignIn, address: str, outside: bool, change: Transaction) -> Player:
        name, code, owner = check_name(request.name), request.code, self._is_owner(request.code)
        label = plain(request.device[:_LONGEST_LABEL])
        device = Key(stored.digest(request.secret), label=label, added=self._runtime.clock.date())
        grant = await self._invites.look_up(code, address) if code and not owner else None
        records = await self._access.records()
        player, before, expect = await self._meant(name, device, grant)
        old = before or Account(name)
        put: Records = {}
        account = old if before else with_keys(old, [device])
        for_this_name = (
            grant if before and grant and grant.opens == "identity" and grant.target == player else None
        )
        if for_this_name and for_this_name.personal:
            if records.may_claim(old, code):
                account = with_keys(old, [device])
                # From now on it serves only the name's own devices, and so need not expire.
                put = {key_of.code(code): stored.encode(replace(for_this_name, expires=0))}
        elif for_this_name:
            account = add_device(old, device, code)
            expect[key_of.code(code)] = stored.encode(grant)
            put = (
                {} if stored.digest(code) in {it.digest for it in account.keys} else {key_of.code(code): None}
            )
        elif before and owner and not outside and old.role != "guest":
            account = add_device(old, device, None)
        mine = account.device(device.digest) is not None
        if claimed := mine and bool(old.claim):
            account = replace(account, claim=b"", unused=False)
        if grant and grant.personal and not (mine and before):
            raise await self._invites.not_yours(grant, code)
        account = await self._admit(account if mine else Account(name), records, grant, code)
        # These come before any word about the name, which would tell an outsider who plays here.
        visiting = outside and account.role in (None, "guest")
        if self._shared and visiting:
            games = await self._shared.open_to(player if mine else "", account, grant, code)
            account = replace(account, role=account.role if before else "guest", guest_of=games)
        elif self._shared:
            account = replace(account, role=account.role or "player")
        if self._invites.private and account.role is None:
            spent = grant and grant.opens.startswith(("event", "server"))
            advice = (
                "that invite admits nobody new, so ask for a new one"
                if spent
                else "ask whoever runs it for an invite"
            )
            raise Refusal(RefusalCode.PRIVATE, f"this server is private: {advice}")
        if not mine:
            raise _not_free(name, old, listed=player in records.members)
        if not before and (listed := records.member_like(name)):
            raise _listed(f"{quoted(name)} is too like the name of the member {listed}")
        if refusal := records.shut_out(player):
            raise refusal
        if not before:
            self._limits.count_new_name(address)
        if account != old:
            change.expect |= expect
            change.changes |= put | revocations(old, account, self._runtime)
            change.put(key_of.account(player), account)
            await self._log.add(change, *[self._log.line(account.name, "claim", account.name)] * claimed)
        role: Role = "guest" if visiting else records.role(account)
        kicks, member = records.sanction(player).kicks, records.is_member(player, account)
        return Player(
            player, account.name, role, address, device.digest, kicks, account.guest_of, member, visiting
        )

    async def _meant(self, name: str, device: Key, grant: Grant | None) -> Holder:
        """The name's holder. A guest's devices and links still mean the guest once a member has it."""
        found = await holder(self._store, name)
        if not (found.account and (guest := found.account.taken_from)):
            return found
        invited = grant.target if grant else ""
        if invited == found.id or found.account.device(device.digest):
            return found
        (value,) = await self._store.get([record := key_of.account(guest)])
        if value and ((account := stored.decode(value, Account)).device(device.digest) or invited == guest):
            return Holder(guest, account, {record: value})
        return found

    async def _admit(
        self, account: Account, records: AccessRecords, grant: Grant | None, code: bytes
    ) -> Account:
        """The account with the role that it has earned."""
        role = records.earned_role(account)
        account = replace(account, role=role)
        offered = await self._invites.role_offered(grant, code) if grant else None
        if offered and (role is None or RANKS[offered] > RANKS[role]):
            account = replace(account, role=offered, admitted_by=stored.digest(code))
        if offered in INVITED_ROLES:
            account = replace(account, server_invites=account.server_invites | {offered: stored.digest(code)})
        if grant and offered == account.role == "guest" and grant.target not in account.guest_of:
            account = replace(account, guest_of=(*account.guest_of[1 - _GUEST_OF_KEPT :], grant.target))
        return account


def check_name(typed: str) -> str:
    """A person's name as it is shown. Raises BadInput."""
    name = clean_name(typed)
    if name_key(name).endswith("(bot)"):
        raise BadInput("only a bot's name may end in (bot)")
    return name


def _not_free(name: str, account: Account, listed: bool) -> Refusal:
    if listed and account.claim:
        return _listed(f"the name {quoted(name)} is kept for a member")
    advice = ", or if it is yours ask an organiser to reset it" * listed
    reason = f"the name {quoted(name)} is taken here: choose another with --name{advice}"
    return Refusal(RefusalCode.NAME_TAKEN, reason)


def _listed(problem: str) -> Refusal:
    """Its code is not NAME_TAKEN, on which a client may pick another name without asking."""
    advice = "if that is you, use your personal invite; if not, choose another name"
    return Refusal(RefusalCode.NAME_LISTED, f"{problem}: {advice}")
