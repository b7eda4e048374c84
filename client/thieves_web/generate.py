"""Writes what the page takes from the protocol. Run `python -m thieves_web.generate`."""

import json
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import inspect

from thieves_protocol import cards, codec, formats, invites, shuffle, text
from thieves_protocol.address import FINGERPRINT_BYTES
from thieves_protocol.messages import club, tables, windows

_FOLDER = Path(__file__).parent
_STATIC = _FOLDER / "static"
_NOTE = "// Written by `python -m thieves_web.generate`. Do not edit it by hand.\n"
_SIMPLE: dict[type[inspect.Type], str] = {
    inspect.BoolType: "boolean",
    inspect.BytesType: "Uint8Array",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.StrType: "string",
}


def generated() -> dict[Path, str]:
    """Each file, with the text that it should have."""
    structs: dict[str, inspect.StructType] = {}
    for message in (*codec.REQUESTS.values(), *codec.REPLIES.values()):
        structs |= {struct.cls.__name__: struct for struct in _structs_in(inspect.type_info(message))}
    structs = dict(sorted(structs.items()))
    return {
        _FOLDER / "wire.d.ts": _types(structs),
        _STATIC / "protocol" / "generated.js": _constants(structs),
    }


def _inner(kind: inspect.Type) -> list[inspect.Type]:
    match kind:
        case inspect.StructType():
            return [field.type for field in kind.fields]
        case inspect.ListType() | inspect.VarTupleType():
            return [kind.item_type]
        case inspect.DictType():
            return [kind.value_type]
        case inspect.UnionType():
            return list(kind.types)
    return []


def _structs_in(kind: inspect.Type) -> Iterator[inspect.StructType]:
    if isinstance(kind, inspect.StructType):
        yield kind
    for inner in _inner(kind):
        yield from _structs_in(inner)


def _spell(kind: inspect.Type, sent: bool) -> str:
    """A TypeScript type. What is sent may leave out the fields that have defaults."""
    match kind:
        case inspect.StructType():
            return f"Partial<{kind.cls.__name__}>" if sent else kind.cls.__name__
        case inspect.ListType() | inspect.VarTupleType():
            return f"Array<{_spell(kind.item_type, sent)}>"
        case inspect.TupleType():
            return f"[{', '.join(_spell(item, sent) for item in kind.item_types)}]"
        case inspect.DictType():
            return f"{{ [key: {_spell(kind.key_type, sent)}]: {_spell(kind.value_type, sent)} }}"
        case inspect.UnionType():
            return " | ".join(_spell(inner, sent) for inner in kind.types)
        case inspect.LiteralType():
            return " | ".join(map(json.dumps, kind.values))
    return _SIMPLE[type(kind)]


def _types(structs: dict[str, inspect.StructType]) -> str:
    lines = []
    for name, struct in structs.items():
        sent = struct.cls in codec.REQUESTS.values()
        fields = [f"type: {json.dumps(struct.tag)}"] if struct.tag else []
        for field in struct.fields:
            fields.append(f"{field.name}{'?' * (sent and not field.required)}: {_spell(field.type, sent)}")
        lines.append(f"interface {name} {{ {'; '.join(fields)} }}")
    for name, kinds in (("Request", codec.REQUESTS), ("Reply", codec.REPLIES)):
        lines.append(f"type {name} = {' | '.join(sorted(kind.__name__ for kind in kinds.values()))};")
    return _NOTE + "declare namespace Wire {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _literal(value: object) -> str:
    if isinstance(value, bytes):
        return f"Uint8Array.of({', '.join(map(str, value))})"
    return json.dumps(msgspec.to_builtins(value))


def _part(kind: inspect.Type) -> str:
    """The struct that a field holds, with `[]` in front for each list or map around it."""
    if isinstance(kind, inspect.StructType):
        return kind.cls.__name__
    found = next(filter(None, map(_part, _inner(kind))), "")
    return f"[]{found}" if found and not isinstance(kind, inspect.UnionType) else found


def _shape(struct: inspect.StructType) -> str:
    defaults = [
        f"{it.name}: {_literal(it.default_factory() if it.default is msgspec.NODEFAULT else it.default)}"
        for it in struct.fields
        if not it.required
    ]
    parts = {field.name: part for field in struct.fields if (part := _part(field.type))}
    return f"[{{{', '.join(defaults)}}}, {json.dumps(parts)}]"


def _constants(structs: dict[str, inspect.StructType]) -> str:
    requests = sorted(codec.REQUESTS.items())
    values = {
        "VERSION": codec.VERSION,
        "MAX_REQUEST_BYTES": codec.MAX_REQUEST_BYTES,
        "MAX_NAME": text.MAX_NAME,
        "MAX_CHAT": text.MAX_CHAT,
        "CODE_BYTES": invites.CODE_BYTES,
        "FINGERPRINT_BYTES": FINGERPRINT_BYTES,
        "RANKS": cards.RANKS,
        "SUITS": cards.SUITS,
        "FACE_DOWN": cards.FACE_DOWN,
        "DECK_SIZE": cards.DECK_SIZE,
        "RANDOM_DEALS": shuffle.RANDOM_DEALS,
        "WALL": tables.WALL,
        "WALL_PAGE_SECONDS": tables.WALL_PAGE_SECONDS,
        "FOLLOWS": [tag for tag, kind in requests if kind.follows],
        "UNREPEATABLE": [tag for tag, kind in requests if not kind.repeatable],
        "FORMATS": formats.FORMATS,
        "MAX_CLUB_NAME": club.MAX_CLUB_NAME,
        "MAX_ROSTER_BYTES": club.MAX_ROSTER_BYTES,
        "MOST_CHALLENGED": windows.MOST_CHALLENGED,
    }
    replies = {tag: kind.__name__ for tag, kind in sorted(codec.REPLIES.items())}
    heard = {name: it for name, it in structs.items() if it.cls not in codec.REQUESTS.values()}
    return "".join(
        [
            _NOTE,
            *(f"export const {name} = {_literal(value)};\n" for name, value in values.items()),
            "/** @type {Record<string, string | undefined>} */\n",
            f"export const REPLIES = {_literal(replies)};\n",
            "/** Each struct's defaults, and which of its fields hold other structs.\n",
            " * @type {Record<string, [object, Record<string, string>]>} */\n",
            "export const SHAPES = {\n",
            *(f"  {name}: {_shape(struct)},\n" for name, struct in heard.items()),
            "};\n",
        ]
    )


if __name__ == "__main__":
    for path, content in generated().items():
        path.write_text(content, encoding="utf-8")
