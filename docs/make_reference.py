"""Makes docs/protocol-reference.md from the message classes. Run `python docs/make_reference.py`."""

import ast
import importlib
import inspect
import io
import json
import pkgutil
import re
import tokenize
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin

from msgspec import Struct, structs

from thieves_protocol import address, errors, messages
from thieves_protocol.messages import base, lobby, race, session
from thieves_protocol.records import Record

PAGE = Path(__file__).with_name("protocol-reference.md")

_INTRODUCTION = """\
# Protocol reference

Every message, with its fields. [protocol.md](protocol.md) has the encoding and the order of messages.
This page is made from `protocol/thieves_protocol/` by `python docs/make_reference.py`, so change it there.

A field with a default may be left out, and the others are required. An *instant* is in milliseconds on the
server's clock, and a *pile* is a byte for each [card](protocol.md#cards), bottom first. "I" and "my" mean the
client. Besides its own fields, every message has a `type` and may have an [`id`](protocol.md#frames)."""

_SCALARS = {int: "integer", float: "number", str: "string", bytes: "bytes", bool: "boolean"}
# These two are defined outside the messages, and explained where they are used.
_ELSEWHERE = {address.Address: "protocol.md#addresses-and-trust", Record: "develop/records.md#the-file"}


def reference():
    found = [f"{messages.__name__}.{module.name}" for module in pkgutil.iter_modules(messages.__path__)]
    modules = dict.fromkeys([base, session, race, lobby, *map(importlib.import_module, found)])
    named = {name: thing for module in modules for name, thing in _definitions(module)}
    blocks = [_INTRODUCTION]
    for module in modules:
        blocks.append(f"## {inspect.getdoc(module).splitlines()[0].rstrip('.')}")
        for name, thing in _definitions(module):
            describe = _struct if isinstance(thing, type) else _enumeration
            blocks += [f"### {name}", *describe(module, name, named)]
    blocks += ["## Refusal codes", "More may be added.", _table(("Code", "Meaning"), list(_codes()))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _codes():
    """Each refusal code, with the comment beside it."""
    for line in _statements(errors)["RefusalCode"].body:
        if isinstance(line, ast.Assign):
            yield f"`{line.value.value}`", _comments(errors)[line.lineno].string.removeprefix("# ")


def _definitions(module):
    """The messages, parts and enumerations that a module defines, in order."""
    for name in _statements(module):
        thing = getattr(module, name)
        is_struct = isinstance(thing, type) and issubclass(thing, Struct)
        is_abstract = any(thing is kind for kind in (base.Part, base.Message, base.Request, base.Reply))
        if (is_struct and not is_abstract) or get_origin(thing) is Literal:
            yield name, thing


def _struct(module, name, named):
    kind, statement = named[name], _statements(module)[name]
    rows = []
    fields = {field.name: field for field in structs.fields(kind)}
    for line in statement.body:
        if isinstance(line, ast.AnnAssign) and (field := fields.get(line.target.id)):
            meaning = _linked(_comment(module, line), named)
            rows.append((f"`{field.encode_name}`", _type(field.type, named), _default(field), meaning))
    return [
        _role(kind),
        _linked(ast.get_docstring(statement) or "", named),
        _table(("Field", "Type", "Default", "Meaning"), rows),
    ]


def _role(kind):
    tag = kind.__struct_config__.tag
    if issubclass(kind, base.Request):
        caution = "" if kind.repeatable else " Not safe to send again after a dropped link."
        return f"`{tag}`, from the client.{caution}"
    return f"`{tag}`, from the server." if issubclass(kind, base.Reply) else "A map inside a message."


def _enumeration(module, name, named):
    statement = _statements(module)[name]
    if statement.lineno == statement.end_lineno:
        return [f"A string: {_choices(named[name])}."]
    values = statement.value.slice.elts
    rows = [(f"`{value.value}`", _linked(_comment(module, value), named)) for value in values]
    return [_table(("String", "Meaning"), rows)]


def _type(annotation, named):
    origin, inner = get_origin(annotation), get_args(annotation)
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if annotation in _ELSEWHERE:
        return f"[{annotation.__name__}]({_ELSEWHERE[annotation]})"
    if name := next((name for name, thing in named.items() if thing == annotation), None):
        return _link(name)
    if origin is Literal:
        return _choices(annotation)
    if origin in (Union, UnionType):
        return " or ".join("nil" if kind is NoneType else _type(kind, named) for kind in inner)
    if origin is list or (origin is tuple and inner[1:] == (...,)):
        return f"list of {_type(inner[0], named)}"
    if origin is tuple:
        return f"list: {', '.join(_type(kind, named) for kind in inner)}"
    if origin is dict:
        return f"map from {_type(inner[0], named)} to {_type(inner[1], named)}"
    raise TypeError(f"the reference has no words for the type {annotation}: add them to _type")


def _default(field):
    if field.required:
        return ""
    value = field.default_factory() if callable(field.default_factory) else field.default
    if value is None:
        return "nil"
    if isinstance(value, Struct) or value in ("", b"", (), [], {}):
        return "empty"
    return f"`{json.dumps(value)}`"


def _choices(literal):
    *others, last = (f"`{value}`" for value in get_args(literal))
    return f"{', '.join(others)} or {last}" if others else last


def _link(name):
    return f"[{name}](#{name.lower()})"


def _linked(text, named):
    """A capital in the middle of a sentence is taken for a class's name, if there is such a class."""
    return re.sub(
        r"(?<=[\w,`]\s)[A-Z]\w+", lambda word: _link(word[0]) if word[0] in named else word[0], text
    )


def _table(heads, rows):
    lines = [heads, ["---"] * len(heads), *rows] if rows else []
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


@cache
def _statements(module):
    """A module's classes and assignments, by name."""
    found = {}
    for statement in ast.parse(inspect.getsource(module)).body:
        match statement:
            case ast.ClassDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                found[name] = statement
    return found


@cache
def _comments(module):
    tokens = tokenize.generate_tokens(io.StringIO(inspect.getsource(module)).readline)
    return {token.start[0]: token for token in tokens if token.type == tokenize.COMMENT}


def _comment(module, node):
    """The lines of comment right above a field or a value, and then the comment beside it."""
    comments, first = _comments(module), node.lineno
    while (above := comments.get(first - 1)) and above.line.lstrip().startswith("#"):
        first -= 1
    lines = range(first, node.end_lineno + 1)
    return " ".join(comments[line].string.removeprefix("#").strip() for line in lines if line in comments)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
