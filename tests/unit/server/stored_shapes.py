"""The shape of every stored struct. Run with a release's Python, it prints that release's as JSON."""

import json

import msgspec
from msgspec import inspect, structs

from thieves_server.domain import careers, lobby
from thieves_server.domain.event.facts import EventFact
from thieves_server.domain.race.facts import RaceFact
from thieves_server.domain.shapes import Stored
from thieves_server.domain.window import attempts, daily
from thieves_server.domain.window.state import WindowFact
from thieves_server.store import stored


def stored_structs():
    roots = [RaceFact, EventFact, WindowFact, lobby.Lobby, careers.Career, stored.InviteAddress]
    roots += [attempts.Attempt, daily.Streak]
    return {kind for root in (*roots, *Stored.__subclasses__()) for kind in _within(inspect.type_info(root))}


def shapes():
    return {_name(kind): _shape(kind) for kind in sorted(stored_structs(), key=_name)}


def _name(kind):
    return f"{kind.__module__.removeprefix('thieves_server.')}.{kind.__name__}"


def _shape(kind):
    def default(field):
        value = field.default_factory() if callable(field.default_factory) else field.default
        return "required" if field.required else msgspec.msgpack.encode(value).hex()

    config = kind.__struct_config__
    fields = {field.encode_name: default(field) for field in structs.fields(kind)}
    return {"tag": config.tag, "array": config.array_like, "defaults": fields}


def _within(info):
    if isinstance(info, inspect.StructType):
        yield info.cls
    for value in structs.astuple(info):
        for part in value if isinstance(value, tuple) else [value]:
            if isinstance(part, inspect.Type | inspect.Field):
                yield from _within(part)


if __name__ == "__main__":
    print(
        "{\n" + ",\n".join(f"{json.dumps(name)}: {json.dumps(it)}" for name, it in shapes().items()) + "\n}"
    )
