"""What each request does. A handler returns the answer, or raises ThievesError."""

from . import analysis, browsing, events, greeting, organising, racing
from .registry import HANDLERS

__all__ = ["HANDLERS", "analysis", "browsing", "events", "greeting", "organising", "racing"]
