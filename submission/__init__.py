"""A Codenames AI Competition entry. README.md says how to run it."""
