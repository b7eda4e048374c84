"""A line about the latest games to end and changes of lead. It is made from scores, which all may see."""

from collections.abc import Sequence

from thieves_protocol.messages.race import Racer
from thieves_protocol.text import counted

_ENDINGS = {
    "won": "{name} sends every card home!",
    "done": "{name} finishes with {home} home.",
    "forfeit": "{name} forfeits.",
    "absent": "{name} has not come.",
}


def commentary(before: Sequence[Racer], now: Sequence[Racer]) -> str:
    """Empty if nothing has happened that is worth a line. Both are by table, and then best first."""
    earlier = {racer.seat: racer for racer in before}
    endings, leads = [], []
    for racer, behind in zip(now, [*now[1:], None], strict=False):
        was = earlier.get(racer.seat, racer)
        if racer.status != was.status and racer.status in _ENDINGS:
            endings.append(_ENDINGS[racer.status].format(name=racer.name, home=counted(racer.home, "card")))
        elif _leads(racer) and not _leads(was) and behind and behind.table == racer.table:
            where = f" at table {racer.table + 1}" if now[-1].table else ""
            leads.append(f"{racer.name} takes the lead{where}, {racer.home} to {behind.home}.")
    return " ".join([*endings, *leads][:2])


def _leads(racer: Racer) -> bool:
    """With no card home, everyone shares first place."""
    return racer.place == 1 and racer.home > 0
