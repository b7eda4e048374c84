"""Whole programs: a node, the two ways of serving it, and backups."""
