"""An entrant's text files: a folder with a TASK.txt for each prompt, and the word notes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from fallback.errors import InputError
from fallback.notes import MOST_AT_START, parse_notes

from ...files.text import read_text
from ...llm.instructions import STOCK, TASKS, Instructions
from ...settings import Settings, SettingsError
from ...warn import Warn, warn

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon

_MOST_PROMPT_BYTES = 100_000
_MOST_NOTES_BYTES = 5_000_000

# Each is read once, so that an edit in the middle of a run does not change its players.
_prompts: dict[str, Instructions] = {}
_notes: dict[str, str] = {}


def instructions_for(
    settings: Settings, warn: Warn = warn, *, afresh: bool = False
) -> Instructions:
    """The stock prompts, with the entrant's in their place. Raises SettingsError."""
    if settings.prompts is None:
        return STOCK
    if afresh or settings.prompts not in _prompts:
        _prompts[settings.prompts] = STOCK.with_texts(read_prompts(settings.prompts, warn))
    return _prompts[settings.prompts]


def read_prompts(place: str, warn: Warn) -> dict[str, str]:
    """The text for each task that has a file."""
    names = ", ".join(f"{task}.txt" for task in TASKS)
    try:
        files = sorted(p for p in Path(place).expanduser().iterdir() if p.suffix.lower() == ".txt")
        texts = {
            file.stem.lower(): _read_prompt(file) for file in files if file.stem.lower() in TASKS
        }
    except (OSError, RuntimeError, ValueError) as error:
        cause = error if isinstance(error, InputError) else getattr(error, "strerror", error)
        raise SettingsError(f"The prompts in {place} cannot be read: {cause}.") from None
    if not texts:
        raise SettingsError(f"The prompts folder {place} holds none of {names}.")
    for file in files:
        if file.stem.lower() not in TASKS and not file.name.lower().startswith(("readme", ".")):
            warn(f"{file} is not used, since a prompt is one of {names}")
    return texts


def _read_prompt(file: Path) -> str:
    text = read_text(file, max_bytes=_MOST_PROMPT_BYTES)
    if not text.strip():
        raise InputError(f"{file.name} is empty; delete it to use the stock prompt")
    return text


def lexicon_of(settings: Settings, path: str | None = None) -> Lexicon:
    """`path` names a lexicon file to use in place of the settings' own."""
    from fallback.lexicon import load_lexicon

    lexicon = load_lexicon(path or settings.lexicon)
    return lexicon.taught(notes_text(settings.notes), settings.notes) if settings.notes else lexicon


def notes_text(place: str, *, afresh: bool = False) -> str:
    """Raises SettingsError unless the file holds notes that can be taught."""
    if afresh or place not in _notes:
        try:
            text = read_text(place, max_bytes=_MOST_NOTES_BYTES)
            parse_notes(text, place, MOST_AT_START)
        except (OSError, ValueError) as error:
            raise SettingsError(f"The notes cannot be used: {error}.") from None
        _notes[place] = text
    return _notes[place]
