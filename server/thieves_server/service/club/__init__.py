"""What organisers do to members: list, add, rename, reset and remove them."""
