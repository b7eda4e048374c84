"""A race from the queue to the result. `screen.RaceScreen` is the way in."""
