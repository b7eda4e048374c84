"""The token by which a seat knows its connection: whose it is, which attempt, and something random.

A request can outlive its connection, in a stalled node or on a slow link. If it took the seat from the
connection that the same client made next, the player would be thrown out by their own past.
"""

import hashlib

from thieves_protocol.errors import Refusal, RefusalCode

_CLIENT = slice(0, 6)
_ATTEMPT = slice(6, 10)
_NAMELESS = "nameless-"


def nameless_id(address: str) -> str:
    """Those who watch with no name count as one player for each address, and so share one name's limits."""
    return _NAMELESS + address.encode().hex()


def is_nameless(player: str) -> bool:
    return player.startswith(_NAMELESS)


def make_token(player: str, client: bytes, attempt: int, random: bytes) -> bytes:
    who = hashlib.sha256(player.encode() + (client or random)).digest()[_CLIENT]
    return who + (attempt % 2**32).to_bytes(4, "big") + random[:4]


def check_not_abandoned(connection: bytes, holder: bytes) -> None:
    """Raises Refusal if the holder is a later connection of the same client."""
    if connection[_CLIENT] == holder[_CLIENT] and connection[_ATTEMPT] < holder[_ATTEMPT]:
        raise Refusal(RefusalCode.REPLACED, "you have connected again since")
