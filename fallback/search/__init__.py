"""The search over the list of clues, and the advisor that puts it to people."""
