"""`python -m bench [STAGE...]`. The last line is all the figures, as one JSON object."""

import asyncio
import gc
import json
import resource
import sys

from . import cost, crowd, events, finding, following, front, growth, keys, page, spectators, windows
from .rig import stage

STAGES = {
    "cost": ("CPU for a move, in microseconds", cost.measure),
    "crowd": ("Players at one move a second", crowd.measure),
    "tls": ("Players for whom the node itself speaks TLS", crowd.measure_tls),
    "refill": ("While the pool of winnable deals refills", crowd.measure_refill),
    "spectators": ("1,000 spectators", spectators.measure),
    "front": ("1,000 viewers of the front page", front.measure),
    "events": ("Events of 256 players", events.measure),
    "following": ("256 followers of one event", following.measure),
    "daily": ("A daily race of 100 and of 10,000 players", windows.measure_daily),
    "challenges": ("An idle server with 10,000 open challenges", windows.measure_challenges),
    "duels": ("Finding a duel among 100 and among 10,000", finding.measure_duels),
    "home": ("2,000 people on the home page", finding.measure_home),
    "growth": ("What one connection adds to a store in a minute", growth.measure),
    "keys": ("The curses client, with 150 ms added to the round trip", keys.measure),
    "page": ("The page on a slow phone, with 150 ms added to the round trip", page.measure),
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(STAGES):
        sys.exit(f"unknown stage {unknown.pop()!r}: choose from {', '.join(STAGES)}")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (20_000 if most < 0 else min(most, 20_000), most))
    # The players' own pauses for collection would be counted as the server's.
    gc.disable()
    everything = {}
    for name in names or STAGES:
        title, measure = STAGES[name]
        with stage(title) as figures:
            figures.update(asyncio.run(measure()))
        everything |= figures
        gc.collect()
    print(json.dumps(everything))


main(sys.argv[1:])
