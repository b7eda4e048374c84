"""Windows: a secret deal that each player starts when they choose, on their own clock."""
