"""Stepping through finished games."""
