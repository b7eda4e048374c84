"""Keeping open connections to what their accounts allow now.

Commands change accounts beside a running server, so a node polls for changes rather than wait for news.
"""

from functools import cached_property

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.session import Notice, Role
from thieves_protocol.text import likeness, name_key

from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account, Member, Sanction
from ..limits import Limits
from ..session import Player, Session

_WATCHED = [key_of.SANCTIONS, key_of.INVITES, key_of.MEMBERS, key_of.PRIVATE, key_of.CLUB, key_of.SIGNED_OUT]
_READ_AT_A_TIME = 200


class AccessRecords:
    """The records, besides an account's own, that decide what it may do."""

    def __init__(self, values: list[bytes | None]) -> None:
        sanctions, invites, members, private, club, _ = self.values = values
        # A commit that rests on these records expects them so.
        self.read = {key_of.SANCTIONS: sanctions, key_of.INVITES: invites, key_of.MEMBERS: members}
        self.members = stored.decode(members, dict[str, Member]) if members else {}
        self.sanctions = stored.decode(sanctions, dict[str, Sanction]) if sanctions else {}
        self.codes = stored.decode(invites, dict[Role, bytes]) if invites else {}
        self._organiser_invite = stored.digest(self.codes.get("organiser", b""))
        self.private = private is not None
        # It changes whenever an invite may have stopped admitting to a private server.
        shut_out = " ".join(filter(self.shut_out, self.sanctions)).encode()
        self.door = stored.digest(shut_out + (invites or b"")) if self.private else b""
        self.club = stored.decode(club, str) if club else ""

    def sanction(self, player: str) -> Sanction:
        return self.sanctions.get(player) or Sanction("")

    def earned_role(self, account: Account) -> Role | None:
        """An organiser's role lasts only as long as the invite that gave it."""
        outdated = account.role == "organiser" and account.admitted_by != self._organiser_invite
        return "player" if outdated else account.role

    def role(self, account: Account) -> Role:
        role = self.earned_role(account)
        return role if role and (self.private or role == "organiser") else "player"

    def is_member(self, player: str, account: Account) -> bool:
        return player in self.members or self.role(account) == "organiser"

    def player(self, id: str, account: Account) -> Player:
        """For what is done in someone's name with no connection of theirs."""
        member = self.is_member(id, account)
        return Player(id, account.name, self.role(account), guest_of=account.guest_of, member=member)

    def may_claim(self, account: Account, code: bytes) -> bool:
        """Whether a personal invite gives its name to a device. Nobody who is shut out may have seen it."""
        return account.claim == stored.digest(code) and not any(map(self.shut_out, account.claim_shown_to))

    def member_like(self, name: str) -> str | None:
        """The member whose name could be taken for this one."""
        return min(filter(None, map(self._by_likeness.get, likeness(name))), default=None)

    @cached_property
    def member_ids(self) -> dict[str, str]:
        """By the key of each one's name."""
        return {name_key(member.name): id for id, member in self.members.items()}

    @cached_property
    def _by_likeness(self) -> dict[str, str]:
        return {key: member.name for member in self.members.values() for key in likeness(member.name)}

    def shut_out(self, player: str) -> Refusal | None:
        sanction = self.sanction(player)
        if sanction.banned:
            return Refusal(RefusalCode.BANNED, "you are banned from this server")
        if sanction.removed:
            return Refusal(RefusalCode.REMOVED, "an organiser has removed you from this club")
        return None


class Access:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits
        self._records = AccessRecords([None] * len(_WATCHED))
        # Both are sets that keep their order.
        self._sessions: dict[Session, None] = {}
        self._unchecked: dict[Session, None] = {}  # those not checked against the latest records

    @property
    def private(self) -> bool:
        """As of the latest sign-in or check of connections, so at most a second ago."""
        return self._records.private

    @property
    def club(self) -> str:
        """Its name, as fresh as `private`."""
        return self._records.club

    async def organisers(self) -> set[str]:
        """The IDs of the server's organisers or its owner, but for any who last signed in under format 2."""
        ids = await stored.scan_ids(self._store, key_of.organiser(""))
        accounts = await stored.fetch_each(self._store, key_of.account, ids, Account)
        records = await self.records()
        return {
            id
            for id, it in accounts.items()
            if (records.role(it) == "organiser" or it.owner) and not records.shut_out(id)
        }

    async def set_private(self, private: bool) -> None:
        """The store remembers it, for every node and every later start."""
        await self._store.commit({}, {key_of.PRIVATE: b"" if private else None})

    async def records(self) -> AccessRecords:
        """The same object is returned for as long as nothing changes."""
        if (values := await self._store.get(_WATCHED)) != self._records.values:
            self._records, self._unchecked = AccessRecords(values), self._sessions.copy()
        return self._records

    def admit(self, session: Session, player: Player) -> None:
        """Raises Refusal if the name has too many connections."""
        self._limits.count_sign_in(player.id)
        session.player, session.signed_in, session.on_close = player, True, self._forget
        self._sessions[session] = self._unchecked[session] = None
        if session.closed:
            # It closed while it was signing in, before there was an `on_close` to call.
            session.close()

    async def enforce(self) -> None:
        """Check every connection that is new, or was last checked before something changed."""
        records = await self.records()
        due = list(self._unchecked)
        for first in range(0, len(due), _READ_AT_A_TIME):
            await self._check(due[first : first + _READ_AT_A_TIME], records)

    async def recheck(self, session: Session) -> None:
        """Check one connection now, before a request that could do lasting harm. Raises Refusal."""
        await self._check([session], await self.records())
        if session.closed:
            raise Refusal(RefusalCode.SIGNED_OUT, "you are no longer signed in")

    def _forget(self, session: Session) -> None:
        del self._sessions[session]
        self._unchecked.pop(session, None)
        self._limits.count_sign_out(session.player.id)

    async def _check(self, sessions: list[Session], records: AccessRecords) -> None:
        ids = [session.player.id for session in sessions]
        accounts = await stored.fetch_each(self._store, key_of.account, ids, Account)
        for session in sessions:
            if not session.closed:
                if records is self._records:
                    self._unchecked.pop(session, None)
                _judge(session, accounts.get(session.player.id), records)


def _judge(session: Session, account: Account | None, records: AccessRecords) -> None:
    player, sanction = session.player, records.sanction(session.player.id)
    if not player.name:
        # There is no account to judge by, so an onlooker must show the invite again.
        if records.door not in (b"", player.door):
            session.drop("invites changed")
    elif account is None:
        session.drop("store lost an account")
    elif refusal := records.shut_out(player.id):
        session.dismiss(refusal.code, refusal.reason)
    elif records.private and account.role is None:
        session.dismiss(RefusalCode.PRIVATE, "this server is now private: join with its invite")
    elif sanction.kicks > player.kicks:
        session.dismiss(RefusalCode.KICKED, "an organiser has disconnected you")
    elif not account.device(player.device):
        session.dismiss(RefusalCode.SIGNED_OUT, "this device has been signed out, or your name has moved")
    else:
        role = player.role if player.visiting else records.role(account)
        member = records.is_member(player.id, account)
        session.player = player._replace(name=account.name, role=role, member=member)
        if account.name != player.name:
            session.send(Notice(f"your name is now {account.name}", "renamed", {"name": account.name}))
        if session.subscription and (role, member) != (player.role, player.member):
            session.subscription.role_changed()
