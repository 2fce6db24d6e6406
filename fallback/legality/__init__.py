"""Which words may be given as clues, and a clue that always may. Nothing here needs numpy."""

from .check import RULES, ClueCheck, check_clue

__all__ = ["RULES", "ClueCheck", "check_clue"]
