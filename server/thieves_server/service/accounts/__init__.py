"""Who people are: names and their secrets, invites, sanctions, and the server's own key."""
