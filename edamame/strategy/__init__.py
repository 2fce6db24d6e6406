"""The teammate, the race, beliefs about the cards, and the expected value that chooses a move."""
