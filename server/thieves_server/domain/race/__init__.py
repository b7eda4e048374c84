"""A race: its facts, the state that they add up to, what may happen next, and who sees what."""
