"""The lists of races, events and turns, and those who follow them."""
