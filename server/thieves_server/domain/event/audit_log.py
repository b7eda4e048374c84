"""The audit log, which players can see: what each organiser did, in words, with the scores at that moment."""

from thieves_protocol.messages.events import LogLine
from thieves_protocol.text import spell_points
from thieves_protocol.times import spell_time

from . import facts as f
from .editing import change_in_words
from .formats import format_of
from .formats.duels import repeats
from .round_names import round_name
from .standings import halves_of
from .state import AuditEntry, Event

_MOST_NAMES = 3


def log_lines(event: Event, first: int, count: int, scores: bool) -> list[LogLine]:
    """Lines are numbered from 1."""
    names, lines = [entrant.name for entrant in event.entrants] if event.audit_log else [], []
    for number, entry in enumerate(event.audit_log[first - 1 : first - 1 + count], first):
        halves, home = (halves_of(entry.rounds), entry.by.home) if scores else ({}, {})
        lines.append(
            LogLine(
                number=number,
                date=entry.by.date,
                by=entry.by.name,
                text=_words(event, entry, names),
                points={names[entrant]: total / 2 for entrant, total in halves.items()},
                home={names[entrant]: cards for entrant, cards in home.items()},
            )
        )
    return lines


def _words(event: Event, entry: AuditEntry, names: list[str]) -> str:
    action, round = entry.action, len(entry.rounds)
    match action:
        case f.OrganiserAdded():
            return "became an organiser"
        case f.Entered(entries=[only]) if only.player:
            return "entered late"
        case f.Entered():
            kind = "bots" if action.entries[0].bot else "players"
            few = len(action.entries) <= _MOST_NAMES
            who = ", ".join(it.name for it in action.entries) if few else f"{len(action.entries)} {kind}"
            return f"{'entered' if action.checked_in else 'listed'} {who}{' late' if round else ''}"
        case f.Claimed():
            return f"took over {names[action.entrant]}'s seat on another device"
        case f.CheckedIn():
            name = names[action.entrant]
            return "checked in" if name == entry.by.name else f"checked {name} in"
        case f.Withdrew(why="no-show"):
            return f"marked {names[action.entrant]} as a no-show"
        case f.Withdrew(why="ban"):
            return f"withdrew {names[action.entrant]}, who is banned or no longer a member"
        case f.WindowExtended():
            return f"extended {round_name(event, round)} by {spell_time(action.by_time)}"
        case f.InvitesReplaced() if action.leavers:
            return "replaced the invites known to someone who is banned or no longer a member"
        case f.InvitesReplaced():
            return "replaced the event's invites"
        case f.Withdrew():
            return "withdrew" if action.why == "own wish" else f"withdrew {names[action.entrant]}"
        case f.SeatOffered():
            return f"made an invite to move {names[action.entrant]}'s seat"
        case f.Paired():
            again = repeats(entry.rounds, action.tables) if format_of(event).duels else ()
            pairs = "; ".join(" and ".join(names[it] for it in table.players) for table in again)
            how = ", paired by hand" * action.by_hand + f", in which these meet again: {pairs}" * bool(again)
            return f"started {round_name(event, round + 1)}{how}"
        case f.Edited():
            changes = ", ".join(change_in_words(name, action.plan) for name in action.changed)
            return f"changed {action.what or changes}"
        case f.Renamed():
            return f"renamed {action.old} to {action.name}"
        case f.Removed():
            return f"removed {names[action.entrant]}"
        case f.KeptApart():
            # Everyone can read this log, and who must not meet is a private matter.
            return "kept two entrants apart" if action.apart else "let two entrants meet again"
        case f.PutOff() | f.CalledOff() | f.SeriesEnded():
            return f"gave notice: {action.notice}"
        case f.Paused():
            return "paused the event" if action.paused else "resumed the event"
        case f.Voided():
            return f"voided the deal in {round_name(event, round)}: {action.reason}"
        case f.Corrected():
            before = entry.rounds[action.round - 1]
            changes = ", ".join(
                f"{names[result.entrant]} from {spell_points(before.result(result.entrant).halves / 2)}"
                f" to {spell_points(result.halves / 2)}"
                for result in action.results
            )
            return f"corrected {round_name(event, action.round)}, {changes}: {action.reason}"
        case f.Announced():
            return f"announced: {action.text}"
        case _:
            return "finished the event"


def correction(event: Event, deal: str) -> str:
    """How organisers have changed the results of the round that has this deal. Empty if they have not."""
    round = event.round_with(deal)
    lines: list[str] = []
    for it in event.audit_log:
        if isinstance(it.action, f.Corrected) and it.action.round == round:
            lines.append(f"{it.by.name} {_words(event, it, [entrant.name for entrant in event.entrants])}")
        elif isinstance(it.action, f.Voided) and len(it.rounds) == round:
            lines.clear()
    return "; ".join(lines[-_MOST_NAMES:])
