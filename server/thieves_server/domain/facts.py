"""What every fact in every log has."""

from typing import ClassVar

from msgspec import Struct


class Fact(Struct, frozen=True, array_like=True):
    """Stored as an array led by its tag. Never reorder, remove or retag; add fields last, with defaults."""

    # Whether deadlines or effects may follow from it, so that a worker should look at the log.
    wakes: ClassVar[bool] = True

    @property
    def lane(self) -> int:
        """Facts in different lanes do not conflict, except that lane 0 conflicts with all."""
        return 0

    @property
    def fences(self) -> bool:
        """Whether this fact, though in a lane of its own, outdates whatever was decided before it."""
        return False
