"""Where a user's files are. THIEVES_HOME puts them all in one folder."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return _moved() or platformdirs.user_data_path("thieves", appauthor=False)


def config_folder() -> Path:
    return _moved() or platformdirs.user_config_path("thieves", appauthor=False)


def _moved() -> Path | None:
    folder = os.environ.get("THIEVES_HOME")
    return Path(folder).expanduser().absolute() if folder else None
