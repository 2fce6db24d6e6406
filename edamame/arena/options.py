"""Lists of the form `name=value,name=value`."""

from __future__ import annotations

from fallback.errors import InputError


def split_options(text: str, where: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for place, item in enumerate(filter(str.strip, text.split(",")), 1):
        name, _, value = (part.strip() for part in item.partition("="))
        if not name or not value:
            # Not echoed: a key pasted in the wrong place would look like this.
            raise InputError(f"{where}: option {place} is not of the form name=value.")
        if name in options:
            raise InputError(f"{where}: {name} is given twice.")
        options[name] = value
    return options
