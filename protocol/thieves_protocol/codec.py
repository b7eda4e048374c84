"""Messages to frames and back."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

import msgpack
import msgspec

from .errors import BadInput
from .messages.base import Message, Reply, Request
from .messages.race import Play
from .messages.session import Ping
from .text import plain, quoted

VERSION = 1

MAX_REQUEST_BYTES = 64 * 1024
MAX_REPLY_BYTES = 32 * 1024 * 1024
MAX_NESTING = 8
MAX_REQUEST_ITEMS = 600
_MAX_REPLY_ITEMS = 100_000
# A frame this small cannot nest deeply enough to do harm, so its depth is not checked. A move is smaller.
_HARMLESS_BYTES = 64
# The first bytes of msgpack's arrays and maps.
_ARRAY_MARKERS = bytes([*range(0x90, 0xA0), 0xDC, 0xDD])
_MAP_MARKERS = bytes([*range(0x80, 0x90), 0xDE, 0xDF])

M = TypeVar("M", bound=Message)


class _Envelope(msgspec.Struct):
    id: int = 0


class BadMessage(BadInput):
    """A frame that is no valid message. Its `id` lets the refusal reach whoever waits for the answer."""

    id = 0


class UnknownMessage(BadMessage):
    """A well-formed message of a type that this release does not have."""


def _by_tag(base: type[M]) -> dict[str, type[M]]:
    return {str(kind.__struct_config__.tag): kind for kind in base.__subclasses__()}


REQUESTS = _by_tag(Request)
REPLIES = _by_tag(Reply)

encode = msgspec.msgpack.Encoder().encode
_decode_frequent: Callable[[bytes], Request] = msgspec.msgpack.Decoder(Play | Ping).decode


def decode_frequent(frame: bytes) -> Request | None:
    """A move or a ping, as nearly every request is, five times as quickly. None for anything else."""
    try:
        return _decode_frequent(frame) if len(frame) <= _HARMLESS_BYTES else None
    except (msgspec.DecodeError, UnicodeError):
        return None


def decode_request(frame: bytes | str) -> Request:
    """Raises BadMessage, whose text never holds raw input."""
    if isinstance(frame, bytes) and (request := decode_frequent(frame)):
        return request
    try:
        fields = _unpack(frame, MAX_REQUEST_ITEMS)
        if len(frame) > _HARMLESS_BYTES and _nests_deeper(fields, MAX_NESTING):
            raise BadMessage(f"a message nests at most {MAX_NESTING} deep")
        return _convert(fields, REQUESTS)
    except BadMessage as error:
        error.id = find_id(frame)
        raise


def decode_reply(frame: bytes | str) -> Reply:
    """Raises BadInput. Clients pass over UnknownMessage: it is news from a later release."""
    return _convert(_unpack(frame, _MAX_REPLY_ITEMS), REPLIES)


def _unpack(frame: bytes | str, most: int) -> object:
    if isinstance(frame, str):
        raise BadMessage("frames are binary msgpack, not text")
    # msgpack allocates a list at its declared length, before it has seen a single item.
    items = min(most, len(frame))
    try:
        return msgpack.unpackb(
            frame, max_array_len=items, max_map_len=items, max_ext_len=0, strict_map_key=False
        )
    except (ValueError, TypeError, msgpack.UnpackException):
        raise BadMessage(
            f"the frame is not one msgpack map within the limits: a list or a map has at most {most:,} items"
        ) from None


def find_id(frame: bytes | str) -> int:
    """The `id` of a request that cannot be read whole, or 0. The other fields are skipped, not built."""
    if isinstance(frame, bytes):
        with contextlib.suppress(msgspec.DecodeError, UnicodeError):
            try:
                return msgspec.msgpack.decode(frame, type=_Envelope).id
            except (RecursionError, msgspec.ValidationError):
                return _walk_to_id(frame[:MAX_REQUEST_BYTES])
    return 0


def _walk_to_id(frame: bytes) -> int:
    """For a frame that the library cannot skip through: it nests too deep, or has a key that is not text."""
    reader = msgpack.Unpacker(max_buffer_size=len(frame))
    reader.feed(frame)

    def next_value() -> bytes:
        start, left = reader.tell(), 1
        while left:
            left -= 1
            if frame[reader.tell()] in _ARRAY_MARKERS:
                left += reader.read_array_header()
            elif frame[reader.tell()] in _MAP_MARKERS:
                left += 2 * reader.read_map_header()
            else:
                reader.skip()
        return frame[start : reader.tell()]

    with contextlib.suppress(ValueError, IndexError, msgspec.DecodeError, msgpack.UnpackException):
        for _ in range(reader.read_map_header()):
            key, value = next_value(), next_value()
            if key == encode("id"):
                return msgspec.msgpack.decode(value, type=int)
    return 0


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(item, levels - 1) for item in inner)


def _convert(fields: object, kinds: dict[str, type[M]]) -> M:
    if not isinstance(fields, dict) or not isinstance(tag := fields.get("type"), str):
        raise BadMessage("a message is a map with a `type`")
    if tag not in kinds:
        raise UnknownMessage(f"unknown message type {quoted(tag)}")
    try:
        return msgspec.convert(fields, kinds[tag], builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise BadMessage(f"bad {tag} message: {plain(str(error)[:200])}") from None
