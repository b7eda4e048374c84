"""The files that released versions stored. tests/fixtures/README.md says what they hold."""

import shutil
from pathlib import Path

FIXTURES = Path(__file__).parents[1] / "fixtures"
FORMAT_1_BACKUP = FIXTURES / "format-1.backup"


def unpack_format_2(folder):
    """Gives `sqlite/`, `redis/`, `home/` and `club.backup` in this folder."""
    shutil.unpack_archive(FIXTURES / "format-2.zip", folder)
    return folder
