"""One player's way to a cluster: each connection goes to some node, and can be cut at a chosen point."""

import asyncio
import contextlib

# Where a cut falls around the player's next move. A `late` move reaches its node after the player,
# who saw the link drop, has had it acknowledged on another connection.
CUTS = ("unsent", "unacknowledged", "acknowledged", "late")


class Link:
    def __init__(self, ports, random):
        self.cut = None  # one of CUTS, until it has happened
        self._ports, self._random = ports, random
        self._armed = False
        self._port = self._player = None
        self._late = []
        self._carriers = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._carry, "127.0.0.1", 0)
        self.place = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.acknowledged()
        for carrier in self._carriers:
            carrier.cancel()
        await asyncio.gather(*self._carriers, return_exceptions=True)

    def moving(self):
        """The next bytes from the player are a move."""
        self._armed = self.cut is not None

    def acknowledged(self):
        while self._late:
            node, data = self._late.pop()
            node.write(data)
            node.close()

    def abandon(self, port):
        """Give up on this node, as a client does after some seconds of silence."""
        if self._port == port:
            self._player.close()

    async def _carry(self, from_player, player):
        self._carriers.add(asyncio.current_task())
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(player):
            for port in self._random.sample(self._ports, len(self._ports)):
                with contextlib.suppress(ConnectionRefusedError):
                    from_node, node = await asyncio.open_connection("127.0.0.1", port)
                    self._port, self._player = port, player
                    await self._relay(from_player, player, from_node, node)
                    break
        self._carriers.discard(asyncio.current_task())

    async def _relay(self, from_player, player, from_node, node):
        cut = None

        async def up():
            nonlocal cut
            while data := await from_player.read(65536):
                if self._armed:
                    cut, self.cut, self._armed = self.cut, None, False
                    if cut == "late":
                        self._late.append((node, data))
                    if cut in ("late", "unsent"):
                        return
                node.write(data)

        async def down():
            while data := await from_node.read(65536):
                last = cut and b"\xa5board" in data
                if not (last and cut == "unacknowledged"):
                    player.write(data)
                if last:
                    return

        ways = [asyncio.create_task(way()) for way in (up, down)]
        try:
            await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for way in ways:
                way.cancel()
            if cut != "late":
                node.close()
            await asyncio.gather(*ways, return_exceptions=True)
