"""Builds lexicon files. Nothing here is imported at play time."""
