"""Reading a workbook's sheets as lines of text.

A tiny file can describe a vast sheet, and the library aborts the process when it cannot hold one. So the
work is done in another process, whose memory and time are limited.
"""

import io
import json
import subprocess
import sys
import zipfile

from ..errors import BadInput

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED_BYTES = 32 * 1024 * 1024
_MOST_SECONDS = 20
_TOO_LARGE = "that workbook is too large for a roster: copy the names to a new one, or save it as CSV"
_UNREADABLE = "that is not a workbook, or it is damaged or has a password: save it as CSV"

UNREADABLE_STATUS = 3


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheets(data: bytes) -> dict[str, list[str]]:
    """By title, each visible sheet that holds anything, as a line of CSV for each row. Raises BadInput."""
    if data.startswith(_ZIP) and _unpacked_size(data) > _MOST_UNPACKED_BYTES:
        raise BadInput(_TOO_LARGE)
    command = [sys.executable, "-P", "-m", f"{__package__}.unpack"]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise BadInput(_TOO_LARGE) from None
    if done.returncode:
        raise BadInput(_UNREADABLE if done.returncode == UNREADABLE_STATUS else _TOO_LARGE)
    sheets: dict[str, list[str]] = json.loads(done.stdout)
    return sheets


def _unpacked_size(data: bytes) -> int:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise BadInput(_UNREADABLE) from None
