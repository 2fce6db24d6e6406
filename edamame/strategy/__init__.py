"""Beliefs, what a turn is worth, and when to stop."""
