"""Benchmarks, on loopback. docs/benchmarks.md has the method and the figures."""
