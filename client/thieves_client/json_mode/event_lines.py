"""What `--json` says of an event."""

from thieves_protocol.messages.events import EventView, LiveScores, Standings

from ..files.export import log_entry, standing_rows
from ..model.state import State

JsonLine = dict[str, object]


def pick(struct: object, always: str, if_set: str = "") -> JsonLine:
    """The fields with these names, which have spaces between. Bytes are given in hexadecimal."""
    names = [*always.split(), *(name for name in if_set.split() if getattr(struct, name))]
    return {name: it.hex() if isinstance(it := getattr(struct, name), bytes) else it for name in names}


def event_line(view: EventView) -> JsonLine:
    if_set = "starts_at zone every skipped notice next_event season members rated"
    return {"type": "event"} | pick(view, "event name format phase round rounds paused note", if_set)


def standings_line(standings: Standings) -> JsonLine:
    rows = standing_rows(standings)
    return {"type": "standings", "final": standings.final, "round": standings.rounds, "standings": rows}


class EventLines:
    """Each thing is said once, though a reconnect brings it again."""

    def __init__(self) -> None:
        self._event: JsonLine = {}
        self._entered = False
        self._logged = self._revision = 0

    def of(self, reply: EventView | Standings | LiveScores, state: State) -> list[JsonLine]:
        if isinstance(reply, EventView):
            return self._view_lines(reply)
        if isinstance(reply, LiveScores):
            players = [pick(racer, "name home status table") for racer in reply.players]
            # Someone at the race gets its own progress.
            return (
                [] if state.race and state.race.race == reply.race else [{"type": "live", "players": players}]
            )
        fresh, self._revision = reply.revision > self._revision, reply.revision
        return [standings_line(reply)] if fresh else []

    def _view_lines(self, view: EventView) -> list[JsonLine]:
        lines: list[JsonLine] = []
        entered = view.playing and view.attendance in ("in", "out")
        if entered != self._entered:
            lines.append({"type": "entered" if entered else "withdrawn", "event": view.event})
        self._entered = entered
        if event_line(view) != self._event:
            self._event = event_line(view)
            lines.append(self._event)
        for line in view.log:
            if line.number > self._logged:
                self._logged = line.number
                lines.append({"type": "log"} | log_entry(line))
        return lines
