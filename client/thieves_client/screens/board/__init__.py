"""Drawing a board, for players, spectators and replays alike."""
