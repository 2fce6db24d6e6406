"""Read an entrant's folder of prompts, in which TASK.txt replaces the instructions for a task."""

from __future__ import annotations

from pathlib import Path

from fallback.errors import InputError

from ...llm.instructions import TASKS
from ...settings import SettingsError
from ...warn import Warn
from .text import read_own_text

_MOST_BYTES = 100_000


def read_prompts(place: str, warn: Warn) -> dict[str, str]:
    """The text for each task that has a file."""
    names = ", ".join(f"{task}.txt" for task in TASKS)
    try:
        files = sorted(p for p in Path(place).expanduser().iterdir() if p.suffix.lower() == ".txt")
        texts = {file.stem.lower(): _read(file) for file in files if file.stem.lower() in TASKS}
    except (OSError, RuntimeError, ValueError) as error:
        cause = error if isinstance(error, InputError) else getattr(error, "strerror", error)
        raise SettingsError(f"The prompts in {place} cannot be read: {cause}.") from None
    if not texts:
        raise SettingsError(f"The prompts folder {place} holds none of {names}.")
    for file in files:
        if file.stem.lower() not in TASKS and not file.name.lower().startswith(("readme", ".")):
            warn(f"{file} is not used, since a prompt is one of {names}")
    return texts


def _read(file: Path) -> str:
    text = read_own_text(file, _MOST_BYTES)
    if not text.strip():
        raise InputError(f"{file.name} is empty; delete it to use the stock prompt")
    return text
