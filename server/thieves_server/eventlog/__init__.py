"""Logs of facts: keeping a state in step with its log, and acting on the logs that fall due."""
