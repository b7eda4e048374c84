"""What a claim to a name comes to. These are the decisions in signing in, and they read no store."""

from typing import NamedTuple

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.session import Role
from thieves_protocol.text import quoted

from ...store import key_of, stored
from ...store.stored import Account, Grant, Key
from ...store.transaction import Records
from ..permissions import RANKS
from .access import AccessRecords
from .devices import add_device
from .invites import INVITED_ROLES
from .names import Holder

_GUEST_OF_KEPT = 20


class Claim(NamedTuple):
    name: str
    device: Key
    code: bytes
    grant: Grant | None  # what the code opens
    by_owner: bool  # whether a local server's own user makes it, by their own port


class Proof(NamedTuple):
    account: Account | None  # with the device among its keys; None if the name is someone else's
    code_before: Records = {}  # the code's record, if it must still stand
    code_after: Records = {}


def prove(claim: Claim, holder: Holder, records: AccessRecords) -> Proof:
    """Whether the device may have the name. Raises Refusal if the name has too many devices."""
    _, device, code, grant, by_owner = claim
    old, record = holder.account, key_of.code(code)
    if old is None:
        return Proof(Account(claim.name, keys=(device,)))
    if grant is None or (grant.opens, grant.target) != ("identity", holder.id):
        if by_owner and old.role != "guest":
            return Proof(add_device(old, device, None))
    elif not grant.personal:
        account = add_device(old, device, code)
        lasts = any(key.digest == stored.digest(code) for key in account.keys)
        return Proof(account, {record: stored.encode(grant)}, {} if lasts else {record: None})
    elif records.may_claim(old, code):
        # From now on it serves only the name's own devices, and so need not expire.
        return Proof(replace(old, keys=(device,)), {}, {record: stored.encode(replace(grant, expires=0))})
    return Proof(old if old.device(device.digest) else None)


def with_role(account: Account, claim: Claim, offered: Role | None, records: AccessRecords) -> Account:
    """The account with the role that it has earned, or the higher one that the code offers."""
    role, grant, digest = records.earned_role(account), claim.grant, stored.digest(claim.code)
    account = replace(account, role=role)
    if offered and (role is None or RANKS[offered] > RANKS[role]):
        account = replace(account, role=offered, admitted_by=digest)
    if offered in INVITED_ROLES:
        account = replace(account, server_invites=account.server_invites | {offered: digest})
    if grant and offered == account.role == "guest" and grant.target not in account.guest_of:
        account = replace(account, guest_of=(*account.guest_of[1 - _GUEST_OF_KEPT :], grant.target))
    return account


def objection(claim: Claim, holder: Holder, proof: Proof, records: AccessRecords) -> Refusal | None:
    """Why someone who may come in may not do so under this name."""
    name, listed = quoted(claim.name), holder.id in records.members
    if holder.account is None:
        if member := records.member_like(claim.name):
            return _listed(f"{name} is too like the name of the member {member}")
    elif proof.account is None:
        if listed and holder.account.claim:
            return _listed(f"the name {name} is kept for a member")
        return Refusal(
            RefusalCode.NAME_TAKEN, "the name {name} is taken here", name=name, remedy="choose-name"
        )
    return records.shut_out(holder.id)


def explained(
    refusal: Refusal, claim: Claim, holder: Holder, proof: Proof, records: AccessRecords
) -> Refusal:
    """A device that was signed out is told so. The code stays, since clients act on it."""
    was_mine = holder.account and claim.device.digest in holder.account.signed_out
    if proof.account or not was_mine or records.shut_out(holder.id):
        return refusal
    reason = "this device has been signed out as {name}: use a sign-in link, or ask to be let in"
    return Refusal(refusal.code, reason, name=claim.name, remedy="ask-in", signed_out="yes")


def _listed(problem: str) -> Refusal:
    """Its code is not NAME_TAKEN, on which a client may pick another name without asking."""
    advice = "if that is you, use your personal invite; if not, choose another name"
    return Refusal(RefusalCode.NAME_LISTED, f"{problem}: {advice}")
