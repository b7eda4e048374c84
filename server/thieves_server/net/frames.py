"""The two websocket frames that make up nearly all traffic: a short binary message, in each direction.

websockets handles every other kind. For these two, its general way costs as much as judging a move.
"""

_WHOLE_BINARY = 0x82
_MASKED = 0x80
_LONGEST_SHORT = 125
_HEADER_BYTES = 6  # of a short frame from a client: its kind, its length and four of mask


def short_message(data: bytes) -> bytes | None:
    """The message, if `data` is exactly one short, whole, binary frame from a client."""
    size = len(data) - _HEADER_BYTES
    if not 0 < size <= _LONGEST_SHORT or data[0] != _WHOLE_BINARY or data[1] != _MASKED + size:
        return None
    mask = (data[2:_HEADER_BYTES] * 32)[:size]
    return (int.from_bytes(data[_HEADER_BYTES:]) ^ int.from_bytes(mask)).to_bytes(size)


def least_frame_bytes(size: int) -> int:
    """The least that a client's frame with this much in it takes on the wire."""
    return size + _HEADER_BYTES + (0 if size <= _LONGEST_SHORT else 2 if size < 1 << 16 else 8)


def binary_frame(message: bytes) -> bytes:
    if (size := len(message)) <= _LONGEST_SHORT:
        return b"\x82%c%b" % (size, message)
    if size < 1 << 16:
        return b"\x82\x7e" + size.to_bytes(2) + message
    return b"\x82\x7f" + size.to_bytes(8) + message
