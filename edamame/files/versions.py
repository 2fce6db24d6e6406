"""Refuse a file that this release could misread."""

from fallback.errors import InputError


def check_version(found: object, newest: int, name: object) -> int:
    """`found`, if it is a version from 1 to `newest`. `name` is the file, as a message calls it."""
    if isinstance(found, (int, float)) and found in range(1, newest + 1):
        return int(found)
    known = f"1 to {newest}" if newest > 1 else "1"
    raise InputError(f"{name} has format version {found!r:.20}; this Edamame reads {known}.")
