"""The rules of the games, as pure functions over immutable boards."""
