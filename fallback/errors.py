"""The errors that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something a person supplied cannot be used; the message names the cause in one line."""


class LexiconError(InputError):
    """A lexicon file is missing, damaged or too new, or lacks a source that was asked for."""


@contextmanager
def found_in(place: object) -> Iterator[None]:
    """Put the file, line or flag, if there is one, before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
