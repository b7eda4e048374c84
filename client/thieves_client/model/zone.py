"""This machine's time zone."""

import contextlib
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import tzlocal

from thieves_protocol.dates import parse_zone
from thieves_protocol.errors import BadInput


def my_zone() -> str:
    """Empty if it has no name."""
    with contextlib.suppress(LookupError, ValueError, OSError, BadInput):
        zone = parse_zone(tzlocal.get_localzone_name() or "UTC")
        # tzlocal passes over a TZ that gives rules instead of a name, such as `CET-1CEST`.
        if (now := datetime.now(ZoneInfo(zone))).utcoffset() == now.astimezone().utcoffset():
            return zone
    return ""


def my_utc_offset() -> int:
    """In minutes, as of now."""
    return (datetime.now().astimezone().utcoffset() or timedelta()) // timedelta(minutes=1)
