"""Play on each player's own clock: challenges, daily races and the rounds of a league."""
