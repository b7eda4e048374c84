"""What every fact in every log has."""

from typing import ClassVar

from msgspec import Struct


class Fact(Struct, frozen=True, array_like=True):
    """Stored as an array led by its tag. Never reorder, remove or retag; add fields last, with defaults."""

    # Whether a deadline or an effect may follow from this fact, so that the scheduler should look at its log.
    wakes: ClassVar[bool] = True
    # Whether this fact, though it has a lane of its own, also fails every write decided before it.
    fences: ClassVar[bool] = False

    @property
    def lane(self) -> int:
        """Facts in different lanes do not conflict, except that lane 0 conflicts with all."""
        return 0
