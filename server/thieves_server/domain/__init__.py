"""Races, the queue, ratings and events. Pure: time, seeds and IDs are passed in."""
