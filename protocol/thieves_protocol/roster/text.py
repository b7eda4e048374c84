"""Reading a roster that is text, as lines."""

import re

from ..decoding import decode
from ..errors import BadInput
from ..text import quoted

# Byte-order marks, colours copied from a terminal, and a code fence copied from a chat.
_DECORATION = re.compile(r"\ufeff|\x1b\[[0-9;]*m|(?<![^\r\n])```\w*(?![^\r\n])")
_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|<meta|BEGIN:VCARD)", re.IGNORECASE)


def read_lines(data: bytes, encoding: str, notes: list[str]) -> list[str]:
    """With no `encoding`, it is worked out. Raises BadInput."""
    text, guessed = decode(data, encoding)
    text = _DECORATION.sub("", text.rstrip("\0\x1a"))
    if _DOCUMENT.match(text):
        raise BadInput("that is a document or a web page: save it as CSV, as a workbook or as plain text")
    if re.search(r"[\0-\x08\x1a]", text):
        raise BadInput(f"that is not text in {encoding or 'a known encoding'}: save it as CSV in UTF-8")
    if guessed:
        example = min(re.split(r'[\t;,|"\r\n]', text), key=str.isascii)
        guess = f"was read as {guessed}, which gives {quoted(example)}"
        notes.append(f"it is not UTF-8, and {guess}; {{encoding}} overrides that")
    return re.split(r"\r*\n|[\r\u2028]", text)
