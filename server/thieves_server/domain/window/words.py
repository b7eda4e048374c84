"""Where a viewer stands in a window. It is worked out from their view, so it gives nothing more away."""

from collections.abc import Sequence

from thieves_protocol.messages.race import Sentence
from thieves_protocol.messages.windows import Turn, WindowPhase, WindowRow, WindowView
from thieves_protocol.text import counted, ordinal
from thieves_protocol.times import spell_time

from .daily import streak_words
from .state import Window


def terms(window: Window) -> list[str]:
    options, deal = window.plan.options, window.deal
    secret = "A secret deal, proven winnable" if deal is None or deal.grade else "A secret random deal"
    parts = [
        f"Deal {options.deal}" if options.deal else secret,
        f"One attempt, of {spell_time(options.limit)}, whose clock runs whether or not you stay",
        "Most cards home wins; if level, whoever got there soonest",
        window.plan.rated and "Rated, against one other player. If you make no move, you lose",
    ]
    return [part for part in parts if part]


def attendance(view: WindowView) -> Sentence:
    if view.rated and not view.scores:
        return Sentence("Your rival stays secret until your game has ended")
    parts = [
        {"open": "Open until {date}", "closing": "Closed: the last games are being played"}.get(view.phase),
        f"{view.played} of {view.seats} played" if view.seats else f"{view.played} played",
        streak_words(view.streak),
    ]
    return Sentence(" · ".join(filter(None, parts)), date=view.closes_at)


def in_a_list(phase: WindowPhase, turn: Turn, closes_at: int) -> Sentence:
    if phase == "over":
        return Sentence("the result is in")
    if turn == "waiting":
        return Sentence("closes {date}", date=closes_at)
    return Sentence("your clock is running" if turn == "playing" else "waiting for the others")


def headline(view: WindowView, rows: Sequence[WindowRow]) -> Sentence:
    """`rows` are all that the viewer may see. The view need have only their own."""
    me = next((row for row in view.rows if row.you), None)
    table = [row for row in rows if me is None or row.table == me.table]
    if view.void:
        return Sentence("This deal was thrown out.", "warning")
    if view.phase == "over" or view.turn == "played":
        return _outcome(view, me, table)
    if view.turn == "playing":
        return Sentence("Your game is under way, and your clock is running.", "warning")
    if view.turn == "waiting" and view.rated:
        words = "Your rated game is ready. It begins by itself at {date}."
        return Sentence(words, "good", date=view.closes_at)
    if view.turn == "waiting" and not (view.commitment or view.options.deal):
        return Sentence("The deal is on its way.", "good")
    if view.turn == "waiting":
        rivals = [row.name for row in table if me and row.name != me.name]
        against = f" against {rivals[0]}" if len(rivals) == 1 else ""
        return Sentence(f"Your turn{against}: play when you choose.", "good")
    if view.turn == "absent":
        return Sentence("You can no longer play this deal.", "warning")
    return Sentence("Scores and boards stay hidden until nobody can still play.")


def _outcome(view: WindowView, me: WindowRow | None, table: list[WindowRow]) -> Sentence:
    played = [row for row in table if row.turn == "played" and row.status != "absent"]
    first = [row for row in played if row.place == 1]
    home = f"{counted(me.home, 'card')} home" if me else ""
    if me and view.rated:
        return _duel_outcome(view, me, played)
    if me and view.phase != "over":
        place = f", {ordinal(me.place)} so far" if len(played) > 1 else ""
        return Sentence("You forfeited." if me.status == "forfeit" else f"You have played: {home}{place}.")
    if not first:
        return Sentence("It is over, and nobody played.")
    if me and len(played) == 1 and me.turn == "played":
        nobody = "Nobody took it" if view.kind == "challenge" else "It is over, and nobody else played"
        return Sentence(f"{nobody}. You had {home}.")
    if me and [row.name for row in first] == [me.name]:
        return Sentence(f"You win, with {home}!", "good")
    if me is None and any(row.table for row in table):
        return Sentence("The deal is over.")
    winner = f"{first[0].name} wins." if len(first) == 1 else "A tie."
    if view.turn == "absent":
        return Sentence(f"{winner} You did not play.")
    return Sentence(f"{winner} You came {ordinal(me.place)}." if me and me.place > 1 else winner)


def _duel_outcome(view: WindowView, me: WindowRow, played: list[WindowRow]) -> Sentence:
    mine = "You forfeited" if me.status == "forfeit" else f"You had {counted(me.home, 'card')} home"
    rival = next((row for row in played if row.name != me.name), None)
    if view.phase != "over":
        return Sentence(f"{mine}. You will be told when a rival has played this deal.")
    if rival is None:
        return Sentence(f"{mine}. No rival came, so it is not rated.")
    verdict = "You win!" if me.place < rival.place else f"{rival.name} wins." if me.place > 1 else "A tie."
    if me.rating and (not rival.rating or max(me.rating_change, rival.rating_change) < 0):
        verdict = "You made no move, which counts as a loss."
    why = "your rival made no move" if rival.rating else "you two have been rated enough today"
    rating = f"Your rating is {me.rating} ({me.rating_change:+})." if me.rating else f"Not rated, as {why}."
    return Sentence(f"{verdict} {rating}", "good" if verdict == "You win!" else "plain")
