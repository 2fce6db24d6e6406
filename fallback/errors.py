"""The errors that bad input raises."""


class InputError(ValueError):
    """Something a person supplied cannot be used; the message names the cause in one line."""


class LexiconError(InputError):
    """A lexicon file is missing, damaged or too new, or lacks a source that was asked for."""
