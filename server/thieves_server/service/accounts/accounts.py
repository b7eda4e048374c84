"""Names, and the secrets by which their owners sign in."""

import hmac
import itertools

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages.session import Code, Role, SignIn
from thieves_protocol.text import MAX_NAME, clean_name, name_key, quoted
from thieves_protocol.times import MINUTE, SECOND

from ...domain.connections import make_token
from ...runtime import logging
from ...runtime.context import Runtime
from ...store import stored
from ...store.base import Store
from ...store.stored import Account, Grant, Sanction
from ..session import Player, Session
from .invites import OPEN_CODE, Invites, new_code

IDENTITY_CODE_LASTS = 15 * MINUTE
_SECRET_BYTES = range(16, 65)
_RANKS: tuple[Role | None, ...] = (None, "guest", "watcher", "player", "organiser")


class Accounts:
    def __init__(self, store: Store, runtime: Runtime, invites: Invites) -> None:
        self._store = store
        self._runtime = runtime
        self._invites = invites
        self._private = invites.private

    async def sign_in(self, session: Session, request: SignIn) -> None:
        """Raises ThievesError."""
        if session.signed_in:
            raise Refusal(RefusalCode.SIGNED_IN, "this connection has signed in already")
        player = await self._identify(request.name, request.secret, request.code, session.peer.address)
        session.token = make_token(player.id, request.client, request.attempt, session.token)
        session.player, session.signed_in = player, True
        logging.debug("signed in", name=player.name, address=session.peer.address)

    async def _identify(self, typed_name: str, secret: bytes, code: bytes, address: str) -> Player:
        name = check_name(typed_name)
        if len(secret) not in _SECRET_BYTES:
            raise BadInput("a secret is 16 to 64 random bytes")
        player, proof = stored.player_id(name), stored.digest(secret)
        key = stored.account(player)
        while True:
            grant = await self._invites.look_up(code, address) if code else None
            before, sanctioned = await self._store.get([key, stored.SANCTIONS])
            old = stored.decode(before, Account) if before else None
            expect: dict[str, bytes | None] = {key: before}
            put: dict[str, bytes | None] = {}
            if old and grant and grant.opens == "identity" and grant.target == player:
                old = replace(old, secret=proof)
                expect[stored.code(code)], put[stored.code(code)] = stored.encode(grant), None
            mine = old if old and hmac.compare_digest(old.secret, proof) else None
            account = await self._admit(mine or Account(name, proof), grant, code)
            # This comes before any word about the name, which would tell an outsider who plays here.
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
        code = new_code(self._runtime.random)
        grant = Grant("identity", player, name, self._runtime.clock.date() + IDENTITY_CODE_LASTS // SECOND)
        # Each player has one at a time, so that asking again and again fills no store.
        latest = stored.identity_move(player)
        while True:
            (old,) = await self._store.get([latest])
            put: dict[str, bytes | None] = {old.decode(): None} if old else {}
            put |= {stored.code(code): stored.encode(grant), latest: stored.code(code).encode()}
            if await self._store.commit({latest: old}, put):
                return Code(code, IDENTITY_CODE_LASTS)

    async def free_name(self, name: str) -> str:
        """This name if nobody has it, or else the first free one with a number after it."""
        free = name
        for number in itertools.count(2):
            if await self._store.get([stored.account(stored.player_id(free))]) == [None]:
                break
            free = f"{name[: MAX_NAME - len(str(number)) - 1].rstrip()} {number}"
        return free

    async def _admit(self, account: Account, grant: Grant | None, code: bytes) -> Account:
        """The account with the role that it has earned. An organiser's lasts only as long as their invite."""
        if account.role == "organiser":
            codes = await stored.fetch(self._store, stored.INVITES, dict[Role, bytes]) or {}
            if account.admitted_by != stored.digest(codes.get("organiser", b"")):
                account = replace(account, role="player")
        offered: Role | None = None
        if grant and grant.opens == "server" and code != OPEN_CODE:
            offered = next(role for role in _RANKS if role == grant.target)
        elif grant and grant.opens.startswith("event") and self._private:
            offered = "guest"
        if _RANKS.index(offered) > _RANKS.index(account.role):
            return replace(account, role=offered, admitted_by=stored.digest(code))
        return account


def check_name(typed: str) -> str:
    """A person's name as it is shown. Raises BadInput."""
    name = clean_name(typed)
    if name_key(name).endswith("(bot)"):
        raise BadInput("only a bot's name may end in (bot)")
    return name
