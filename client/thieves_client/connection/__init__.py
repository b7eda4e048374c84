"""Reaching a server and signing in to it."""
