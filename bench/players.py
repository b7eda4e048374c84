"""Scripted players, light enough for thousands to share a core."""

import asyncio
import contextlib
import itertools
import random
import secrets
import ssl
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, Self, TypeVar

import msgpack
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from thieves_protocol import codec
from thieves_protocol.messages.base import Request
from thieves_protocol.messages.race import Join, OpenRace, Options, Play, Ready
from thieves_protocol.messages.session import Hello, SignIn

T = TypeVar("T")
Fields = dict[str, Any]

_AT_ONCE = 100
_names = itertools.count()


class Player:
    """`latest` holds the last message of each type, as a plain map; under `board`, only my own."""

    def __init__(self, socket: ClientConnection) -> None:
        self.socket = socket
        self.latest: dict[str, Fields] = {}
        self.waits: list[float] = []  # seconds from each move to its acknowledgement
        self.frames = self.bytes = 0
        self._asked: dict[int, asyncio.Future[Fields]] = {}
        self._ids = itertools.count(1)
        self._news = asyncio.Event()
        self._random = random.Random(next(_names))
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def dial(cls, port: int, tls: ssl.SSLContext | None = None) -> Self:
        options = {"compression": None, "proxy": None, "ping_interval": None, "open_timeout": 60}
        url = f"{'wss' if tls else 'ws'}://127.0.0.1:{port}/"
        return cls(await connect(url, ssl=tls, max_size=codec.MAX_REPLY_BYTES, **options))

    @classmethod
    async def sign_in(
        cls, port: int, name: str = "", code: bytes = b"", tls: ssl.SSLContext | None = None, **extra: object
    ) -> Self:
        player = await cls.dial(port, tls)
        await player.ask(Hello(codec.VERSION))
        await player.ask(SignIn(name or f"Player {next(_names)}", secrets.token_bytes(32), code), **extra)
        return player

    async def ask(self, request: Request, **extra: object) -> Fields:
        """Raises RuntimeError if it is refused. `extra` are fields that only another release has."""
        request.id = next(self._ids)
        answer = self._asked[request.id] = asyncio.get_running_loop().create_future()
        frame = codec.encode(request)
        await self.socket.send(msgpack.packb(msgpack.unpackb(frame) | extra) if extra else frame)
        if (reply := await answer).get("code") == "busy":
            # A node that has just been driven flat out turns new games away for a few seconds.
            await asyncio.sleep(1)
            return await self.ask(request, **extra)
        if reply["type"] == "refused":
            raise RuntimeError(reply["reason"])
        return reply

    async def until(self, condition: Callable[[dict[str, Fields]], T]) -> T:
        while not (value := condition(self.latest)):
            self._news.clear()
            await self._news.wait()
        return value

    async def move(self, due: float | None = None) -> bool:
        """False if there is nothing left to play. The wait is counted from `due`, if it is given."""
        board = self.latest["board"]
        if (move := self._choose(board)) is None:
            return False
        began = due or time.monotonic()
        await self.ask(Play(move, board["step"]))
        self.waits.append(time.monotonic() - began)
        return True

    async def play_flat_out(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end and await self.move():
            pass

    async def play_steadily(self, seconds: float, every: float = 1.0) -> None:
        """On a fixed schedule, so that a slow answer counts against the moves that it holds up too."""
        start = time.monotonic() + self._random.random() * every
        for number in range(int(seconds / every)):
            due = start + number * every
            await asyncio.sleep(due - time.monotonic())
            await self.move(due)

    def close(self) -> None:
        self._reading.cancel()
        self.socket.transport.abort()

    def _choose(self, board: Fields) -> str | None:
        """Cards home first; else a card move, an undo or a draw. The stock is never quite used up."""
        offers = board.get("offers", ())
        cards = [move for move in offers if ">" in move]
        if homing := [move for move in cards if move.endswith("f")]:
            return homing[0]
        choices = [*cards, *["undo"] * bool(board.get("undo"))]
        if board["stock"] > 2 and (not choices or self._random.random() < 0.08):
            return "draw"
        return self._random.choice(choices) if choices else None

    async def _read(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            async for frame in self.socket:
                self.frames += 1
                self.bytes += len(frame)
                reply = msgpack.unpackb(frame, strict_map_key=False)
                if "player" not in reply:
                    self.latest[reply["type"]] = reply
                if answer := self._asked.pop(reply.get("id", 0), None):
                    answer.set_result(reply)
                self._news.set()
        for answer in self._asked.values():
            answer.set_exception(RuntimeError("the server closed the connection"))


async def in_waves(work: Iterable[Awaitable[T]]) -> list[T]:
    """Setting up is not what is measured, so it need not come all at once."""
    done: list[T] = []
    work = iter(work)
    while wave := list(itertools.islice(work, _AT_ONCE)):
        done += await asyncio.gather(*wave)
    return done


async def duels(
    port: int, players: int, tls: ssl.SSLContext | None = None, called: str = "Player", **options: Any
) -> list[Player]:
    """That many players, two to a race, with their cards dealt. Their names are `called` and a number."""

    async def duel() -> list[Player]:
        pair = [await Player.sign_in(port, f"{called} {next(_names)}", tls=tls) for _ in range(2)]
        await pair[0].ask(OpenRace(Options(countdown=0, **options)))
        await pair[1].ask(Join(pair[0].latest["race"]["join"]))
        for player in pair:
            await player.ask(Ready())
        for player in pair:
            await player.until(lambda latest: "board" in latest)
        return pair

    return [player for pair in await in_waves(duel() for _ in range(players // 2)) for player in pair]


def take_waits(players: Sequence[Player]) -> list[float]:
    waits = [wait for player in players for wait in player.waits]
    for player in players:
        player.waits.clear()
    return waits


def close_all(players: Iterable[Player]) -> None:
    for player in players:
        player.close()
