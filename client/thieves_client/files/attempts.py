"""What this machine has seen of each window's deal. The seed to check it against may come weeks later."""

import contextlib
import hashlib
import re
from pathlib import Path

from ..model.deal_check import DealCheck

_PROMISE = re.compile(r"^hash ([0-9a-f]{64});$", re.MULTILINE)
_CARD = re.compile(r"^card (\d{1,3}) (\d{1,3});$", re.MULTILINE)


class SeenDeals:
    """A file for each window, to which lines are only added, so that two terminals can share it.

    A line that a crash has cut short lacks its semicolon, and is passed over.
    """

    def __init__(self, home: Path) -> None:
        self._folder = home / "attempts"
        self._check: DealCheck | None = None
        self._written: set[str] = set()

    def merge(self, window: str, check: DealCheck) -> None:
        """Add the file's knowledge to the check, and the check's to the file.

        A game goes on if the file cannot be used. Its deal then counts as not seen here.
        """
        path = self._folder / hashlib.sha256(window.encode()).hexdigest()[:24]
        if check is not self._check:
            self._check, self._written = check, set()
            with contextlib.suppress(OSError):
                text = path.read_text(encoding="ascii", errors="replace")
                check.promises |= {bytes.fromhex(it) for it in _PROMISE.findall(text)}
                check.seen |= {(int(position), int(card)) for position, card in _CARD.findall(text)}
                self._written = set(text.splitlines())
        lines = {f"hash {it.hex()};" for it in check.promises}
        lines |= {f"card {position} {card};" for position, card in check.seen}
        if check.seen and (new := lines - self._written):
            with contextlib.suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                with path.open("a", encoding="ascii") as file:
                    file.write("".join(f"\n{line}" for line in sorted(new)))
                self._written |= new
