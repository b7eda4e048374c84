"""Search for wins, and the bots, hints and reviews built on it. Pure."""
