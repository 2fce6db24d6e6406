"""Edamame, a Codenames agent that checks every clue before it plays it.

The names that docs/api.md lists are public. Every other module and name is private.
"""

__version__ = "0.2.0"
