"""The model-written notes that the bundled lexicon and the table of word forms are built from."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from ..notes import Note, parse_notes

FOLDER = Path(__file__).with_name("notes")


def bundled_notes() -> list[Note]:
    paths = sorted(FOLDER.glob("*.txt"))
    return [note for path in paths for note in parse_notes(path.read_text("utf-8"), path.name)]


def mentions(notes: list[Note]) -> Counter[str]:
    """For each word, the number of notes that list it."""
    return Counter(word for note in notes for word in note.associations)


def one_word_names(notes: list[Note]) -> set[str]:
    """The names that are written as one word. STARWARS is not, since STAR WARS is a name too."""
    names = {name for note in notes for name in note.names}
    return {name for name in names if name.isalpha()} - run_together(notes)


def run_together(notes: list[Note]) -> set[str]:
    return {name.replace(" ", "") for note in notes for name in note.names if " " in name}
