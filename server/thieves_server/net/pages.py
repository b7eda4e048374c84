"""`/healthz` and `/metrics`."""

import hmac
from collections import Counter
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import TYPE_CHECKING

from ..service.health import Health
from .connection import Backend
from .http import Page, text_page

if TYPE_CHECKING:
    from prometheus_client import Metric

# This gives each gauge's name, meaning and present value.
Gauges = Callable[[], list[tuple[str, str, int]]]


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


def metrics(backend: Backend, gauges: Gauges, authorization: str) -> Page:
    token = backend.config.metrics_token
    given, wanted = (text.encode(errors="surrogateescape") for text in (authorization, f"Bearer {token}"))
    shown = token and hmac.compare_digest(given, wanted)
    if (token or backend.config.private) and not shown:
        return text_page(
            HTTPStatus.FORBIDDEN, "metrics need the server's --metrics-token, as a bearer token\n"
        )
    # Imported late: most servers are never asked, and a local one should start at once.
    from prometheus_client import REGISTRY, generate_latest

    figures = _Figures(backend.runtime.counts, gauges)
    return text_page(HTTPStatus.OK, (generate_latest(figures) + generate_latest(REGISTRY)).decode())


class _Figures:
    def __init__(self, counts: Counter[str], gauges: Gauges) -> None:
        self._counts = counts
        self._gauges = gauges

    def collect(self) -> Iterator["Metric"]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"thieves_{name}", meaning, self._counts[name])
        for name, meaning, value in self._gauges():
            yield GaugeMetricFamily(f"thieves_{name}", meaning, value)
