"""When a window closes, and when it is extended instead. Dates are in Unix seconds."""

from .attempts import Tally
from .state import Closed, Extended, Window

_HOUR = 3600
_SHORTEST_EXTENSION = 10
_LONGEST_EXTENSION = 24 * _HOUR
# A node that finds a window this much overdue was not running when it closed, whatever it believes.
_OVERDUE = 30


def next_step(window: Window, tally: Tally, date: int, up_since: int) -> Closed | Extended | None:
    """`up_since` is when the server last came back after being stopped or losing its store."""
    plan = window.plan
    if window.closed:
        return None
    if tally.ended >= plan.seats > 0:
        return Closed()
    if date < window.closes_at:
        return None
    was_down = up_since >= window.closes_at or date - window.closes_at > _OVERDUE
    someone_waits = not plan.seats or tally.racing + tally.ended < plan.seats
    if plan.rated or not (was_down and someone_waits):
        return Closed()
    if plan.kind == "daily":
        # The next day has its own deal, so a server that is seldom on must not keep this one secret for ever.
        recent = not window.extended and date - window.closes_at < _LONGEST_EXTENSION
        return Extended(date + _HOUR, "outage") if recent else Closed()
    length = plan.closes_at - plan.date
    return Extended(date + min(max(length, _SHORTEST_EXTENSION), _LONGEST_EXTENSION), "outage")
