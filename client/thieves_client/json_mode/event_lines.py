"""What `--json` says of an event."""

from collections.abc import Iterator

from thieves_protocol.messages.events import EventView, Standings

from ..files.export import log_entry, standing_rows
from .lines import JsonLine, Said, pick


def event_line(view: EventView) -> JsonLine:
    if_set = "starts_at zone every skipped notice next_event season members rated"
    return {"type": "event"} | pick(view, "event name format phase round rounds paused note", if_set)


def standings_line(standings: Standings) -> JsonLine:
    rows = standing_rows(standings)
    return {"type": "standings", "final": standings.final, "round": standings.rounds, "standings": rows}


def view_lines(view: EventView, said: Said) -> Iterator[JsonLine]:
    entered = view.playing and view.attendance in ("in", "out")
    if said.is_news("entered", entered):
        yield {"type": "entered" if entered else "withdrawn", "event": view.event}
    if said.is_news("event", line := event_line(view)):
        yield line
    for entry in view.log:
        if said.is_news(f"log {entry.number}", True):
            yield {"type": "log"} | log_entry(entry)
