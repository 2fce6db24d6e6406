"""The parts of the word-forms builder: its sources, its vocabulary and its morphology."""
