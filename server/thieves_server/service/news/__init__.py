"""Telling players what has happened, wherever they are."""
