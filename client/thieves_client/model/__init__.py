"""What the client knows, worked out from the server's messages with no I/O."""
