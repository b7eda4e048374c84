"""Web Push: news for a device whose page is closed. It is tried once, since the inbox has it anyway."""

import asyncio
import hmac
import json
import re
from functools import cached_property

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from msgspec.structs import replace

from thieves_protocol.errors import BadInput
from thieves_protocol.messages.news import Push, SetPush

from ...domain.news import Tiding
from ...runtime import logging
from ...runtime.config import Config
from ...runtime.context import Runtime
from ...runtime.web_push import Letter
from ...store import key_of, stored
from ...store.base import Store
from ...store.stored import Account, Subscription
from ...store.transaction import Transaction, update
from ..accounts.access import Access
from ..accounts.server_key import ServerIdentity
from ..session import Player

# An endpoint is a URL that anyone may give, so it must be that of a browser's maker.
_SERVICES = re.compile(
    r"https://(fcm\.googleapis\.com|jmt17\.google\.com"
    r"|([a-z0-9-]{1,63}\.)+(push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))"
)
_ENDPOINT = re.compile(r"(https?://[a-z0-9.:-]{1,200})/[!-~]{1,1500}")
_AUTH_BYTES = 16
# An open page that is where the news leads says so within this time, and its player needs no push.
_WAIT_SECONDS = 3
# Beyond this many, new ones are dropped.
_MOST_WAITING = 5000
_GONE = (404, 410)


class Pusher:
    def __init__(
        self, store: Store, runtime: Runtime, config: Config, server: ServerIdentity, access: Access
    ) -> None:
        self._store, self._runtime, self._server, self._access = store, runtime, server, access
        self._others = {origin.lower().rstrip("/") for origin in config.push_service}
        self._waiting = 0

    @cached_property
    def _key(self) -> ec.EllipticCurvePrivateKey:
        """It comes from the server's own, so all nodes and all backups have the same."""
        secret = hmac.digest(self._server.key.pem, b"web push", "sha256")
        return ec.derive_private_key(int.from_bytes(secret) >> 1, ec.SECP256R1())

    def subscription(self, request: SetPush) -> Subscription | None:
        """Raises BadInput."""
        if not request.kinds:
            return None
        if not self._is_service(request.endpoint):
            raise BadInput("this browser's push service is not one that this server posts to")
        try:
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), request.p256dh)
        except ValueError:
            raise BadInput("that subscription's key is not a point of P-256") from None
        if len(request.auth) != _AUTH_BYTES:
            raise BadInput(f"a subscription's secret has {_AUTH_BYTES} bytes")
        return Subscription(tuple(sorted(set(request.kinds))), request.endpoint, request.p256dh, request.auth)

    async def of(self, player: Player) -> Push:
        account = await stored.fetch(self._store, key_of.account(player.id), Account)
        device = account.device(player.device) if account else None
        key = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return (
            Push(key, list(device.push.kinds), device.push.endpoint) if device and device.push else Push(key)
        )

    def send(self, players: list[str], tiding: Tiding) -> None:
        if players and self._waiting < _MOST_WAITING:
            self._runtime.tasks.start(self._send(players, tiding))

    async def _send(self, players: list[str], tiding: Tiding) -> None:
        accounts = await stored.fetch_each(self._store, key_of.account, players, Account)
        devices = [
            (player, key.push)
            for player, account in accounts.items()
            for key in account.keys
            if key.push and tiding.kind in key.push.kinds and self._is_service(key.push.endpoint)
        ]
        self._waiting += len(devices)
        try:
            await asyncio.gather(*(self._post(player, push, tiding) for player, push in devices))
        finally:
            self._waiting -= len(devices)

    async def _post(self, player: str, push: Subscription, tiding: Tiding) -> None:
        await asyncio.sleep(_WAIT_SECONDS)
        inbox = await stored.fetch(self._store, key_of.news(player), list[Tiding]) or []
        lasts, item = tiding.until - self._runtime.clock.date(), tiding.item()
        if tiding not in inbox or lasts <= 0 or (await self._access.records()).shut_out(player):
            return
        route = f"/{item.page}/{item.about}".rstrip("/")
        content = {"title": self._access.club or "Thieves", "text": item.text, "route": route}
        data = json.dumps(
            content | {"tag": f"{tiding.slot or tiding.id} {item.kind}"}, ensure_ascii=False
        ).encode()
        contact = f"thieves@{self._server.address.host}"
        status = await self._runtime.post(
            Letter(push.endpoint, push.p256dh, push.auth, data, lasts, self._key, contact)
        )
        if status in _GONE:
            await self._forget(player, push)
        elif not 200 <= status < 300:
            logging.info("a push was not taken", status=status, service=push.endpoint.split("/")[2])

    async def _forget(self, player: str, push: Subscription) -> None:
        async def forget(records: Transaction) -> None:
            if account := await records.get(key_of.account(player), Account):
                keys = tuple(replace(it, push=None) if it.push == push else it for it in account.keys)
                records.put(key_of.account(player), replace(account, keys=keys))

        await update(self._store, forget)

    def _is_service(self, endpoint: str) -> bool:
        found = _ENDPOINT.fullmatch(endpoint)
        return bool(found and (found[1] in self._others or _SERVICES.fullmatch(found[1])))
