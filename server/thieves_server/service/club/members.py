"""The club's list of members, and the changes to it."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import club as m
from thieves_protocol.text import alike, loose_key, name_key, quoted
from thieves_protocol.times import DAY, SECOND

from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account
from ...store.transaction import Transaction, update
from ..accounts import names
from ..accounts.access import Access
from ..accounts.accounts import check_name
from ..accounts.club_log import HOST, ClubLog
from ..accounts.names import Holder
from ..session import Player
from . import guests
from .draft import Draft
from .remarks import on_name, with_remarks

RESET_LASTS = 7 * DAY
MOST_FORMER_NAMES = 100

T = TypeVar("T")


class Members:
    """`by` is an organiser, or None for a `thieves-server` command. Every method may raise ThievesError."""

    def __init__(self, store: Store, runtime: Runtime, access: Access, log: ClubLog) -> None:
        self._store, self._runtime, self._access, self._log = store, runtime, access, log

    async def listing(self) -> list[m.Member]:
        records = await self._access.records()
        listed = sorted(records.members.items(), key=lambda item: loose_key(item[1].name))
        found = await names.holders(self._store, [member.name for _, member in listed])
        return [
            m.Member(
                name=account.name,
                added=member.added,
                devices=sum(key.kind == "device" for key in account.keys),
                organiser=records.role(account) == "organiser",
                banned=records.sanction(player).banned,
                muted=records.sanction(player).muted,
                former_names=account.former_names,
            )
            for (player, member), (_, account, _) in zip(listed, found, strict=True)
            if account
        ]

    async def add(self, by: Player, typed: list[str], trial: bool = False) -> list[m.MemberInvite]:
        """A `trial` stores nothing, so its invites do not work."""
        wanted = [_checked(name) for name in typed]

        async def change(draft: Draft) -> list[m.MemberInvite]:
            found = await names.holders(self._store, wanted)
            if (count := len(draft.members.keys() | {it.id for it in found})) > m.MOST_MEMBERS:
                reason = f"a club has at most {m.MOST_MEMBERS} members, and that would make {count}"
                raise Refusal(RefusalCode.TOO_MANY, reason)
            displaced = await self._displace(draft, by, wanted)
            invites: dict[str, m.MemberInvite] = {}
            players: dict[str, str] = {}
            for name, holder in zip(wanted, found, strict=True):
                if (key := name_key(name)) not in players:
                    guest = holder.id if guests.is_guest(holder.account) else ""
                    mine = guests.successor(draft, name, holder) if guest else holder
                    players[key] = mine.id
                    if mine.id not in invites:
                        invite = self._add(draft, by, Account(name, unused=True, taken_from=guest), mine)
                        invites[mine.id] = replace(invite, displaced=displaced(name))
            like = draft.lookalikes()
            ids = [players[name_key(name)] for name in wanted]
            given = [replace(invites[id], like=like.get(id, "")) for id in ids]
            return list(map(with_remarks, given, wanted))

        if trial:
            return await change(Draft(await self._access.records(), self._runtime, Transaction(self._store)))
        return await self._commit(change)

    async def reset(self, by: Player | None, typed: str) -> m.MemberInvite:
        async def change(draft: Draft) -> m.MemberInvite:
            holder, account = await names.find(self._store, typed)
            organiser = draft.records.role(account) == "organiser"
            if by and organiser:
                reason = "{name} is an organiser: only the server's host resets one"
                raise Refusal(RefusalCode.NOT_ALLOWED, reason, name=account.name, remedy="host-reset")
            if (sanction := draft.records.sanction(holder.id)).removed:
                reason = "{name} has been removed, and must be added again"
                raise Refusal(RefusalCode.NOT_ALLOWED, reason, name=account.name, remedy="add-member")
            expires = self._runtime.clock.date() + RESET_LASTS // SECOND
            account, code = draft.invite(holder.id, replace(account, keys=(), feed=b""), True, expires)
            # Every organiser can read a listed invite, so one that gives an organiser's name is not listed.
            if holder.id in draft.members and not organiser:
                draft.list_member(holder.id, account.name, code, expires)
            draft.save(holder, _shown_to(by, account) if by else account)
            draft.lines.append(self._log.line(by.name if by else HOST, "reset", account.name))
            invite = m.MemberInvite(name=account.name, code=code, lasts=RESET_LASTS, banned=sanction.banned)
            return with_remarks(invite, account.name)

        return await self._commit(change)

    async def rename_myself(self, me: Player, typed_new: str) -> m.MemberChanged:
        records, new = await self._access.records(), _checked(typed_new)
        if me.role != "organiser":
            if records.private or me.member:
                raise Refusal(RefusalCode.NOT_ALLOWED, "an organiser changes names here: ask one")
            if member := records.member_like(new):
                reason = f"{quoted(new)} is too like the name of the member {member}"
                raise Refusal(RefusalCode.NAME_LISTED, reason)
        return await self.rename(me, me.name, new)

    async def rename(self, by: Player, typed: str, typed_new: str) -> m.MemberChanged:
        new = _checked(typed_new)

        async def change(draft: Draft) -> m.MemberChanged:
            holder, account = await names.find(self._store, typed)
            if holder.id != by.id and draft.records.role(account) == "organiser":
                reason = f"{account.name} is an organiser, and only they can change their name"
                raise Refusal(RefusalCode.NOT_ALLOWED, reason)
            other = await names.holder(self._store, new)
            is_member = draft.records.is_member(holder.id, account)
            displaced = await self._displace(draft, by, [new] if is_member else [])
            if is_member and guests.is_guest(other.account):
                account = replace(account, taken_from=other.id)
            elif other.account and other.id != holder.id:
                whose = other.account.name
                why = "taken here" if name_key(whose) == name_key(new) else f"kept for {whose}, who had it"
                raise Refusal(RefusalCode.NAME_TAKEN, f"the name {quoted(new)} is {why}")
            former = tuple(it for it in account.names if name_key(it) != name_key(new))
            if len(former) > MOST_FORMER_NAMES:
                reason = f"{account.name} has {MOST_FORMER_NAMES} former names: choose one of those"
                raise Refusal(RefusalCode.TOO_MANY, reason)
            if new != account.name:
                draft.save(holder, replace(account, name=new, former_names=former))
                draft.give_name(holder.id, new, other)
                # Otherwise anyone could crowd the organisers' own actions out of the club's log.
                if by.role == "organiser":
                    draft.lines.append(self._log.line(by.name, "rename", account.name, new))
            like, moved = draft.lookalikes().get(holder.id, ""), displaced(new)
            return m.MemberChanged(new, account.name, like, moved, tuple(on_name(new, like, moved)))

        return await self._commit(change)

    async def remove(self, by: Player, typed: str) -> m.MemberChanged:
        async def change(draft: Draft) -> m.MemberChanged:
            holder, account = await names.find(self._store, typed)
            if draft.records.role(account) == "organiser":
                reason = "{name} is an organiser: the server's host must first replace that invite"
                raise Refusal(RefusalCode.NOT_ALLOWED, reason, name=account.name, remedy="host-rotate")
            if draft.members.pop(holder.id, None) is None:
                if draft.records.sanction(holder.id).removed:
                    raise Refusal(RefusalCode.UNKNOWN, f"{account.name} has been removed already")
                raise Refusal(RefusalCode.UNKNOWN, "{name} is not a member", name=account.name, remedy="ban")
            if account.unused and not await self._store.scan(key_of.memberships(holder.id), 1):
                # Nobody has been this person, as after a slip of the keyboard, so there is nothing to keep.
                draft.save(holder, None)
            else:
                draft.save(holder, replace(account, keys=(), feed=b"", role=None, invites=(), claim=b""))
                draft.set_removed(holder.id, account.name, True)
            draft.lines.append(self._log.line(by.name, "remove", account.name))
            return m.MemberChanged(account.name)

        return await self._commit(change)

    async def replace_unused_invites(self) -> int:
        """Returns how many members now need a new one, which `add` shows."""

        async def change(draft: Draft) -> int:
            for holder in await names.holders(self._store, [it.name for it in draft.members.values()]):
                if holder.account and holder.account.claim == stored.digest(draft.members[holder.id].code):
                    account, code = draft.invite(holder.id, holder.account, claims=True)
                    draft.list_member(holder.id, account.name, code)
                    draft.save(holder, account)
                    draft.lines.append(self._log.line(HOST, "replace-invite", account.name))
            return len(draft.lines)

        return await self._commit(change)

    async def _displace(
        self, draft: Draft, by: Player, wanted: list[str]
    ) -> Callable[[str], tuple[str, ...]]:
        """Returns a function from a wanted name to the new names of the guests who gave way to it."""
        changed = await guests.displace(self._store, draft, wanted)
        draft.lines += [self._log.line(by.name, "rename", old, new) for old, new in changed.items()]
        return lambda name: tuple(changed[old] for old in alike(name, changed))

    def _add(self, draft: Draft, by: Player, fresh: Account, holder: Holder) -> m.MemberInvite:
        player, now = holder.id, self._runtime.clock.date()
        account = holder.account or fresh
        member, sanction = draft.members.get(player), draft.records.sanction(player)
        organiser = draft.records.role(account) == "organiser"
        claims = not account.keys and not organiser
        works = member and draft.records.may_claim(account, member.code) and not 0 < member.expires <= now
        if member is None or (claims and not works):
            account, code = draft.invite(player, account, claims)
            draft.list_member(player, account.name, code)
            draft.lines.append(self._log.line(by.name, "replace-invite" if member else "add", account.name))
        if claims:
            account = _shown_to(by, account)
        if sanction.removed:
            draft.set_removed(player, account.name, False)
        draft.save(holder, account if organiser else replace(account, role="player"))
        listed = draft.members[player]
        return m.MemberInvite(
            name=account.name,
            code=listed.code,
            lasts=(listed.expires - now) * SECOND if claims and listed.expires else 0,
            spent=not claims,
            was="listed" if member else "removed" if sanction.removed else "player" if holder.account else "",
            banned=sanction.banned,
        )

    async def _commit(self, change: Callable[[Draft], Awaitable[T]]) -> T:
        async def drafted(records: Transaction) -> T:
            outcome = await change(draft := Draft(await self._access.records(), self._runtime, records))
            draft.finish()
            await self._log.add(records, *draft.lines)
            return outcome

        return await update(self._store, drafted)


def _shown_to(organiser: Player, account: Account) -> Account:
    return replace(account, claim_shown_to=tuple(sorted({*account.claim_shown_to, organiser.id})))


def _checked(typed: str) -> str:
    try:
        return check_name(typed)
    except BadInput as error:
        raise BadInput(f"{quoted(typed)}: {error}") from None
