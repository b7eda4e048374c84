"""Getting a lost name back: a device asks, and is let in by someone whom it tells a few digits."""

import hmac
import re
import unicodedata
from dataclasses import dataclass

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.devices import Asked, Asker, AskIn, LetIn
from thieves_protocol.text import name_key
from thieves_protocol.times import DAY_SECONDS, MINUTE, SECOND

from ..domain.news import Tiding
from ..runtime.context import Runtime
from ..service.accounts import names
from ..service.accounts.access import Access
from ..service.accounts.accounts import check_name, new_device
from ..service.accounts.club_log import ClubLog
from ..service.accounts.devices import account_changes, led_by, with_device
from ..service.accounts.server_key import ServerIdentity
from ..service.news.inboxes import Inboxes
from ..service.session import Session
from ..store import key_of
from ..store.base import Store
from ..store.stored import Account, Asking
from ..store.transaction import Transaction, update
from .registry import handles

LASTS = 15 * MINUTE
_DIGITS = 6
_MOST_WAITING = 1000
_TOLD_FOR_SECONDS = 7 * DAY_SECONDS


@dataclass
class LettingInHandlers:
    store: Store
    runtime: Runtime
    server: ServerIdentity
    access: Access
    log: ClubLog
    inboxes: Inboxes

    def __post_init__(self) -> None:
        # A club shares one address, and a new address for its server makes every browser ask.
        self._addresses = self.runtime.rate_limits(rate=1 / 60, burst=30)
        self._names = self.runtime.rate_limits(rate=1 / 300, burst=5)

    @handles(AskIn, "greeted", cost=20)
    async def ask(self, session: Session, request: AskIn) -> Asked:
        """Nothing in the answer, or in a refusal, depends on whether anyone has the name."""
        name, date = check_name(request.name), self.runtime.clock.date()
        device = new_device(request.secret, request.device, date)
        if not self._addresses.take(session.peer.address):
            raise Refusal(RefusalCode.TOO_MANY, "too many have asked from your address: wait a few minutes")
        if not self._names.take(name_key(name)):
            raise Refusal(RefusalCode.TOO_MANY, "that name has been asked for too often: wait five minutes")
        # A device that asks again gets the same digits, which it may have passed on already.
        mixed = hmac.digest(self.server.key.pem, device.digest + name_key(name).encode(), "sha256")
        digits = f"{int.from_bytes(mixed) % 10**_DIGITS:0{_DIGITS}}"
        # It is done in the background, since the time that it takes would say whether the name is known.
        asking = Asking("", device, date + LASTS // SECOND)
        self.runtime.tasks.start(self._note(name, digits, asking, session.peer.shared))
        return Asked(digits, LASTS)

    @handles(LetIn, "guest", cost=20, recheck=True)
    async def allow(self, session: Session, request: LetIn) -> Asker:
        by, date = session.player, self.runtime.clock.date()
        digits = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", request.digits))

        in_charge = by.role == "organiser" or by.owner

        async def allow(records: Transaction) -> tuple[Asking, Account]:
            waiting, access = await self._waiting(records), await self.access.records()
            asking = waiting.get(digits)
            account = await records.get(key_of.account(asking.player), Account) if asking else None
            if not (asking and account and (asking.player == by.id or in_charge)):
                whose = "" if in_charge else " for your name"
                reason = f"nobody is asking{whose} with that code: check it, or have them ask again"
                raise Refusal(RefusalCode.UNKNOWN, reason)
            if asking.player != by.id and (access.role(account) == "organiser" or account.owner):
                reason = "{name} is an organiser: only their own devices let them in, or else the host"
                raise Refusal(RefusalCode.NOT_ALLOWED, reason, name=account.name, remedy="host-reset")
            if access.shut_out(asking.player):
                raise Refusal(RefusalCode.NOT_ALLOWED, f"{account.name} is banned, or no longer a member")
            if not (request.look or asking.allowed):
                via = led_by(by.device, account.keys) if account.device(by.device) else ()
                after = with_device(account, replace(asking.device, via=via, by_link=True))
                records.expect |= access.read
                records.changes |= account_changes(asking.player, account, after, self.runtime)
                records.put(key_of.ASKING, waiting | {digits: replace(asking, allowed=True)})
                await self.log.add(records, self.log.line(by.name, "let-in", account.name))
            return asking, account

        asking, account = await update(self.store, allow)
        if not request.look:
            await self.inboxes.see({asking.player} | await self.access.organisers(), _news_id(asking))
            fields = {"by": by.name, "device": asking.device.label or "it has no label"}
            tiding = Tiding(
                f"{_news_id(asking)} in",
                "let-in",
                "",
                date + _TOLD_FOR_SECONDS,
                fields,
                not_for=asking.device.digest,
            )
            await self.inboxes.tell([asking.player], tiding)
        return Asker(account.name, asking.device.label)

    async def _note(self, name: str, digits: str, asking: Asking, visiting: bool) -> None:
        (id, account, _), access = await names.holder(self.store, name), await self.access.records()
        if account is None or access.shut_out(id) or account.device(asking.device.digest):
            return
        # Whoever has a personal server's link may ask for a guest's name, and never for its owner's.
        if visiting and account.role != "guest":
            return
        asking = replace(asking, player=id)

        async def note(records: Transaction) -> bool:
            waiting = await self._waiting(records)
            # Digits that are another device's stay so, or whoever is told them would let in the wrong one.
            taken = waiting.get(digits, asking).device.digest != asking.device.digest
            if noted := not taken and len(waiting) < _MOST_WAITING:
                records.put(key_of.ASKING, waiting | {digits: asking})
            return noted

        if await update(self.store, note):
            tiding = Tiding(
                _news_id(asking), "asking", "", asking.expires, {"name": account.name}, f"asking {id}"
            )
            others = await self.access.organisers() if access.role(account) != "organiser" else set()
            await self.inboxes.tell({id} | others, tiding)

    async def _waiting(self, records: Transaction) -> dict[str, Asking]:
        found = await records.get(key_of.ASKING, dict[str, Asking]) or {}
        return {digits: it for digits, it in found.items() if it.expires > self.runtime.clock.date()}


def _news_id(asking: Asking) -> str:
    return f"asking {asking.device.digest.hex()[:8]} {asking.expires}"
