"""Tournaments: many seeded games, their results file, and what they show."""
