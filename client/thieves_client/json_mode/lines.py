"""Making a JSON line, and printing it once."""

import json

from msgspec import Struct, structs

JsonLine = dict[str, object]


def emit(line: JsonLine) -> None:
    # The output is ASCII, so that any locale can print a name and no name can control a terminal.
    print(json.dumps(line, default=_as_json), flush=True)


def _as_json(value: bytes | Struct) -> object:
    """A struct is given whole: the wire leaves out defaults, but a script should not have to know them."""
    return value.hex() if isinstance(value, bytes) else structs.asdict(value)


def pick(struct: object, always: str, if_set: str = "") -> JsonLine:
    """The fields with these names, which have spaces between."""
    names = [*always.split(), *(name for name in if_set.split() if getattr(struct, name))]
    return {name: getattr(struct, name) for name in names}


class Said(dict[str, object]):
    """The latest word on each topic. Each thing is said once, though a reconnect brings it again."""

    def is_news(self, topic: str, value: object) -> bool:
        """It also notes the value, so the same is not news again."""
        before, self[topic] = self.get(topic), value
        return value != before
