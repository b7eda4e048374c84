"""How light and how quick the page is. Run `python -m bench.page`.

Bytes are all that a newcomer's browser receives over HTTP, headers included, from a link to the first board.
A tap is timed from the finger lifting to the frame that shows the moved card, as Chromium's Event Timing
gives it, in steps of 8 ms. It is on a phone's screen, with animations on and the CPU slowed four times.
"""

import asyncio
import itertools
import json
import tempfile

from tests.support.servers import Proxy, Server
from tests.support.terminal import winning_game
from tests.system.browser.visitors import CHROMIUM, Visitor, chromium
from thieves_protocol.notation import DRAW

from .rig import percentile

_ROUND_TRIP = 0.150
_SLOWED = 4
_DEAL = 27
_MOVES = 110
# Longer than a double tap, and than a round trip.
_BETWEEN_MOVES = 0.4
_BYTES = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
# Event Timing leaves out what took under 16 ms, and times the next frame whatever is in it. So the time
# until a card has really moved is noted too, and the longer of the two counts.
_TIME_TAPS = """() => {
    window.taps = [];
    addEventListener("pointerup", event => taps.push({at: event.timeStamp, painted: 16, moved: null}), true);
    new MutationObserver(() => { taps.at(-1).moved ??= performance.now() - taps.at(-1).at; })
        .observe(document.querySelector(".card").parentNode, {subtree: true, attributeFilter: ["style"]});
    new PerformanceObserver(list => {
        for (const entry of list.getEntries().filter(it => it.name === "pointerup")) {
            taps.find(tap => Math.abs(tap.at - entry.startTime) < 1).painted = entry.duration;
        }
    }).observe({type: "event", durationThreshold: 16});
}"""


async def measure() -> dict[str, float]:
    if not CHROMIUM:
        raise SystemExit("This benchmark needs Chromium: `apt install chromium`.")
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        Proxy(server.port, latency=_ROUND_TRIP / 2) as link,
    ):
        async with chromium() as browser:
            phone = {"reduced_motion": "no-preference", "device_scale_factor": 2}
            me = await Visitor.arrive(browser, link.place, name="Player", **phone)
            await me.practise(_DEAL)
            received = await me.page.evaluate(_BYTES)
            times = await _taps(me)
    return {
        "page_to_first_board_kb": round(received / 1000, 1),
        "tap_to_paint_p50_ms": round(percentile(times, 0.5), 1),
        "tap_to_paint_p95_ms": round(percentile(times, 0.95), 1),
    }


async def _taps(me: Visitor) -> list[float]:
    """Of the moves that a tap makes. A drawn card cannot show before the server names it."""
    await me.page.evaluate(_TIME_TAPS)
    await me.devtools.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWED})
    counts = []
    for move, keys, _ in itertools.islice(winning_game(_DEAL), _MOVES):
        dragged = keys.startswith("m")
        if dragged:
            await me.stroke(await me.centre(move.source), await me.centre(move.target))
        else:
            await me.page.touchscreen.tap(*await me.centre(move.source))
        counts.append(not dragged and move != DRAW)
        await asyncio.sleep(_BETWEEN_MOVES)
    taps = zip(await me.page.evaluate("taps"), counts, strict=True)
    return [max(tap["painted"], tap["moved"]) for tap, counted in taps if counted]


if __name__ == "__main__":
    print(json.dumps(asyncio.run(measure())))
