"""Events: the screen between rounds, the organiser's console and the projector."""
