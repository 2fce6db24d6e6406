"""The player's word lists: one file each, named by a hash so that any name is safe."""

from __future__ import annotations

import hashlib
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from pydantic import TypeAdapter

from fallback.errors import InputError
from fallback.text import count_of, fold

from ..files.cards import split_cards
from ..files.words import WordReading
from ..game.pool import require_enough_words
from . import limits
from .files import Damaged, FileFormat, delete_file, delete_path
from .limits import Refusal


@dataclass(frozen=True)
class WordList:
    name: str
    words: tuple[str, ...]
    formerly: tuple[str, ...] = ()  # its earlier names, by which older games and links know it

    @property
    def id(self) -> str:
        return _id_of(self.name)

    @property
    def digest(self) -> str:
        """Goes into a shared link, where it tells two lists of one name apart."""
        return _hash("\n".join(self.words))[:8]

    def reread(self, text: str) -> WordReading | None:
        """An edit of this list, or None if it keeps none of its lines.

        A saved word is never guessed at again, so none is taken for a header or a row number.
        """
        saved, lines = set(self.words), [line.strip() for line in text.splitlines()]
        if saved.isdisjoint(lines):
            return None
        cards = [
            card for line in lines for card in ([line] if line in saved else split_cards(line))
        ]
        words = tuple(dict.fromkeys(cards))
        repeats = len(cards) - len(words)
        return WordReading(words, left_out=(count_of(repeats, "repeat"),) if repeats else ())

    def summary(self) -> dict[str, object]:
        known_by = {"id": self.id, "name": self.name, "formerly": self.formerly}
        return {**known_by, "digest": self.digest, "count": len(self.words)}


_FORMAT = FileFormat("edamame-word-list", 2, TypeAdapter(WordList))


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

    def find(self, name: str, digest: str = "") -> WordList:
        """The list that a game or a link means, though it may have been renamed or edited."""
        wanted = _id_of(name)

        def fit(found: WordList) -> tuple[bool, ...]:
            return found.digest == digest, found.id == wanted, wanted in map(_id_of, found.formerly)

        best = max(self.all()[0], key=fit, default=None)
        if best and any(fit(best)):
            return best
        if self._path(wanted).exists():
            return self.get(wanted)  # which says how it is damaged
        raise Refusal(404, f"There is no word list called “{name}” here. Add it first.")

    def edited(self, list_id: str | None) -> WordList | None:
        """The list that an edit started from, unless it has gone since."""
        return next((found for found in self.all()[0] if found.id == list_id), None)

    def get(self, list_id: str) -> WordList:
        return _FORMAT.read(self._existing(list_id))

    def save(
        self,
        name: str,
        words: tuple[str, ...],
        *,
        replace: bool,
        edits: str | None = None,
        digest: str | None = None,
    ) -> WordList:
        """The list with the id `edits` gives way to this one, if it still has that `digest`."""
        name = " ".join(name.split())
        if not (name and name.isprintable()):
            raise InputError("Give the list a name, in plain text.")
        require_enough_words(words, "The list")
        if len(words) > limits.WORDS_IN_A_LIST:
            count, most = len(words), limits.WORDS_IN_A_LIST
            raise Refusal(413, f"The list has {count:,} words; the limit is {most:,}.")
        path = self._path(_id_of(name))
        with self._lock:
            old = self.edited(edits)
            if old and digest not in (None, old.digest):
                if old.id == path.stem:
                    changed = f"“{name}” has changed since you opened it."
                    raise Refusal(409, f"{changed} Give yours a new name to keep both.")
                old = None
            others = [
                file for file in self._folder.glob("*.json") if not old or file.stem != old.id
            ]
            if path in others and not replace:
                raise Refusal(409, f"A list called “{name}” exists. Edit it, or use a new name.")
            if path not in others and len(others) >= limits.WORD_LISTS:
                raise Refusal(429, f"The limit is {limits.WORD_LISTS} word lists. Delete one.")
            names = (*old.formerly, old.name) if old else ()
            saved = WordList(name, words, tuple(known for known in names if known != name))
            _FORMAT.write(path, asdict(saved))
            if old and old.id != saved.id:
                delete_path(self._path(old.id))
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
