"""A line about the latest change of lead, or the latest game to end. It is made from scores alone."""

from collections.abc import Sequence

from thieves_protocol.messages.race import Racer

from ..words import counted

_ENDINGS = {
    "won": "{name} sends every card home!",
    "done": "{name} finishes with {home} home.",
    "forfeit": "{name} forfeits.",
    "absent": "{name} has not come.",
}


def commentary(before: Sequence[Racer], now: Sequence[Racer]) -> str:
    """Empty if nothing has happened that is worth a line."""
    earlier = {racer.seat: racer for racer in before}
    several_tables = len({racer.table for racer in now}) > 1
    endings, leads = [], []
    for racer in now:
        if (was := earlier.get(racer.seat)) is None:
            continue
        if racer.status != was.status and racer.status in _ENDINGS:
            endings.append(_ENDINGS[racer.status].format(name=racer.name, home=counted(racer.home, "card")))
        # With no card home, everyone shares first place.
        elif racer.place == 1 and racer.home and (was.place > 1 or not was.home):
            where = f" at table {racer.table + 1}" if several_tables else ""
            leads.append(f"{racer.name} takes the lead{where}, with {racer.home} home.")
    return " ".join([*endings, *leads][:2])
