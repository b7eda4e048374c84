"""Stored structs and wire structs are kept apart, so that a change to a message cannot change stored data."""

from typing import TypeVar

import msgspec
from msgspec import Struct

T = TypeVar("T")


class Stored(Struct, frozen=True, omit_defaults=True):
    """Stored as a map that leaves out each field at its default.

    So a released default may never change, and a field may never be renamed. Add fields with defaults.
    """


def recast(value: object, kind: type[T]) -> T:
    """Copy a stored struct into a wire struct, or the reverse, by the names of their fields."""
    return msgspec.convert(value, kind, from_attributes=True)
