"""The lexicon that the settings name, taught the user's word notes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ...settings import Settings, SettingsError
from .text import read_own_text

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon

_MOST_BYTES = 5_000_000

# Read once, so that an edit in the middle of a run does not change its players.
_texts: dict[str, str] = {}


def lexicon_of(settings: Settings, path: str | None = None) -> Lexicon:
    """`path` names a lexicon file to use in place of the settings' own."""
    from fallback.lexicon import load_lexicon

    lexicon = load_lexicon(path or settings.lexicon)
    return lexicon.taught(notes_text(settings.notes), settings.notes) if settings.notes else lexicon


def notes_text(place: str, *, afresh: bool = False) -> str:
    """Raises SettingsError unless the file holds notes that can be taught."""
    from fallback.notes import MOST_AT_START, parse_notes

    if afresh or place not in _texts:
        try:
            text = read_own_text(Path(place), _MOST_BYTES)
            parse_notes(text, place, MOST_AT_START)
        except (OSError, ValueError) as error:
            raise SettingsError(f"The notes cannot be used: {error}.") from None
        _texts[place] = text
    return _texts[place]
