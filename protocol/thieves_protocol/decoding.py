"""Turning the bytes of a file that someone has saved into text."""

from .errors import BadInput
from .text import quoted

# A byte-order mark proves these, or their strict rules do.
_CERTAIN = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
# These are what editors and spreadsheets save. A few names fit one of the rarer encodings too easily.
_CANDIDATES = (
    *_CERTAIN,
    *("utf-16-le", "utf-16-be"),
    *(f"cp{number}" for number in range(1250, 1258)),
    *("mac-roman", "mac-cyrillic", "cp850", "cp852", "cp866", "koi8-r", "iso-8859-2"),
    *("cp932", "euc-jp", "gb18030", "cp949", "big5"),
)


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and the name of its encoding if that was guessed, which must be said.

    Raises BadInput.
    """
    import chardet

    name = encoding or chardet.detect(data, include_encodings=_CANDIDATES)["encoding"] or "UTF-8"
    try:
        text = data.decode(name)
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        raise BadInput(f"line {line} is not text in {quoted(name)}: save the file as UTF-8") from None
    except (LookupError, ValueError):
        examples = "utf-8, windows-1250 or mac-roman"
        raise BadInput(f"{quoted(name)} is not an encoding: give one such as {examples}") from None
    return text, "" if encoding or name.lower() in _CERTAIN else name
