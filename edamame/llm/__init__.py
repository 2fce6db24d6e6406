"""Asking models: prompts, reply schemas, the client, and the race against a deadline."""
