"""The Thieves client. It holds no rules: it sends intents and shows boards."""
