"""Where a viewer stands in a window. It is worked out from their view, so it gives nothing more away."""

from collections.abc import Sequence

from thieves_protocol.messages.race import Sentence
from thieves_protocol.messages.windows import WindowRow, WindowView
from thieves_protocol.text import counted, ordinal


def headline(view: WindowView, rows: Sequence[WindowRow]) -> Sentence:
    """`rows` are all that the viewer may see. The view need have only their own."""
    if view.void:
        return Sentence("This deal was thrown out.", "warning")
    if view.phase == "over" or view.turn == "played":
        return _outcome(view, rows)
    if view.turn == "playing":
        return Sentence("Your game is under way, and your clock is running.", "warning")
    if view.turn == "waiting":
        dealt = view.commitment or view.options.deal
        return Sentence(
            f"Your turn{_against(view, rows)}: play when you choose." if dealt else "The deal is on its way.",
            "good",
        )
    if view.turn == "absent":
        return Sentence("You can no longer play this deal.", "warning")
    return Sentence("Scores and boards stay hidden until nobody can still play.")


def _against(view: WindowView, rows: Sequence[WindowRow]) -> str:
    me = next((row for row in view.rows if row.you), None)
    rivals = [row.name for row in rows if me and row.table == me.table and row.name != me.name]
    return f" against {rivals[0]}" if len(rivals) == 1 else ""


def _outcome(view: WindowView, rows: Sequence[WindowRow]) -> Sentence:
    me = next((row for row in view.rows if row.you), None)
    table = [row for row in rows if me is None or row.table == me.table]
    played = [row for row in table if row.turn == "played" and row.status != "absent"]
    first = [row for row in played if row.place == 1]
    home = f"{counted(me.home, 'card')} home" if me else ""
    if me and view.phase != "over":
        place = f", {ordinal(me.place)} so far" if len(played) > 1 else ""
        return Sentence("You forfeited." if me.status == "forfeit" else f"You have played: {home}{place}.")
    if not first:
        return Sentence("It is over, and nobody played.")
    if me and [row.name for row in first] == [me.name]:
        return Sentence(
            f"You win, with {home}!" if len(played) > 1 else "It is over, and nobody else played.", "good"
        )
    if me is None and any(row.table for row in rows):
        return Sentence("The deal is over.")
    winner = f"{first[0].name} wins." if len(first) == 1 else "A tie."
    if view.turn == "absent":
        return Sentence(f"{winner} You did not play.")
    return Sentence(f"{winner} You came {ordinal(me.place)}." if me and me.place > 1 else winner)
