"""Reading an event's rounds."""

from thieves_protocol.messages.events import RoundReport


def round_opponents(round: RoundReport) -> dict[int, int]:
    duels = [table for table in round.tables if len(table) == 2]
    return {me: other for one, two in duels for me, other in ((one, two), (two, one))}
