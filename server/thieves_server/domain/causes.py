"""Why something happened, as a fact stores it, and the words for that.

The words are not stored, so they can be improved later. A code that has been released must keep its row.
Facts of formats 1 and 2 hold a sentence where a Cause now stands, and `str` gives the words of either.
"""

from msgspec import Struct

from thieves_protocol.errors import fill

_MISSED = "its start was missed while the server was down or the event was paused"
_WORDS = {
    "expired": "it expired before everyone was ready",
    "not-ready": "{names} did not get ready in time",
    "left": "{name} left",
    "declined": "{name} declined the rematch",
    "opener": "{name} called it off",
    "voided": "the organiser voided this deal: {reason}",
    "abandoned": "the event was abandoned",
    "nobody-came": "nobody came to round {round}, so the next waits for the organiser",
    "stuck/one-left": "no round can start: only {name} is left to play, and a round needs two",
    "stuck/too-few": "no round can start: nobody is left to play, and a round needs two",
    "stuck/no-pairing": "no round is left to play: finish the event",
    "stuck/too-many": "the organiser has started too many large rounds lately: start this in a few minutes",
    "put-off/missed": f"put off: {_MISSED}",
    "put-off/too-few": "put off: fewer than two players had checked in",
    "called-off/missed": f"called off: {_MISSED}",
    "called-off/too-few": "called off: fewer than two players had checked in",
    "called-off/skipped": "called off: the organiser is skipping this date",
    "called-off/ended": "called off: the organiser has ended the series",
    "skipping": "the timetable, to skip {day}",
    "series/ended": "the organiser has ended the series",
    "series/unattended": "the series has ended: nobody has come to it for too long",
    "series/season-events": "the series has ended: its season can take no more events",
    "series/open-events": "the series has ended: its organiser has too many unfinished events",
    "series/refused": "the series has ended: its next event could not be made ({code})",
}


class Cause(Struct, frozen=True, array_like=True):
    code: str
    fields: dict[str, str] = {}

    def __str__(self) -> str:
        return fill(_WORDS[self.code], self.fields)
