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


@contextmanager
def naming_file(path: object, *drafts: object) -> Iterator[None]:
    """Make an OSError name `path`, if it names no file or one of the `drafts`.

    The system names no file when a read or a write fails, as on a full disk.
    """
    try:
        yield
    except OSError as error:
        if error.filename is None or str(error.filename) in map(str, drafts):
            raise OSError(error.errno, error.strerror or str(error), str(path)) from None
        raise
