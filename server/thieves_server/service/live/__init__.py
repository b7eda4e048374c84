"""Races as connections see them: who is present, and what each is sent."""
