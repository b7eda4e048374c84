"""The only place where a window becomes messages.

While anyone may still play, a viewer gets scores only if their own game has ended, and nobody gets the seed.
"""

from typing import NamedTuple

from msgspec.structs import replace

from thieves_protocol.messages import windows as m
from thieves_protocol.messages.race import Options

from ...rules.games import find_game
from ..race.views import game_info
from ..race.words import par_words
from ..shapes import recast
from . import words
from .attempts import Attempt, Tally, placing
from .daily import share_lines
from .state import Window

_EXTENDED = {
    "outage": "extended, because the server was down when it was to close",
    "organiser": "extended by the organiser",
}


class Sheet(NamedTuple):
    """A window's attempts with their places: all of them, or for a daily race the best and the viewer's."""

    tally: Tally
    rows: list[tuple[Attempt, int]]


def may_see_scores(window: Window, mine: Attempt | None) -> bool:
    return window.finished or (mine is not None and mine.played)


def visible(window: Window, sheet: Sheet, mine: Attempt | None) -> Sheet:
    """Until my game in a rated duel has ended, I do not even learn whether I have a rival."""
    if window.plan.rated and not may_see_scores(window, mine):
        return Sheet(Tally(entered=1), [row for row in sheet.rows if row[0] == mine])
    return sheet


def _has_score(attempt: Attempt) -> bool:
    return attempt.played and attempt.status != "forfeit"


def turn_of(window: Window, attempt: Attempt) -> m.Turn:
    if attempt.status == "racing":
        return "playing"
    if attempt.played:
        return "played"
    return "absent" if attempt.ended or window.closed else "waiting"


def window_view(window: Window, sheet: Sheet, mine: Attempt | None, streak: int = 0) -> m.WindowView:
    plan, scores = window.plan, may_see_scores(window, mine)
    sheet = visible(window, sheet, mine)
    void = bool(window.called_off)
    rows = [_row(window, it, 0 if void else place, it == mine, scores) for it, place in sheet.rows]
    if not scores:
        # The order would give the ranking away, and so would being among a daily's best.
        rows = [] if plan.kind == "daily" else sorted(rows, key=lambda row: (row.table, row.name))
    elif plan.rated and not window.finished:
        rows = [replace(row, race="") for row in rows]
    view = m.WindowView(
        window=plan.id,
        kind=plan.kind,
        title=plan.title,
        game=game_info(find_game(plan.options.game, plan.options.take_back)),
        options=recast(plan.options, Options),
        phase=window.phase,
        closes_at=mine.begins_at if mine and plan.rated and not scores else window.closes_at,
        rows=rows,
        scores=scores,
        seats=plan.seats,
        entered=sheet.tally.entered,
        played=sheet.tally.ended,
        note=_note(window, sheet),
        void=void,
        commitment=window.deal.commitment if window.deal else b"",
        event=plan.event,
        day=plan.day,
        streak=streak,
        rated=plan.rated,
        terms=words.terms(window),
    )
    if revealed := window.revealed:
        view.seed, view.number = revealed.seed, revealed.number
    if mine:
        view.turn, view.race = turn_of(window, mine), mine.race
        view.join, view.watch = plan.join, plan.watch
        view.opener = mine.player == plan.opener and not plan.rated
        view.share = share_lines(plan.title, mine, streak) if plan.day and _has_score(mine) else ""
        if mine.played:
            view.par = mine.par
            view.par_words = par_words(mine.par, len(mine.reached) if _has_score(mine) else None)
        view.may_decline = mine.unasked and view.turn == "waiting"
        done = window.finished or (mine.played and not plan.rated)
        view.may_challenge_back = plan.kind == "challenge" and done and view.entered > 1
    elif plan.kind == "daily" and not window.closed:
        view.turn = "waiting"
    view.attendance = words.attendance(view)
    return view


def listing(window: Window, mine: Attempt, rival: str) -> m.TurnListing:
    plan, turn = window.plan, turn_of(window, mine)
    # A duel's date would say whether someone else had opened it.
    closes_at = mine.begins_at if plan.rated and not mine.played else window.closes_at
    return m.TurnListing(
        window=plan.id,
        kind=plan.kind,
        title=plan.title,
        game=find_game(plan.options.game).title,
        phase=window.phase,
        turn=turn,
        closes_at=closes_at,
        event=plan.event,
        rival=rival,
        words=words.in_a_list(window.phase, turn, closes_at),
        wants_me=window.finished or turn in ("waiting", "playing"),
    )


def _row(window: Window, attempt: Attempt, place: int, you: bool, scores: bool) -> m.WindowRow:
    row = m.WindowRow(
        name=attempt.name, turn=turn_of(window, attempt), you=you, table=attempt.table, bot=attempt.bot
    )
    if not scores:
        return row
    if not (attempt.ended or window.finished):
        return replace(row, race=attempt.race)
    score = placing(attempt, place)
    row = replace(row, place=place, home=score.home, time=score.time, status=score.status, race=attempt.race)
    return replace(row, rating=score.rating, rating_change=score.rating_change)


def _note(window: Window, sheet: Sheet) -> str:
    if window.called_off:
        return str(window.called_off)
    if declined := [it.name for it, _ in sheet.rows if it.unasked and it.ended and not it.race]:
        return f"{', '.join(declined[:3])} declined"
    if window.deal is None and not window.closed:
        return "finding a winnable deal"
    return _EXTENDED[window.extended.why] if window.extended else ""
