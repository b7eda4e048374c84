"""Events: tournaments of many rounds, each played as one race for every deal."""
