"""Sockets: listening, one connection, TLS, and the health and metrics pages."""
