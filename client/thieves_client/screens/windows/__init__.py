"""Play on my own clock: challenges, daily races and league rounds."""
