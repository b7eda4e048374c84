"""What each request does. A handler returns the answer, or raises ThievesError."""

from . import browsing, events, greeting, organising, racing, study
from .table import HANDLERS

__all__ = ["HANDLERS", "browsing", "events", "greeting", "organising", "racing", "study"]
