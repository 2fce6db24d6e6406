"""Words alone: which clues are legal, what a clue suggests, and which clue to give."""
