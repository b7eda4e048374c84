"""Names, their secrets, and the codes that open things."""

import hmac
import time

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.session import Code, Role
from thieves_protocol.text import clean_name, name_key, quoted
from thieves_protocol.times import MINUTE, SECOND

from ...runtime.rate_limit import Allowances
from ...store import stored
from ...store.base import Store
from ...store.stored import Account, Sanction, Ticket
from ..session import Player
from .access import OPEN_CODE, new_code

IDENTITY_CODE_LASTS = 15 * MINUTE
_SECRET_BYTES = range(16, 65)
_RANKS: tuple[Role | None, ...] = (None, "guest", "watcher", "player", "organiser")


class Accounts:
    def __init__(self, store: Store, private: bool) -> None:
        self._store = store
        self._private = private
        # By address. A club shares one, so there is room for many honest slips.
        self.guesses = Allowances(rate=0.5, burst=30)

    async def look_up(self, code: bytes, address: str) -> Ticket:
        """What a code opens. Raises Refusal."""
        self._check_guessing(address)
        if code == OPEN_CODE and not self._private:
            return Ticket("server", "player")
        ticket = await stored.fetch(self._store, stored.code(code), Ticket)
        if ticket is None:
            self.guesses.take(address)
            raise Refusal(
                RefusalCode.BAD_INVITE, "this server does not know that invite: it is wrong, used or expired"
            )
        if 0 < ticket.expires <= time.time():
            raise Refusal(RefusalCode.BAD_INVITE, "that invite has expired")
        return ticket

    async def sign_in(self, typed_name: str, secret: bytes, code: bytes, address: str) -> Player:
        """Raises ThievesError."""
        name = check_name(typed_name)
        if len(secret) not in _SECRET_BYTES:
            raise BadInput("a secret is 16 to 64 random bytes")
        player, proof = stored.player_id(name), stored.digest(secret)
        key = stored.account(player)
        while True:
            ticket = await self.look_up(code, address) if code else None
            before, sanctioned = await self._store.get([key, stored.SANCTIONS])
            old = stored.decode(before, Account) if before else None
            expect: dict[str, bytes | None] = {key: before}
            put: dict[str, bytes | None] = {}
            if old and ticket and ticket.opens == "identity" and ticket.target == player:
                old = replace(old, secret=proof)
                expect[stored.code(code)], put[stored.code(code)] = stored.encode(ticket), None
            mine = old if old and hmac.compare_digest(old.secret, proof) else None
            account = await self._admit(mine or Account(name, proof), ticket, code)
            # Before anything about the name, which would tell an outsider who plays here.
            if self._private and account.role is None:
                raise Refusal(RefusalCode.PRIVATE, "this server is private: join with its invite first")
            if old and not mine:
                raise Refusal(
                    RefusalCode.NAME_TAKEN,
                    f"the name {quoted(name)} is taken here: choose another with --name",
                )
            sanction = stored.decode(sanctioned, dict[str, Sanction]).get(player) if sanctioned else None
            if sanction and sanction.banned:
                raise Refusal(RefusalCode.BANNED, "you are banned from this server")
            put[key] = stored.encode(account)
            if put == {key: before} or await self._store.commit(expect, put):
                role = account.role if self._private or account.role == "organiser" else None
                return Player(player, account.name, role or "player", sanction.kicks if sanction else 0)

    async def identity_code(self, player: str, name: str) -> Code:
        """A code that gives this name to whoever first signs in with it."""
        code = new_code()
        ticket = Ticket("identity", player, name, int(time.time()) + IDENTITY_CODE_LASTS // SECOND)
        # One at a time, so that asking again and again fills no store.
        latest = stored.identity_move(player)
        while True:
            (old,) = await self._store.get([latest])
            put: dict[str, bytes | None] = {old.decode(): None} if old else {}
            put |= {stored.code(code): stored.encode(ticket), latest: stored.code(code).encode()}
            if await self._store.commit({latest: old}, put):
                return Code(code, IDENTITY_CODE_LASTS)

    async def _admit(self, account: Account, ticket: Ticket | None, code: bytes) -> Account:
        """The account with the role that it has earned. An organiser's lasts only as long as their invite."""
        if account.role == "organiser":
            codes = await stored.fetch(self._store, stored.INVITES, dict[Role, bytes]) or {}
            if account.admitted_by != stored.digest(codes.get("organiser", b"")):
                account = replace(account, role="player")
        offered: Role | None = None
        if ticket and ticket.opens == "server" and code != OPEN_CODE:
            offered = next(role for role in _RANKS if role == ticket.target)
        elif ticket and ticket.opens.startswith("event") and self._private:
            offered = "guest"
        if _RANKS.index(offered) > _RANKS.index(account.role):
            return replace(account, role=offered, admitted_by=stored.digest(code))
        return account

    def _check_guessing(self, address: str) -> None:
        if not self.guesses.has(address):
            raise Refusal(RefusalCode.TOO_FAST, "too many wrong invites from this address: wait a minute")


def check_name(typed: str) -> str:
    """A person's name as it is shown. Raises BadInput."""
    name = clean_name(typed)
    if name_key(name).endswith("(bot)"):
        raise BadInput("only a bot's name may end in (bot)")
    return name
