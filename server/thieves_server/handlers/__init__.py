"""What each request does. A handler returns the answer, or raises ThievesError."""

from . import browsing, greeting, racing, study
from .table import HANDLERS

__all__ = ["HANDLERS", "browsing", "greeting", "racing", "study"]
