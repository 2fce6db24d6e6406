"""Lists of the form `name=value,name=value`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress

from fallback.errors import InputError


def split_options(text: str, where: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for place, item in enumerate(filter(str.strip, _items(text)), 1):
        name, _, value = (part.strip() for part in item.partition("="))
        if not name or not value:
            # Not echoed: a key pasted in the wrong place would look like this.
            raise InputError(f"{where}: option {place} is not of the form name=value.")
        if name in options:
            raise InputError(f"{where}: {name} is given twice.")
        options[name] = value
    return options


def _items(text: str) -> Iterator[str]:
    """Split at commas, but not at those within a value that is a JSON object."""
    while text:
        end = 0
        value = text.partition(",")[0].partition("=")[2]
        if value.lstrip().startswith("{"):
            with suppress(ValueError, RecursionError):
                end = json.JSONDecoder().raw_decode(text, text.index("{"))[1]
        rest, _, following = text[end:].partition(",")
        yield text[:end] + rest
        text = following
