"""What every message has, and the two answers that any request can get."""

from typing import ClassVar, Self

from msgspec import Struct

from ..errors import Refusal
from ..text import plain


class Part(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A map inside a message. A field at its default is left out on the wire."""


class Message(Struct, kw_only=True, omit_defaults=True, tag_field="type"):
    id: int = 0  # pairs a request with its answer; left out of news


class Request(Message, kw_only=True):
    """From a client. It gets exactly one answer, which carries the same `id`."""

    # Whether it is safe to send again when the link dropped before its answer.
    repeatable: ClassVar[bool] = True
    # Whether it starts to follow a race, a queue or an event, which a new connection must ask for anew.
    follows: ClassVar[bool] = False


class Reply(Message, kw_only=True):
    """From a server: an answer, or news with no `id`."""


class Ok(Reply, tag="ok"):
    """The answer to a request that has no answer of its own."""


class Refused(Reply, tag="refused"):
    """The answer to a request that is turned down. Without an `id`, it is about the connection."""

    code: str  # for programs: one of the refusal codes
    reason: str  # for people; it names no flag, command or key, so any client can show it
    final: bool = False  # the connection is about to close, and trying again will not help
    fields: dict[str, str] = {}  # for programs: what it is about, and a `remedy` if the code implies none
    template: str = ""  # `reason` with `{name}` in place of each field, if it has any in it

    @classmethod
    def of(cls, refusal: Refusal, id: int) -> Self:
        template = "" if refusal.template == refusal.reason else refusal.template
        return cls(refusal.code, refusal.reason, fields=refusal.fields, template=template, id=id)

    def refusal(self) -> Refusal:
        fields = {name: plain(value) for name, value in self.fields.items()}
        return Refusal(self.code, plain(self.template or self.reason), **fields)
