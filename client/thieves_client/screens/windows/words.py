"""How a window is put into words."""

from thieves_protocol.messages.windows import TurnListing, WindowView
from thieves_protocol.times import SECOND, clock_face, spell_time

from ..canvas import BOLD, Span

STAY_REACHABLE = "This challenge lives on this machine, which must stay on and reachable until it closes."


def time_left(closes_at: int, date: float) -> str:
    return clock_face(int(closes_at - date) * SECOND)


def clock(view: WindowView, date: float) -> Span | None:
    if view.phase != "open" or view.rated:
        return None
    return f"closes in {time_left(view.closes_at, date)}", BOLD


def terms(view: WindowView) -> str:
    return f"{view.game.title}. {view.terms[0]}. Most cards home in {spell_time(view.options.limit)} wins."


def turn_about(turn: TurnListing, date: float) -> str:
    return turn.words.text.replace("{date}", f"in {time_left(turn.words.date, date)}")
