"""Events away from the screen: rosters in, results out, and JSON lines."""
