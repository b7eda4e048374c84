"""How an event is put into words."""

from thieves_protocol.messages.events import EventView, LogLine
from thieves_protocol.messages.tables import WallCode
from thieves_protocol.messages.windows import WindowView
from thieves_protocol.text import spell_points
from thieves_protocol.times import MINUTE, SECOND, clock_face, spell_time

from ...model.windows import yet_to_play
from ..canvas import BOLD, FAINT, WARNING, Span
from ..invites import Inviter, Offer, offer
from ..words import as_sentence, moment, time_of_day
from .when import terms


def event_offers(view: EventView, inviter: Inviter) -> list[Offer]:
    return [
        offer(inviter, "For players:", "join", view.join),
        offer(inviter, "To watch; add --standings for a projector:", "watch", view.watch),
        offer(inviter, "For another organiser, and nobody else:", "join", view.organise),
    ]


def display_offers(view: EventView, way: WallCode, inviter: Inviter) -> list[Offer]:
    caption = "The wall, for a large screen" + ". Its code enters whoever scans it" * way.enters
    wall, stream = offer(inviter, caption, "watch", way.code), inviter.link(view.watch)
    return [
        Offer(f"{caption}:", f"{wall.command} --standings", wall.link and f"{wall.link}?view=wall"),
        *[Offer("The scoreboard, to lie over a stream:", "", f"{stream}?view=scoreboard")] * bool(stream),
    ]


def clock(view: EventView, now: int, date: float) -> Span | None:
    if view.paused:
        return " PAUSED ", WARNING._replace(reverse=True)
    if view.phase == "check-in" and view.starts_at > date:
        return f"starts in {clock_face(int((view.starts_at - date + 1) * SECOND))}", BOLD
    if not view.until:
        return None
    left = view.until - now + SECOND - 1
    if view.next_at:
        return f"next in {clock_face(left)}", BOLD
    # The countdown before the deal is no part of the time to play.
    return f"{clock_face(min(left, view.options.limit))} left", BOLD


def subheading(view: EventView) -> Span:
    """What has become of its start or its series, or else its terms."""
    if view.notice:
        return as_sentence(view.notice), WARNING
    skips = [f"not on {', '.join(view.skipped)}"] if view.skipped and not view.next_event else []
    return " · ".join(terms(view) + skips), FAINT


def round_in_window(view: EventView, window: WindowView) -> str:
    if window.phase != "open":
        return f"{view.round_title}: closed. Games that have begun are played out."
    waiting = len(yet_to_play(window))
    return f"{view.round_title}: open until {moment(window.closes_at)}. Yet to play: {waiting or 'nobody'}."


def finishing_time(view: EventView, now: int, date: float) -> str:
    """`date` is in Unix seconds."""
    if view.phase == "over":
        return ""
    left = view.to_play + max(view.until - now, 0)
    if view.paused or view.note or (view.starts_at and not view.round) or left > 20 * 60 * MINUTE:
        return f"up to {spell_time(-(-left // MINUTE) * MINUTE)} to play"
    return f"ends by {time_of_day(date + (left + MINUTE - 1) / SECOND)}"


def scores_then(line: LogLine) -> list[str]:
    """The scores that a line of the log was written with."""
    found = []
    for caption, scores in (("Points", line.points), ("Cards home in the deal", line.home)):
        ranked = sorted(scores.items(), key=lambda item: -item[1])
        if ranked:
            found.append(f"{caption}: {', '.join(f'{name} {spell_points(it)}' for name, it in ranked)}")
    return found
