"""The Thieves client. It holds no rules: it sends intents and shows boards.

`thieves_client.client.Client` is the way in for programs; see docs/scripting.md.
"""
