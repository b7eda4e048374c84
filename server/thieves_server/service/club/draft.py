"""One change to the club, gathered so that it is stored whole or not at all."""

from msgspec.structs import replace

from thieves_protocol.text import likeness

from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.stored import Account, ClubAction, Grant, Member
from ...store.transaction import Transaction
from ..accounts.access import AccessRecords
from ..accounts.devices import account_changes
from ..accounts.invites import new_code
from ..accounts.names import Holder

# A name's own devices may go on using its first personal invite, and this many of its latest.
_LATEST_INVITES_KEPT = 4


class Draft:
    def __init__(self, records: AccessRecords, runtime: Runtime, change: Transaction) -> None:
        self.records, self._runtime = records, runtime
        self.members = dict(records.members)
        self.lines: list[ClubAction] = []
        change.expect |= records.read
        self.expect, self._put = change.expect, change.changes
        self._sanctions = dict(records.sanctions)

    def finish(self) -> None:
        if self.members != self.records.members:
            self._put[key_of.MEMBERS] = stored.encode(self.members)
        if self._sanctions != self.records.sanctions:
            self._put[key_of.SANCTIONS] = stored.encode(self._sanctions)

    def save(self, holder: Holder, account: Account | None) -> None:
        """Whatever the account has lost stops working. With None, all its names are free again."""
        self.expect |= holder.read
        if account == holder.account:
            return
        before, after = holder.account or Account(""), account or Account("")
        self._put |= account_changes(holder.id, before, after, self._runtime)
        self._put |= {key_of.hashed_code(it): None for it in before.invites if it not in after.invites}
        if account is None:
            self._put |= dict.fromkeys([key_of.account(holder.id), *map(key_of.later_name, before.names)])

    def give_name(self, player: str, name: str, holder: Holder) -> None:
        """`holder` shows that the name is nobody else's."""
        self.expect |= holder.read
        self._put[key_of.later_name(name)] = player.encode()
        # This makes every node read the accounts of its open connections again.
        self._put[key_of.SIGNED_OUT] = self._runtime.random.randbytes(8)
        if player in self.members:
            self.members[player] = replace(self.members[player], name=name)

    def new_id(self) -> str:
        return stored.player_id(self._runtime.random.randbytes(16).hex())

    def invite(self, player: str, account: Account, claims: bool, expires: int = 0) -> tuple[Account, bytes]:
        """The account with a new personal invite, and its code. One that `claims` is the only one to."""
        code = new_code(self._runtime.random)
        grant = Grant("identity", player, expires=expires, personal=True)
        self._put[key_of.code(code)] = stored.encode(grant)
        invites = (*account.invites, stored.digest(code))
        shown = stored.digest(self.members[player].code) if player in self.members else b""
        wanted = {invites[0], shown, *invites[-_LATEST_INVITES_KEPT:]}
        kept = tuple(it for it in invites if it in wanted)
        if claims:
            account = replace(account, claim=invites[-1], claim_shown_to=())
        return replace(account, invites=kept), code

    def list_member(self, player: str, name: str, code: bytes, expires: int = 0) -> None:
        added = self.members[player].added if player in self.members else self._runtime.clock.date()
        self.members[player] = Member(name, code, added, expires)

    def set_removed(self, player: str, name: str, removed: bool) -> None:
        old = self._sanctions.get(player) or stored.Sanction(name)
        self._sanctions[player] = replace(old, removed=removed, withdrawn=old.withdrawn and not removed)

    def lookalikes(self) -> dict[str, str]:
        """By ID, for each member whose name could be taken for another's: that other name."""
        first: dict[str, str] = {}
        found: dict[str, str] = {}
        for player, member in self.members.items():
            for key in likeness(member.name):
                if (other := first.setdefault(key, player)) != player:
                    found[player], found[other] = self.members[other].name, member.name
        return found
