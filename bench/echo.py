"""The yardstick: a websockets and msgpack server that sends each message back."""

import asyncio
import contextlib

import msgpack
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed


async def echo(socket: ServerConnection) -> None:
    with contextlib.suppress(ConnectionClosed):
        async for frame in socket:
            await socket.send(msgpack.packb(msgpack.unpackb(frame)))


async def main() -> None:
    async with serve(echo, "127.0.0.1", 0, compression=None, backlog=2048) as server:
        print(next(iter(server.sockets)).getsockname()[1], flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
