"""Names and chat, kept as plain text wherever they go."""

import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from .errors import BadInput

MAX_NAME = 32
MAX_CHAT = 300

# Controls, format characters (bidirectional overrides among them), lone surrogates and private use.
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Co"})
# Persian, Indic scripts and emoji are misspelt without these two format characters.
_JOINERS = "\u200c\u200d"
# Letters and symbols by category that draw nothing.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800"
_MAX_STACKED_MARKS = 4
# Unicode does not take these letters apart into a base and an accent.
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_ALIKE_IN_ASCII = str.maketrans("I1|0", "lllO")


def plain(text: str) -> str:
    """Return `text` as one line that cannot control a terminal or forge a log entry."""
    kept: list[str] = []
    marks = 0
    for char in text:
        category = unicodedata.category(char)
        marks = marks + 1 if category in ("Mn", "Me") else 0
        if char.isspace() or char in _BLANKS:
            kept.append(" ")
        elif (category not in _UNSAFE or char in _JOINERS) and marks <= _MAX_STACKED_MARKS:
            kept.append(char)
    return " ".join("".join(kept).split())


def quoted(text: str, limit: int = 40) -> str:
    """Quote someone's input for an error message."""
    shown = plain(text[: limit * 4])
    return f"'{shown[:limit]}...'" if len(shown) > limit else f"'{shown}'"


def clean_name(text: str, what: str = "name", limit: int = MAX_NAME) -> str:
    """Return a name as it is shown. Raises BadInput if nothing is left, or too much."""
    name = unicodedata.normalize("NFC", plain(text[: limit * 8]))
    if len(name) > limit or len(text) > limit * 8:
        raise BadInput(f"a {what} has at most {limit} characters")
    if not name_key(name):
        raise BadInput(f"a {what} cannot be empty")
    return name


def clean_chat(text: str) -> str:
    """Return a line of chat as it is shown. Raises BadInput if it is empty or too long."""
    return clean_name(text, "chat line", MAX_CHAT)


def spell_points(points: float) -> str:
    """`2` or `2.5`."""
    return f"{points:.1f}".removesuffix(".0")


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def ordinal(number: int) -> str:
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def titled(game: str) -> str:
    """`forty-and-eight` as `Forty and Eight`."""
    return game.replace("-", " ").title().replace(" And ", " and ")


def name_key(name: str) -> str:
    """What two names share if they differ only in case, Unicode form or invisible characters."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return " ".join("".join(char for char in folded if not _invisible(char)).split())


@lru_cache(4096)
def loose_key(name: str) -> str:
    """What two spellings of one person's name may share: no accents, punctuation or spaces."""
    letters = unicodedata.normalize("NFKD", name_key(name)).translate(_UNACCENTED)
    return "".join(char for char in letters if char.isalnum()) or name_key(name)


@lru_cache(4096)
def likeness(name: str) -> frozenset[str]:
    """Keys, of which two names share one if either could be taken for the other."""
    drawn = name if name.isascii() else unicodedata.normalize("NFKD", name).translate(_confusables())
    # The last keeps its case, or Ian would be like Lan.
    return frozenset({loose_key(name), loose_key(drawn), f"as drawn: {drawn.translate(_ALIKE_IN_ASCII)}"})


def alike(name: str, others: Iterable[str]) -> list[str]:
    """Those of the others that could be taken for this name."""
    return [other for other in others if not likeness(name).isdisjoint(likeness(other))]


def suggestion(name: str, others: Iterable[str]) -> str:
    """The end of a message that says that nobody has this name. It is empty if none of these is like it."""
    return f": did you mean {' or '.join(found[:5])}?" if (found := alike(name, others)) else ""


@cache
def _confusables() -> dict[int, str]:
    """For each character beyond ASCII, the one that stands for all that Unicode says look like it."""
    # It is imported late, because its table is large and most names never need it.
    from confusable_homoglyphs.confusables import confusables_data  # type: ignore[import-untyped]

    # The table wraps right-to-left letters in marks. The longest list is under the one that stands for all.
    groups = {plain(char): [plain(it["c"]) for it in found] for char, found in confusables_data.items()}
    # A letter that is drawn as another with a mark stays as it is, because `loose_key` would drop the mark.
    return {
        ord(char): min(
            [char, *(it for it in others if len(it) == 1 or it.isalnum())],
            key=lambda it: (-len(groups.get(it, ())), it),
        )
        for char, others in groups.items()
        if len(char) == 1 and not char.isascii()
    }


def _invisible(char: str) -> bool:
    selector = "\ufe00" <= char <= "\ufe0f" or "\U000e0100" <= char <= "\U000e01ef"
    return selector or char in _JOINERS or char == "\u034f"
