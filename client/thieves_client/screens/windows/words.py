"""How a window is put into words."""

import datetime

from thieves_protocol.messages.windows import TurnListing, WindowRow, WindowView
from thieves_protocol.times import SECOND, clock_face, spell_time

from ...model.windows import has_deal, my_row, my_table
from ..canvas import ACCENT, BOLD, GOOD, WARNING, Span
from ..words import counted, ordinal

STAY_REACHABLE = "This challenge lives on this machine, which must stay on and reachable until it closes."


def moment(date: int) -> str:
    """In this machine's zone, which is named, since the other players may be in others."""
    try:
        local = datetime.datetime.fromtimestamp(date).astimezone()
    except (OverflowError, OSError, ValueError):
        return "an unknown date"
    return f"{local:%a} {local.day} {local:%b %H:%M %Z}"


def time_left(closes_at: int, date: float) -> str:
    return clock_face(int(closes_at - date) * SECOND)


def clock(view: WindowView, date: float) -> Span | None:
    return (f"closes in {time_left(view.closes_at, date)}", BOLD) if view.phase == "open" else None


def turn_word(row: WindowRow) -> str:
    if row.status in ("won", "forfeit", "absent"):
        return row.status
    return {"waiting": "yet to play", "playing": "playing now"}.get(row.turn, row.turn)


def streak_words(streak: int) -> str:
    return f"{counted(streak, 'day')} running" if streak else ""


def headline(view: WindowView) -> Span:
    me = my_row(view)
    if view.void:
        return "This deal was thrown out.", WARNING
    if view.phase == "over":
        return _outcome(view)
    if view.turn == "played" and me:
        rivals = any(row.place and not row.you for row in my_table(view))
        place = f", {ordinal(me.place)} so far" if rivals else ""
        return f"You have played: {counted(me.home, 'card')} home{place}.", ACCENT
    if view.turn == "playing":
        return "Your game is under way, and your clock is running.", WARNING
    if view.turn == "waiting":
        return "Your turn: play when you choose." if has_deal(view) else "The deal is on its way.", GOOD
    if view.turn == "absent":
        return "You can no longer play this deal.", WARNING
    return "Scores and boards stay hidden until nobody can still play.", ACCENT


def attendance(view: WindowView) -> str:
    played = f"{view.played} of {view.seats} played" if view.seats else f"{view.played} played"
    if view.phase == "open":
        return f"Open until {moment(view.closes_at)} · {played}"
    if view.phase == "closing":
        return f"Closed, but games that have begun are played out · {played}"
    return ""


def terms(view: WindowView) -> str:
    options = view.options
    deal = (
        f"deal {options.deal}" if options.deal else "a winnable deal" if options.winnable else "a random deal"
    )
    return f"{view.game.title}, {deal}. Most cards home in {spell_time(options.limit)} wins."


def turn_about(turn: TurnListing, date: float) -> str:
    if turn.phase == "over":
        return "the result is in"
    if turn.turn == "playing":
        return "your clock is running"
    if turn.turn == "waiting":
        return f"closes in {time_left(turn.closes_at, date)}"
    return "waiting for the others"


def _outcome(view: WindowView) -> Span:
    me = my_row(view)
    played = [row for row in my_table(view) if row.turn == "played" and row.status != "absent"]
    first = [row for row in played if row.place == 1]
    if not first:
        return "It is over, and nobody played.", ACCENT
    if first == [me]:
        return "You win!" if len(played) > 1 else "It is over, and nobody else played.", GOOD
    if me is None and any(row.table for row in view.rows):
        return "The deal is over.", ACCENT
    winner = f"{first[0].name} wins." if len(first) == 1 else "A tie."
    if view.turn == "absent":
        return f"{winner} You did not play.", ACCENT
    return f"{winner} You came {ordinal(me.place)}." if me and me.place > 1 else winner, ACCENT
