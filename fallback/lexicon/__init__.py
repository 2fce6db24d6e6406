"""What is known of words: the file, its sources, teaching it more, and the listener."""

from .lexicon import BUNDLED, Lexicon, barely_known, familiarity, load_lexicon

__all__ = ["BUNDLED", "Lexicon", "barely_known", "familiarity", "load_lexicon"]
