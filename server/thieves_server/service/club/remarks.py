"""What an organiser should know of a change to the members, in words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from thieves_protocol.messages.club import MemberInvite
from thieves_protocol.text import name_key, quoted


def with_remarks(invite: MemberInvite, typed: str) -> MemberInvite:
    return replace(invite, remarks=tuple(_on_invite(invite, typed)))


def on_name(name: str, like: str, displaced: Sequence[str]) -> Iterator[str]:
    for guest in displaced:
        yield f"a guest went by the name of {name}, and is now {guest}, and no member"
    if like:
        yield f"{name} and {like} are two members: if they are one person, remove one"


def _on_invite(it: MemberInvite, typed: str) -> Iterator[str]:
    if name_key(typed) != name_key(it.name):
        yield f"{quoted(typed)} is a former name of {it.name}: anyone else needs another name"
    if it.was == "player" and it.spent:
        advice = "if that is someone else, rename them"
        yield f"{it.name} plays here already, and is now a member on the devices that they have: {advice}"
    if it.was == "removed":
        yield f"{it.name} was removed earlier: the invite gives back that name's history"
    if it.banned:
        yield f"{it.name} is banned, so the invite works only once the ban is lifted"
    yield from on_name(it.name, "" if it.was == "listed" else it.like, it.displaced)
