import random
import tracemalloc

import msgpack
import pytest
from msgspec import inspect

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.codec import (
    MAX_NESTING,
    MAX_REQUEST_ITEMS,
    REPLIES,
    REQUESTS,
    UnknownMessage,
    decode_reply,
    decode_request,
    encode,
)
from thieves_protocol.errors import BadInput
from thieves_protocol.messages.race import Play

SIDES = [
    pytest.param(REQUESTS, decode_request, id="requests"),
    pytest.param(REPLIES, decode_reply, id="replies"),
]
ODD_VALUES = [None, True, -1, 2**64 - 1, 1.5, "", "\x1b[2J", b"\xff", [], [[]], {}, {1: 2}, {b"a": None}]


def example(kind):
    """A value of this type with every field filled in."""
    match kind:
        case inspect.StructType():
            return kind.cls(**{field.name: example(field.type) for field in kind.fields})
        case inspect.UnionType():
            return example(kind.types[0])
        case inspect.LiteralType():
            return kind.values[-1]
        case inspect.ListType():
            return [example(kind.item_type)]
        case inspect.VarTupleType():
            return (example(kind.item_type),)
        case inspect.TupleType():
            return tuple(map(example, kind.item_types))
        case inspect.DictType():
            return {example(kind.key_type): example(kind.value_type)}
    plain = {"Int": 7, "Float": 0.5, "Str": "Zoë", "Bytes": b"\0\xff", "Bool": True}
    return plain[type(kind).__name__.removesuffix("Type")]


def examples(kinds):
    return [example(inspect.type_info(kind)) for kind in kinds.values()]


def with_one_odd_part(value, chance):
    if not isinstance(value, dict | list) or not value or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed = value.copy()
    changed[key] = with_one_odd_part(value[key], chance)
    return changed


@pytest.mark.parametrize(("kinds", "decode"), SIDES)
def test_every_message_survives_the_wire(kinds, decode):
    messages = examples(kinds)
    assert len(messages) > 15
    assert [decode(encode(message)) for message in messages] == messages


def test_a_frame_is_a_plain_map_without_its_defaults():
    assert msgpack.unpackb(encode(Play("draw", 3))) == {"type": "play", "move": "draw", "step": 3}


def test_unknown_fields_are_ignored():
    frame = msgpack.packb({"type": "play", "move": "draw", "step": 3, "later": [1]})
    assert decode_request(frame) == Play("draw", 3)


def test_a_request_may_leave_out_what_is_zero_or_empty():
    assert decode_request(msgpack.packb({"type": "play", "move": "draw"})) == Play("draw", 0)
    assert decode_request(msgpack.packb({"type": "focus"})).seats == []
    assert decode_request(msgpack.packb({"type": "open_race"})).options.players == 2


def test_a_message_with_a_wrong_field_keeps_its_id_for_the_answer():
    with pytest.raises(BadInput, match="step") as error:
        decode_request(msgpack.packb({"type": "play", "move": "draw", "step": "3", "id": 9}))
    assert error.value.id == 9


def test_an_unknown_message_keeps_its_id_for_the_answer():
    with pytest.raises(UnknownMessage, match="'teleport'") as error:
        decode_request(msgpack.packb({"type": "teleport", "id": 9}))
    assert error.value.id == 9


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        ('{"type": "ping"}', "not text"),
        (b"", "not one msgpack map"),
        (msgpack.packb({"type": "ping"}) * 2, "not one msgpack map"),
        (msgpack.packb(["ping"]), "a map with a `type`"),
        (msgpack.packb({"type": "pong"}), "unknown message type"),
        (msgpack.packb({"type": "play", "step": 1}), "move"),
        (msgpack.packb({"type": "play", "move": 1, "step": 1}), "move"),
    ],
)
def test_a_malformed_frame_is_refused_with_the_reason(frame, reason):
    with pytest.raises(BadInput, match=reason):
        decode_request(frame)


@pytest.mark.parametrize(
    "value",
    [
        msgpack.packb([0] * (MAX_REQUEST_ITEMS + 1)),
        msgpack.packb({"inner": dict.fromkeys(range(MAX_REQUEST_ITEMS + 1))}),
        b"\x91" * MAX_NESTING + msgpack.packb("x" * 100),
        b"\x91" * 30_000 + b"\x00",
        msgpack.packb(msgpack.ExtType(1, b"x")),
        b"\xa1\xff",
    ],
    ids=["long list", "large map", "deep", "very deep", "extension", "not UTF-8"],
)
def test_a_request_past_a_limit_keeps_its_id_wherever_that_stands(value):
    pairs = [b"\xa2id\xcd\x03\xe8", b"\xa4type\xa5focus", b"\xa5seats" + value]
    for order in (pairs, pairs[::-1]):
        with pytest.raises(BadInput) as error:
            decode_request(b"\x83" + b"".join(order))
        assert error.value.id == 1000


def test_a_request_with_a_key_that_is_not_text_keeps_its_id():
    with pytest.raises(BadInput) as error:
        decode_request(msgpack.packb({7: 1, "type": "later", "id": 9}))
    assert error.value.id == 9


def test_a_request_without_a_type_keeps_its_id():
    with pytest.raises(BadInput, match="`type`") as error:
        decode_request(msgpack.packb({"id": 9}))
    assert error.value.id == 9


def test_a_list_may_be_as_long_as_the_limit_and_no_longer():
    seats = [0] * MAX_REQUEST_ITEMS
    assert decode_request(msgpack.packb({"type": "focus", "seats": seats})).seats == seats
    with pytest.raises(BadInput, match="limits"):
        decode_request(msgpack.packb({"type": "focus", "seats": [*seats, 0]}))


def test_a_message_may_nest_as_deep_as_the_limit_and_no_deeper():
    nested = "x" * 100
    for _ in range(MAX_NESTING - 1):
        nested = [nested]
    assert decode_request(msgpack.packb({"type": "ping", "id": 1, "later": nested})).id == 1
    with pytest.raises(BadInput, match="nests"):
        decode_request(msgpack.packb({"type": "ping", "later": [nested]}))


@pytest.mark.parametrize(
    "frame",
    [b"\xdd\xff\xff\xff\xff", b"\xdf\xff\xff\xff\xff", b"\xdb\xff\xff\xff\xff", b"\xdc\x02\x58" * 20_000],
    ids=["array", "map", "string", "arrays in arrays"],
)
def test_a_size_that_is_only_declared_takes_little_memory(frame):
    tracemalloc.start()
    try:
        with pytest.raises(BadInput):
            decode_request(frame)
        assert tracemalloc.get_traced_memory()[1] < 8_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("kinds", "decode"), SIDES)
def test_a_damaged_frame_is_read_or_refused(kinds, decode):
    for message in survivors(decode, damaged(list(map(encode, examples(kinds))), 15_000)):
        assert decode(encode(message)) == message


@pytest.mark.parametrize(("kinds", "decode"), SIDES)
def test_a_field_of_the_wrong_type_is_read_or_refused(kinds, decode):
    chance = random.Random(1)
    maps = [msgpack.unpackb(encode(message), strict_map_key=False) for message in examples(kinds)]
    frames = (msgpack.packb(with_one_odd_part(chance.choice(maps), chance)) for _ in range(5_000))
    for message in survivors(decode, frames):
        assert decode(encode(message)) == message
