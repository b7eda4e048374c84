"""What a user can set, and which key does what."""
