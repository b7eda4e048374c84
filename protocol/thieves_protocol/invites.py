"""Invites: a server's address and a code, in one word that survives being pasted."""

import hashlib
import ipaddress
import re
from urllib.parse import unquote

from msgspec import Struct

from .address import FINGERPRINT_BYTES, Address, Trust
from .errors import BadInput
from .text import plain

CODE_BYTES = 8

# Crockford's base 32, which has no look-alikes to mistype.
_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz"
_ID_LENGTH = 12
RACE_ID = re.compile(f"[{_DIGITS}]{{{_ID_LENGTH}}}")
_LOOK_ALIKES = str.maketrans("ilo", "110")
_TRUSTS: tuple[Trust, ...] = ("plain", "pinned", "certified")
_HAS_IPV6 = 4
_CHECK_BITS = 12
_LONGEST = 2000
_AROUND = "\"'`‘’“”«»<>()[]*_~.,:;!?。"
_WITHOUT_ITS_MARK = re.compile(r"https?://[^/]+/([^/?]+/[^/?].*)")
_BARE_SITE = re.compile(r"https?://([^/]*[.:][^/]*|localhost)/?")


class Invite(Struct, frozen=True):
    address: Address
    code: bytes

    def __str__(self) -> str:
        address = self.address
        flags = _TRUSTS.index(address.trust)
        payload = address.port.to_bytes(2, "big") + self.code + address.fingerprint
        if ":" in address.host:
            # Written out, an IPv6 address would not fit the line.
            return _spell(flags | _HAS_IPV6, payload + ipaddress.IPv6Address(address.host).packed, "")
        return f"{address.host}/{_spell(flags, payload, address.host)}"


def parse_invite(text: str) -> Invite:
    """Read an invite or its link in any letter case, with line breaks in it or punctuation around it.

    Raises BadInput. The error never repeats the text, which may be most of a secret.
    """
    word = as_sent(text)
    _, mark, fragment = word.partition("#")
    if not mark and (moved := _WITHOUT_ITS_MARK.fullmatch(word)):
        mark, fragment = "#", moved[1]
    if not mark and not _BARE_SITE.fullmatch(word):
        bare = re.sub(r"^(thieves(join|watch))?([a-z]+://)?", "", word)
        return _parse_word(bare.partition("?")[0].rstrip(_AROUND + "/"))
    fragment = re.split(r"[^a-z0-9_./-]", fragment)[0].rstrip(_AROUND + "/-")
    # The address bar shows a watch invite in this form.
    if not RACE_ID.fullmatch(watched := fragment.removeprefix("/watch/")):
        fragment = watched
    if fragment.startswith("/replay/"):
        raise BadInput("that link is to a replay, and is not an invite")
    if fragment.startswith("/"):
        raise BadInput("that link is to a page, and is not an invite: open it in a browser")
    try:
        return _parse_word(fragment)
    except BadInput:
        raise BadInput(
            "that link is mistyped or cut short: paste the whole word that you were sent, # and all"
        ) from None


def as_sent(text: str) -> str:
    """A pasted invite or link in lower case, without escapes, spaces or the punctuation around it."""
    # Mail and chat programs may percent-encode a link, and some put it inside a link of their own.
    return plain(unquote(unquote(text[:_LONGEST]))).lower().replace(" ", "").strip(_AROUND)


def _parse_word(word: str) -> Invite:
    host, _, digits = word.rpartition("/")
    digits = digits.translate(_LOOK_ALIKES)
    if not re.fullmatch(r"[a-z0-9_.-]*", host) or not re.fullmatch(f"[{_DIGITS}]{{10,}}", digits):
        raise BadInput("that is not an invite: paste the whole word that you were sent")
    damaged = BadInput("that invite is mistyped or cut short: paste the whole word that you were sent")
    flags = _DIGITS.index(digits[0])
    if flags & ~_HAS_IPV6 >= len(_TRUSTS) or bool(flags & _HAS_IPV6) == bool(host):
        raise damaged
    trust = _TRUSTS[flags & ~_HAS_IPV6]
    code_end = 2 + CODE_BYTES
    pin_end = code_end + (FINGERPRINT_BYTES if trust == "pinned" else 0)
    size = pin_end + (0 if host else 16)
    number = 0
    for digit in digits[1:]:
        number = number * 32 + _DIGITS.index(digit)
    payload = ((number >> _CHECK_BITS) % 256**size).to_bytes(size, "big")
    if _spell(flags, payload, host) != digits:
        raise damaged
    host = host or str(ipaddress.IPv6Address(payload[pin_end:]))
    port = int.from_bytes(payload[:2], "big")
    return Invite(Address(host, port, trust, payload[code_end:pin_end]), payload[2:code_end])


def make_id(source: bytes) -> str:
    """A race's or an event's ID. The same source gives the same ID, which makes opening one repeatable."""
    return "".join(_DIGITS[byte % 32] for byte in hashlib.sha256(source).digest()[:_ID_LENGTH])


def _spell(flags: int, payload: bytes, host: str) -> str:
    digest = hashlib.sha256(bytes([flags]) + payload + host.encode()).digest()
    check = int.from_bytes(digest[:2], "big") >> (16 - _CHECK_BITS)
    number = int.from_bytes(payload, "big") << _CHECK_BITS | check
    length = -(-(len(payload) * 8 + _CHECK_BITS) // 5)
    return _DIGITS[flags] + "".join(_DIGITS[number >> 5 * place & 31] for place in reversed(range(length)))
