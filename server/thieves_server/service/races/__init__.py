"""Races in the store: opening, dealing, bots, deadlines and settling."""
