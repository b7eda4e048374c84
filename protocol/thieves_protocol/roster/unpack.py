"""The process that opens a workbook: it reads the bytes, and prints the sheets as JSON."""

import contextlib
import io
import json
import re
import resource
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .workbook import UNREADABLE_STATUS

_MOST_MEMORY = 256 * 1024 * 1024
_MOST_CELLS = 500_000
_MOST_CHARACTERS = 2_000_000


def _sheets(data: bytes) -> dict[str, list[str]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets, cells, characters = {}, 0, 0
    for about in book.sheets_metadata:
        if about.visible != SheetVisibleEnum.Visible or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name)
        if sheet.end is None:
            continue
        cells += (sheet.end[0] + 1) * (sheet.end[1] + 1)
        if cells > _MOST_CELLS:
            raise MemoryError
        lines = ["\t".join(map(_spell, row)) for row in sheet.to_python(skip_empty_area=False)]
        characters += sum(map(len, lines))
        if characters > _MOST_CHARACTERS:
            raise MemoryError
        if any(map(str.strip, lines)):
            sheets[about.name] = lines
    return sheets


def _spell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = " ".join(str(value).split())
    return '"' + text.replace('"', '""') + '"' if re.search('[",;|]', text) else text


def _main() -> None:
    for kind, most in ((resource.RLIMIT_DATA, _MOST_MEMORY), (resource.RLIMIT_CORE, 0)):
        # The limit may be lower already.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    try:
        sheets = _sheets(sys.stdin.buffer.read())
    except MemoryError:
        raise
    except BaseException as error:
        # The library's panics are not Exceptions, and only the wording tells its own limits from damage.
        sys.exit(1 if "limit exceeded" in str(error) else UNREADABLE_STATUS)
    json.dump(sheets, sys.stdout)


if __name__ == "__main__":
    _main()
