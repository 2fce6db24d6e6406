"""Errors that callers must be able to catch without importing numpy."""

from .textfile import InputError


class LexiconError(InputError):
    """A lexicon file is missing, damaged or too new, or lacks a source that was asked for."""
