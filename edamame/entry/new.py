"""Start an entrant's project: settings, three functions, their tests, the prompts and a README."""

from __future__ import annotations

import os
from pathlib import Path

from fallback.errors import InputError

from ..files.atomic import write_atomically
from ..llm.instructions import STOCK

_STARTER = Path(__file__).with_name("starter")


def start_project(folder: Path) -> list[str]:
    """Write the project and return its files' names, or refuse before anything has changed."""
    files = {path.stem: path.read_text("utf-8") for path in sorted(_STARTER.glob("*.txt"))}
    files.update({f"prompts/{task}.txt": f"{text}\n" for task, text in STOCK.texts.items()})
    for place in (folder, folder / "prompts"):
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(f"{place} is a file; the project needs a folder there.")
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise InputError(f"{folder} already holds {taken[0]}. Choose a new or empty folder.")
    (folder / "prompts").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        write_atomically(folder / name, text)
    return list(files)
