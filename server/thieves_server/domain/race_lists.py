"""How a race is put into words in a list."""

from thieves_protocol.messages.lobby import Listing
from thieves_protocol.text import counted


def race_words(it: Listing, seated: int) -> str:
    deal = it.number and f"deal {it.number}"
    if it.practice:
        parts = ["practice", deal, *(f"{counted(racer.home, 'card')} home" for racer in it.players)]
    elif it.phase == "waiting":
        parts = [f"{seated} of {it.seats} seated", ", ".join(racer.name for racer in it.players), deal]
    else:
        more = f" +{seated - len(it.players)}" if seated > len(it.players) else ""
        parts = [", ".join(f"{racer.name} {racer.home}" for racer in it.players) + more, deal]
    return " · ".join(filter(None, [*parts, "rated" * it.rated]))
