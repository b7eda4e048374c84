"""`/healthz` and `/metrics`."""

import asyncio
import hmac
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import TYPE_CHECKING

from ..service.health import Health
from .addresses import behind_bare_tunnel
from .admission import Arrival
from .connection import Backend
from .http import Page, text_page
from .requests import header

if TYPE_CHECKING:
    from prometheus_client import Metric

# This gives each gauge's name, meaning and present value.
Gauges = Callable[[], list[tuple[str, str, int]]]


_REPORT_SECONDS = 0.2
_COUNTERS = {
    "moves": "Moves stored and acknowledged.",
    "refusals": "Requests refused.",
    "shed": "Connections cut for flooding, silence or not reading.",
    "turned_away": "Connections refused for a limit.",
    "bugs": "Requests that failed inside the server.",
}


async def health(health: Health) -> Page:
    problem = await health.problem()
    return text_page(HTTPStatus.SERVICE_UNAVAILABLE if problem else HTTPStatus.OK, f"{problem or 'ok'}\n")


class Metrics:
    """The whole server's figures, whichever of its workers is asked."""

    def __init__(self, backend: Backend, gauges: Gauges) -> None:
        self._config, self._runtime = backend.config, backend.runtime
        self._access = backend.access
        self._gauges = gauges

    def keep_reporting(self) -> None:
        async def report() -> None:
            self._report()

        if self._runtime.ledger.workers > 1:
            # A worker that replaces another goes on from its counts, so that no counter falls.
            self._runtime.counts.update(
                dict(zip(_COUNTERS, self._runtime.ledger.last_report(), strict=False))
            )
            self._runtime.tasks.repeat("report of metrics", _REPORT_SECONDS, report)

    async def page(self, arrival: Arrival) -> Page:
        if not self._may_read(arrival):
            return text_page(
                HTTPStatus.FORBIDDEN, "metrics need the server's --metrics-token, as a bearer token\n"
            )
        # It is imported late, because most servers are never asked and a local one should start at once.
        from prometheus_client import REGISTRY, generate_latest

        if self._runtime.ledger.workers > 1:
            # This gives the others time to report all that happened before the request.
            await asyncio.sleep(1.5 * _REPORT_SECONDS)
            return text_page(HTTPStatus.OK, generate_latest(self).decode())
        return text_page(HTTPStatus.OK, (generate_latest(self) + generate_latest(REGISTRY)).decode())

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

        columns = iter(zip(*self._report(), strict=True))
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"thieves_{name}", meaning, sum(next(columns)))
        for name, meaning, _ in self._gauges():
            yield GaugeMetricFamily(
                f"thieves_{name}", meaning, (min if name == "store_up" else sum)(next(columns))
            )

    def _may_read(self, arrival: Arrival) -> bool:
        if token := self._config.metrics_token:
            given = header(arrival.request, "Authorization").encode("latin-1")
            return hmac.compare_digest(given, f"Bearer {token}".encode(errors="surrogateescape"))
        # A proxy on this machine can look like a direct caller, and a private server takes no such chance.
        return arrival.direct_from_loopback and not (self._access.private or behind_bare_tunnel(self._config))

    def _report(self) -> list[list[int]]:
        counts = [self._runtime.counts[name] for name in _COUNTERS]
        return self._runtime.ledger.report(counts + [value for _, _, value in self._gauges()])
