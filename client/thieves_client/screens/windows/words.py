"""How a window is put into words."""

from thieves_protocol.messages.windows import TurnListing, WindowView
from thieves_protocol.text import counted
from thieves_protocol.times import SECOND, clock_face, spell_time

from ..canvas import BOLD, Span
from ..words import moment

STAY_REACHABLE = "This challenge lives on this machine, which must stay on and reachable until it closes."


def time_left(closes_at: int, date: float) -> str:
    return clock_face(int(closes_at - date) * SECOND)


def clock(view: WindowView, date: float) -> Span | None:
    return (
        (f"closes in {time_left(view.closes_at, date)}", BOLD)
        if view.phase == "open" and not view.rated
        else None
    )


def streak_words(streak: int) -> str:
    return f"{counted(streak, 'day')} running" if streak else ""


def attendance(view: WindowView) -> str:
    if view.rated and not view.scores:
        return "Your rival stays secret until your game has ended"
    played = f"{view.played} of {view.seats} played" if view.seats else f"{view.played} played"
    if view.phase == "open":
        return f"Open until {moment(view.closes_at)} · {played}"
    if view.phase == "closing":
        return f"Closed, but games that have begun are played out · {played}"
    return ""


def terms(view: WindowView) -> str:
    return f"{view.game.title}. {view.terms[0]}. Most cards home in {spell_time(view.options.limit)} wins."


def turn_about(turn: TurnListing, date: float) -> str:
    if turn.phase == "over":
        return "the result is in"
    if turn.turn == "playing":
        return "your clock is running"
    if turn.turn == "waiting":
        return f"closes in {time_left(turn.closes_at, date)}"
    return "waiting for the others"
