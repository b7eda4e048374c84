"""The backups that a server keeps of itself, in a folder for each server's key."""

import re
import shutil
from collections.abc import Iterable
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from thieves_protocol.errors import ThievesError

from ..store.base import Store
from . import backups
from .backups import Counts

_DAYS, _WEEKS, _UPGRADES = 7, 8, 2
_ROOM_LEFT = 200 * 1024 * 1024
_SHARE_LEFT_OF_A_SMALL_DISK = 0.1
_NAME = re.compile(r"(\d{6,})-(\d{4}-\d\d-\d\d)(-before-upgrade)?\.backup")


class Kept(NamedTuple):
    number: int  # they are ordered by this, since a clock can be wrong
    day: date
    before_upgrade: bool

    @property
    def name(self) -> str:
        return f"{self.number:06}-{self.day}{'-before-upgrade' * self.before_upgrade}.backup"


def worth_keeping(newest_first: list[Kept]) -> set[Kept]:
    """The last of each recent day and week that has one. However long a server is off, none is too old."""
    days: dict[object, Kept] = {}
    weeks: dict[object, Kept] = {}
    for kept in newest_first:
        days.setdefault(kept.day, kept)
        weeks.setdefault(kept.day.isocalendar()[:2], kept)
    upgrades = [kept for kept in newest_first if kept.before_upgrade]
    return {*list(days.values())[:_DAYS], *list(weeks.values())[:_WEEKS], *upgrades[:_UPGRADES]}


class BackupFolder:
    def __init__(self, data: Path, server: str) -> None:
        self.path = data / "backups" / server

    async def add(self, store: Store, now: float, before_upgrade: bool = False) -> tuple[Path, Counts]:
        """Returns the new file, and what it holds. Raises ThievesError or OSError."""
        for folder in (self.path.parent.parent, self.path.parent, self.path):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        earlier = self._listed()
        self._make_room(earlier)
        number = earlier[0].number + 1 if earlier else 1
        file = self.path / Kept(number, datetime.fromtimestamp(now, UTC).date(), before_upgrade).name
        saved = await backups.save_to(store, file, self._check_room)
        if not backups.is_good(file):
            file.unlink()
            raise ThievesError(f"{file} could not be read back, so the disk may be failing")
        listed = self._listed()
        unwanted = set(listed) - worth_keeping(listed)
        # Backups of a store that has gone back in time must not displace the last one with everybody in it.
        if unwanted and max(map(self._players, unwanted)) > saved["player"]:
            unwanted.discard(max(listed, key=self._players))
        self._drop(unwanted)
        return file, saved

    def newest_good(self) -> Path | None:
        return next(filter(backups.is_good, (self.path / kept.name for kept in self._listed())), None)

    def _listed(self) -> list[Kept]:
        """Newest first. Any other file is its host's own, and is left alone."""
        names = filter(None, (_NAME.fullmatch(file.name) for file in self.path.glob("*.backup")))
        found = [Kept(int(name[1]), date.fromisoformat(name[2]), bool(name[3])) for name in names]
        return sorted(found, reverse=True)

    def _players(self, kept: Kept) -> int:
        return backups.players_in(self.path / kept.name)

    def _make_room(self, newest_first: list[Kept]) -> None:
        """The oldest go, but only if that makes enough room and the newest is good."""
        sizes = [(self.path / kept.name).stat().st_size for kept in newest_first]
        lacking = (sizes[0] if sizes else 0) - self._spare_bytes()
        if 0 < lacking <= sum(sizes[1:]) and backups.is_good(self.path / newest_first[0].name):
            self._drop(kept for n, kept in enumerate(newest_first) if n and sum(sizes[n + 1 :]) < lacking)

    def _check_room(self) -> None:
        if self._spare_bytes() < 0:
            raise ThievesError(f"a backup would leave too little room on the disk of {self.path}: free some")

    def _spare_bytes(self) -> float:
        disk = shutil.disk_usage(self.path)
        return disk.free - min(_ROOM_LEFT, disk.total * _SHARE_LEFT_OF_A_SMALL_DISK)

    def _drop(self, unwanted: Iterable[Kept]) -> None:
        for kept in unwanted:
            (self.path / kept.name).unlink(missing_ok=True)
