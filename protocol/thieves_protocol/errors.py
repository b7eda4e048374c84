"""The errors whose text is fit to show to a person."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property


class RefusalCode(StrEnum):
    """Why a request was turned down, as it goes on the wire. The reference has the comment beside each."""

    # The connection and the server.
    BAD_FRAME = "bad-frame"  # The frame is not a valid message, or is past a limit on size or nesting.
    UNKNOWN_MESSAGE = "unknown-message"  # The server has no request of that type.
    BAD_INPUT = "bad-input"  # A move, name, option or record in the request cannot be read.
    VERSION = "version"  # The server does not speak the client's protocol version.
    TOO_FAST = "too-fast"  # Too many messages or wrong invites have been sent. Wait, and send it again.
    TOO_MANY = "too-many"  # A stated limit has been reached.
    BUSY = "busy"  # The server has too much to work out. Try again later.
    UNAVAILABLE = "unavailable"  # The server's store is down or full. Try again.
    LOST = "lost"  # The store no longer has all of this race or event.
    BUG = "bug"  # The server failed. Its log has the details.
    # Names and access.
    SIGN_IN = "sign-in"  # The request needs `hello` and `sign_in` first, or a name after `look_in`.
    SIGNED_IN = "signed-in"  # This connection has signed in already.
    NAME_TAKEN = "name-taken"  # The name belongs to another secret.
    NAME_LISTED = "name-listed"  # The name, or one spelt much like it, is kept for a member of the club.
    BAD_INVITE = "bad-invite"  # The code is wrong, used, expired or replaced, or opens something else.
    WATCH_ONLY = "watch-only"  # The code is for watching, and takes no seat.
    PRIVATE = "private"  # The server, race or event needs an invite.
    NOT_ALLOWED = "not-allowed"  # My role does not allow that.
    NOT_LOCAL = "not-local"  # Only a local server can do that.
    BANNED = "banned"  # My name is banned.
    REMOVED = "removed"  # An organiser has removed me from the club.
    KICKED = "kicked"  # An organiser has disconnected me. I may come back.
    SIGNED_OUT = "signed-out"  # This device has been signed out, or its name has moved to another.
    REPLACED = "replaced"  # Another connection has my seat or my place in the queue.
    UNKNOWN = "unknown"  # There is no such race, event or name.
    # Races.
    NO_RACE = "no-race"  # I am not at a race.
    NO_SEAT = "no-seat"  # I have no seat in this race.
    OWN_RACE = "own-race"  # I cannot watch a race that I am still in.
    NOT_OPENER = "not-opener"  # Only the player who opened the race may do that.
    FULL = "full"  # The race or event has no room.
    ALONE = "alone"  # A race cannot start with one player.
    NOT_STARTED = "not-started"  # The race has not started.
    STARTED = "started"  # The race or event has gone too far for that.
    PAUSED = "paused"  # The race or event is paused.
    ILLEGAL = "illegal"  # The rules do not allow that move.
    STALE = "stale"  # The request was meant for an earlier board, round or deal.
    ENDED = "ended"  # My game has ended.
    NOT_OVER = "not-over"  # That has to wait until others have ended.
    OVER = "over"  # The race or event is over.
    CANCELLED = "cancelled"  # The race was called off.
    TOO_LATE = "too-late"  # The time for a rematch or a correction has passed.
    NO_REMATCH = "no-rematch"  # This kind of race has no rematch.
    NO_HINTS = "no-hints"  # Hints are for practice only.
    NO_SOLVER = "no-solver"  # This game has no solver, and so no winnable deals or search for a win.
    NO_REPLAY = "no-replay"  # The deal is still secret, or the race was called off.
    EXPIRED = "expired"  # The server no longer keeps that replay.
    # Chat.
    CHATTY = "chatty"  # I am chatting too fast.
    MUTED = "muted"  # An organiser has muted me.
    CHAT_CLOSED = "chat-closed"  # The chat takes no more lines.
    # Events.
    ENTERED = "entered"  # I am entered already, and that invite is someone else's.
    IS_THAT_YOU = "is-that-you"  # A name like mine is listed. Join again, saying in `me` whether it is mine.
    NOT_ENTERED = "not-entered"  # I am not entered in this event.
    OUT = "out"  # The entrant has been knocked out.
    BOT = "bot"  # That cannot be done to a bot.
    PLAYING = "playing"  # That has to wait until the deal or round in play is over.
    TOO_FEW = "too-few"  # Fewer than two entrants can play.
    NO_PAIRING = "no-pairing"  # No further round can be paired.
    NO_DEAL = "no-deal"  # There is no deal to void.
    NO_TABLE = "no-table"  # The entrant had no table in that round.
    # The Python client raises these by itself.
    TOO_LONG = "too-long"  # The client did not send the request, which is past the size limit.
    LINK_LOST = "link-lost"  # The link dropped, and the client does not know whether the request arrived.


class ThievesError(Exception):
    """Something went wrong, and `str()` names the cause in one line."""

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle would call a subclass's `__init__` with `args`. If that fails, a whole process pool breaks.
        return _without_init, (type(self), self.args), vars(self)


def _without_init(kind: type[ThievesError], args: tuple[object, ...]) -> ThievesError:
    return kind.__new__(kind, *args)


class BadInput(ThievesError, ValueError):
    """A card, move, time, name, invite, record or frame that cannot be read."""


class Refusal(ThievesError):
    """A request was understood and turned down. `code` and `fields` are for programs, `reason` for people.

    `code` equals a RefusalCode, unless it comes from a later release's server. The reason must be true in
    any client, so it names no flag, command, key or request. Each client adds its own, by the code or else
    by the field `remedy`. `{name}` in the template stands for a field, which a client may spell its own way.
    """

    def __init__(self, code: str, template: str, /, **fields: str) -> None:
        super().__init__(code, template)
        self.code, self.template, self.fields = code, template, fields

    @cached_property
    def reason(self) -> str:
        return fill(self.template, self.fields)

    def __str__(self) -> str:
        return self.reason


def fill(template: str, fields: Mapping[str, str]) -> str:
    """Unlike `str.format`, it is safe on a template from a stranger."""
    return re.sub(r"\{(\w+)\}", lambda found: fields.get(found[1], found[0]), template)
