"""The timed engine, and everything that measures players with it."""
