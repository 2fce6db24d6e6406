"""The player's word lists: one file each, named by a hash so that any name is safe."""

from __future__ import annotations

import hashlib
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import TypeAdapter

from fallback.errors import InputError
from fallback.text import fold

from ..game.pool import require_enough_words
from . import limits
from .files import Damaged, FileFormat, delete_file
from .limits import Refusal


@dataclass(frozen=True)
class WordList:
    name: str
    words: tuple[str, ...]

    @property
    def id(self) -> str:
        return _id_of(self.name)

    @property
    def digest(self) -> str:
        """Goes into a shared link, where it tells two lists of one name apart."""
        return _hash("\n".join(self.words))[:8]

    def summary(self) -> dict[str, object]:
        return {"id": self.id, "name": self.name, "count": len(self.words)}


_FORMAT = FileFormat("edamame-word-list", 1, TypeAdapter(WordList))


class WordLists:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()

    def all(self) -> tuple[list[WordList], list[Damaged]]:
        """The lists by name, and the files that cannot be read."""
        lists, problems = [], []
        for path in sorted(self._folder.glob("*.json")):
            try:
                lists.append(_FORMAT.read(path))
            except InputError as error:
                problem = f"A word list is left out: {str(error).rstrip('.')}."
                problems.append(Damaged(path.stem, problem))
        return sorted(lists, key=lambda found: fold(found.name)), problems

    def named(self, name: str) -> WordList:
        if not self._path(_id_of(name)).exists():
            raise Refusal(404, f"There is no word list called “{name}” here. Add it first.")
        return self.get(_id_of(name))

    def get(self, list_id: str) -> WordList:
        return _FORMAT.read(self._existing(list_id))

    def save(
        self, name: str, words: tuple[str, ...], *, replace: bool, edits: str | None = None
    ) -> WordList:
        """The list with the id `edits` gives way to this one, whatever its name was."""
        name = " ".join(name.split())
        if not (name and name.isprintable()):
            raise InputError("Give the list a name, in plain text.")
        saved = WordList(name, words)
        require_enough_words(saved.words, "The list")
        if len(saved.words) > limits.WORDS_IN_A_LIST:
            count, most = len(saved.words), limits.WORDS_IN_A_LIST
            raise Refusal(413, f"The list has {count:,} words; the limit is {most:,}.")
        path = self._path(saved.id)
        with self._lock:
            others = [file for file in self._folder.glob("*.json") if file.stem != edits]
            if path in others and not replace:
                raise Refusal(409, f"A list called “{name}” exists. Edit it, or use a new name.")
            if path not in others and len(others) >= limits.WORD_LISTS:
                raise Refusal(429, f"The limit is {limits.WORD_LISTS} word lists. Delete one.")
            _FORMAT.write(path, asdict(saved))
            if edits and edits != saved.id and edits.isalnum():
                self._path(edits).unlink(missing_ok=True)
        return saved

    def delete(self, list_id: str) -> None:
        delete_file(self._folder, list_id, "There is no such word list.")

    def _existing(self, list_id: str) -> Path:
        if not (list_id.isalnum() and self._path(list_id).exists()):
            raise Refusal(404, "There is no such word list.")
        return self._path(list_id)

    def _path(self, list_id: str) -> Path:
        return self._folder / f"{list_id[:32]}.json"


def _id_of(name: str) -> str:
    return _hash(" ".join(name.casefold().split()))[:16]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()
