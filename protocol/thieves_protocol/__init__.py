"""What the server and its clients agree on: cards, moves, deals, invites and messages."""
