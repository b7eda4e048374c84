"""Turning a roster's bytes into text."""

import codecs
import re
from contextlib import suppress

from thieves_protocol.errors import BadInput
from thieves_protocol.text import quoted

from .legacy import guess_encoding

# Byte-order marks, colours copied from a terminal, and a code fence copied from a chat.
_DECORATION = re.compile(r"\ufeff|\x1b\[[0-9;]*m|(?<![^\r\n])```\w*(?![^\r\n])")
_DOCUMENT = re.compile(r"\s*(%PDF|\{\\rtf|<\?xml|<!doctype|<html|<table|<meta|BEGIN:VCARD)", re.IGNORECASE)


def decode(data: bytes, encoding: str, notes: list[str]) -> str:
    """With no `encoding`, it is worked out. Raises BadInput."""
    try:
        text = _decode_as(data, encoding) if encoding else _decode_unknown(data, notes)
    except UnicodeError:
        text = "\0"
    text = _DECORATION.sub("", text.rstrip("\x1a"))
    if _DOCUMENT.match(text):
        raise BadInput("that is a document or a web page: save it as CSV, as a workbook or as plain text")
    if re.search(r"[\0-\x08\x1a]", text):
        raise BadInput(f"that is not text in {encoding or 'a known encoding'}: save it as CSV in UTF-8")
    return text


def mend(text: str) -> str:
    """Undo UTF-8's having been opened as Windows-1252 and saved again, which makes `JosÃ©` of `José`."""
    if re.search("[ÂÃÄÅÎÐÑâ]", text):
        with suppress(UnicodeError):
            data = b"".join(char.encode("latin-1" if char < "\u0100" else "cp1252") for char in text)
            return data.decode()
    return text


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        raise BadInput(
            f"line {line} is not in {quoted(encoding)}: give another --encoding, or none"
        ) from None
    except (LookupError, ValueError):
        examples = "utf-8, windows-1250 or mac-roman"
        raise BadInput(f"{quoted(encoding)} is not an encoding: give one such as {examples}") from None


def _decode_unknown(data: bytes, notes: list[str]) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if data.count(0) * 10 > len(data) and b"\0\0\0" not in data:
        return data.decode("utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le")
    # Each line is decoded alone, because lists are pasted together from several sources.
    lines = data.replace(b"\0", b"").removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)
    legacy = dict.fromkeys(line for line in lines if not _is_utf8(line))
    if not legacy:
        return b"".join(lines).decode()
    encoding = guess_encoding(b"".join(legacy))
    cells = re.split(r'[\t;,|"\r\n]', b"".join(legacy).decode(encoding))
    example = next((cell for cell in cells if not cell.isascii()), "")
    guess = f"was read as {encoding}, which gives {quoted(example)}"
    notes.append(f"it is not UTF-8, and {guess}; --encoding overrides that")
    return "".join(line.decode(encoding if line in legacy else "utf-8") for line in lines)


def _is_utf8(line: bytes) -> bool:
    return line.decode(errors="ignore").encode() == line
