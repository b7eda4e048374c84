"""Running events: their logs, their rounds, and the connections that follow them."""
