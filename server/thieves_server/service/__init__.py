"""What a node does for its players, between the pure domain and the store."""
