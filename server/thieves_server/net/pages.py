"""`/healthz` and `/metrics`."""

import asyncio
import hmac
import sys
from collections.abc import Iterator
from http import HTTPStatus
from typing import TYPE_CHECKING

from ..app.node import Node
from ..store.base import FORMAT_KEY, Unavailable

if TYPE_CHECKING:
    from prometheus_client import Metric

_HEALTH_SECONDS = 2

_COUNTERS = {
    "moves": "Moves stored and acknowledged.",
    "refusals": "Requests refused.",
    "shed": "Connections cut for flooding, silence or not reading.",
    "turned_away": "Connections refused for a limit.",
    "bugs": "Requests that failed inside the server.",
}


async def health(node: Node) -> tuple[HTTPStatus, str]:
    try:
        async with asyncio.timeout(_HEALTH_SECONDS):
            if not node.worker.trouble and await node.store.get([FORMAT_KEY]):
                return HTTPStatus.OK, "ok\n"
    except (Unavailable, TimeoutError):
        pass
    return HTTPStatus.SERVICE_UNAVAILABLE, "the store cannot be used\n"


def metrics(node: Node, authorization: str) -> tuple[HTTPStatus, str]:
    token = node.config.metrics_token
    given, wanted = (text.encode(errors="surrogateescape") for text in (authorization, f"Bearer {token}"))
    shown = token and hmac.compare_digest(given, wanted)
    if (token or node.config.private) and not shown:
        return HTTPStatus.FORBIDDEN, "metrics need the server's --metrics-token, as a bearer token\n"
    # Imported late: most servers are never asked, and a local one should start at once.
    from prometheus_client import REGISTRY, generate_latest

    return HTTPStatus.OK, (generate_latest(_Figures(node)) + generate_latest(REGISTRY)).decode()


class _Figures:
    def __init__(self, node: Node) -> None:
        self._node = node

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

        node = self._node
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"thieves_{name}", meaning, node.counts[name])
        for name, meaning, value in (
            ("connections", "Open connections.", len(node.sessions)),
            ("races", "Races with a player or a spectator on this node.", len(node.rooms)),
            ("logs", "Races and events held in memory.", len(node.runner)),
            ("queued", "Players on this node who wait for a quick match.", len(node.matchmaker)),
            ("memory_blocks", "Blocks of memory that Python has in use.", sys.getallocatedblocks()),
            ("store_up", "1 while the store can be used.", int(not node.worker.trouble)),
        ):
            yield GaugeMetricFamily(f"thieves_{name}", meaning, value)
