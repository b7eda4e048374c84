"""Names, and signing in under one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.session import Role, SignIn
from thieves_protocol.text import clean_name, name_key, plain

from ...domain.connections import make_token
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account, Key
from ...store.transaction import Transaction, update
from ..limits import Limits
from ..session import Player, Session
from . import claims, names
from .access import Access, AccessRecords
from .claims import Claim, Proof
from .club_log import ClubLog
from .devices import account_changes
from .invites import Invites
from .names import Holder
from .shared_games import SharedGames

_SECRET_BYTES = range(16, 65)
_LONGEST_LABEL = 60


@dataclass
class Accounts:
    """`is_owner` recognises the code with which a local server's own user may sign in under any name.

    Only a local server has `shared`. There, a name that has signed in by the owner's port has the role of
    a player, and any other is a visitor on the shared port.
    """

    store: Store
    runtime: Runtime
    limits: Limits
    invites: Invites
    access: Access
    log: ClubLog
    is_owner: Callable[[bytes], bool]
    shared: SharedGames | None

    async def sign_in(self, session: Session, request: SignIn) -> None:
        """Raises ThievesError."""
        if session.signed_in:
            raise Refusal(RefusalCode.SIGNED_IN, "this connection has signed in already")
        outside = self.shared is not None and session.peer.shared
        player = await update(self.store, partial(self._sign_in, request, session.peer.address, outside))
        self.access.admit(session, player)
        session.token = make_token(player.id, request.client, request.attempt, session.token)
        logging.debug("signed in", name=player.name, address=player.address)

    async def free_name(self, name: str) -> str:
        """This name if a newcomer can take it, or else the first such one with a number after it."""
        return (await names.first_free(self.store, name, (await self.access.records()).member_like))[0]

    async def _sign_in(self, request: SignIn, address: str, outside: bool, change: Transaction) -> Player:
        claim = await self._read_claim(request, address, outside)
        records = await self.access.records()
        holder = await self._holder(claim)
        proof = claims.prove(claim, holder, records)
        # The server's door comes before any word about the name, which would tell an outsider who plays here.
        account = await self._admit(claim, holder, proof, records)
        visiting = outside and account.role in (None, "guest")
        account = await self._admit_locally(claim, holder, proof, account, visiting)
        if self.access.private and account.role is None:
            raise claims.explained(await self.invites.no_entry(claim.grant), claim, holder, proof, records)
        if refusal := claims.objection(claim, holder, proof, records):
            raise claims.explained(refusal, claim, holder, proof, records)
        if holder.account is None:
            self.limits.count_new_name(address)
        await self._save(change, holder, proof, account)
        id, device = holder.id, claim.device.digest
        role: Role = "guest" if visiting else records.role(account)
        if (role == "organiser" or account.owner) and await change.read(key_of.organiser(id)) == [None]:
            change.changes[key_of.organiser(id)] = b""
        kicks, member = records.sanction(id).kicks, records.is_member(id, account)
        return Player(
            id, account.name, role, address, device, kicks, account.guest_of, member, visiting, account.owner
        )

    async def _read_claim(self, request: SignIn, address: str, outside: bool) -> Claim:
        name, code, owner = check_name(request.name), request.code, self.is_owner(request.code)
        device = new_device(request.secret, request.device, self.runtime.clock.date())
        grant = await self.invites.look_up(code, address) if code and not owner else None
        return Claim(name, device, code, grant, owner and not outside)

    async def _holder(self, claim: Claim) -> Holder:
        """The name's holder. A guest's devices and links still mean the guest once a member has it."""
        found, device, grant = await names.holder(self.store, claim.name), claim.device, claim.grant
        if not (found.account and (guest := found.account.taken_from)):
            return found
        invited = grant.target if grant else ""
        if invited == found.id or found.account.device(device.digest):
            return found
        (value,) = await self.store.get([record := key_of.account(guest)])
        if value and ((account := stored.decode(value, Account)).device(device.digest) or invited == guest):
            return Holder(guest, account, {record: value})
        return found

    async def _admit(self, claim: Claim, holder: Holder, proof: Proof, records: AccessRecords) -> Account:
        """The account with its role. Someone who has not proven the name is judged as a newcomer."""
        grant = claim.grant
        if grant and grant.personal and not (proof.account and holder.account):
            raise await self.invites.not_yours(grant, claim.code)
        offered = await self.invites.role_offered(grant, claim.code) if grant else None
        return claims.with_role(proof.account or Account(claim.name), claim, offered, records)

    async def _admit_locally(
        self, claim: Claim, holder: Holder, proof: Proof, account: Account, visiting: bool
    ) -> Account:
        if self.shared is None:
            return account
        if not visiting:
            return replace(account, role=account.role or "player", owner=account.owner or claim.by_owner)
        games = await self.shared.open_to(
            holder.id if proof.account else "", account, claim.grant, claim.code
        )
        return replace(account, role=account.role if holder.account else "guest", guest_of=games)

    async def _save(self, change: Transaction, holder: Holder, proof: Proof, account: Account) -> None:
        """A name that was kept for a member is theirs from their first sign-in."""
        old, claimed = holder.account or Account(account.name), bool(account.claim)
        if claimed:
            account = replace(account, claim=b"", unused=False)
        if account != old:
            change.expect |= holder.read | proof.code_before
            change.changes |= proof.code_after | account_changes(holder.id, old, account, self.runtime)
            await self.log.add(change, *[self.log.line(account.name, "claim", account.name)] * claimed)


def new_device(secret: bytes, label: str, date: int) -> Key:
    """Raises BadInput."""
    if len(secret) not in _SECRET_BYTES:
        raise BadInput("a secret is 16 to 64 random bytes")
    return Key(stored.digest(secret), label=plain(label[:_LONGEST_LABEL]), added=date)


def check_name(typed: str) -> str:
    """A person's name as it is shown. Raises BadInput."""
    name = clean_name(typed)
    if name_key(name).endswith("(bot)"):
        raise BadInput("only a bot's name may end in (bot)")
    return name
