"""What `--json` says of an event."""

from thieves_protocol.messages.events import EventView, LiveScores, Standings

from ..files.export import log_entry, standing_rows
from ..model.state import State

JsonLine = dict[str, object]


def event_line(view: EventView) -> JsonLine:
    fields = ("event", "name", "format", "phase", "round", "rounds", "paused", "note")
    line: JsonLine = {"type": "event"} | {name: getattr(view, name) for name in fields}
    if_set = ("starts_at", "zone", "every", "skipped", "notice", "next_event", "season", "members", "rated")
    return line | {name: value for name in if_set if (value := getattr(view, name))}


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
            fields = ("name", "home", "status", "table")
            players = [{name: getattr(racer, name) for name in fields} for racer in reply.players]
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
