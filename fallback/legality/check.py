"""Is a clue legal on this board, and is that certain?"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..text import fold
from .wordforms import Kind, Lineage, WordForms, load_wordforms

RULES = ("strict", "table")

_LONGEST_WORD = 45
_SPELLING = re.compile(r"[a-z]+(?:['-][a-z]+)*")
_PIECES = re.compile(r"[^\W_]+")
_UNSPEAKABLE = re.compile(r"^[^aeiouy]+$|[^aeiouy]{7}|(.)\1\1|[jqxz]{3}")
# Not parts of a name in their own right: THE HULK does not ban "them".
_LINKING_WORDS = frozenset(("a", "an", "and", "of", "s", "the"))


@dataclass(frozen=True)
class ClueCheck:
    """A verdict. Play a clue only if `legal`; call it a foul only if that is also `certain`."""

    legal: bool
    certain: bool
    reason: str


class _Term(NamedTuple):
    """A clue or a card, ready to be compared."""

    name: str
    letters: str
    pieces: tuple[str, ...]
    roots: frozenset[str]
    possible_roots: frozenset[str]


_LEGAL = ClueCheck(True, True, "It is one known word, and no form or part of a visible card.")


def check_clue(clue: object, board: Iterable[str], rules: str = "strict") -> ClueCheck:
    """Judge `clue` against the cards of `board`; covered cards, such as "*Red*", are skipped.

    Both rule sets want one English word or name that is no form or compound part of a card.
    "strict" adds the competition's substring ban and refuses doubts; "table" allows doubts.
    """
    if rules not in RULES:
        raise ValueError(f"rules must be 'strict' or 'table', not {rules!r}")
    if not isinstance(clue, str):
        return _foul("A clue must be text.")
    word = fold(clue)
    malformed = _malformed(word)
    if malformed:
        return _foul(malformed)

    forms = load_wordforms()
    term = _term(word, forms)
    cards = _cards((board,) if isinstance(board, str) else tuple(board), forms)
    doubt = None
    for card in cards:
        if not term.roots.isdisjoint(card.roots):
            return _foul(_relation(term, card))
        if rules == "strict" and (overlap := _overlap(term, card)):
            return _foul(overlap)
        if doubt is None and rules == "strict" and _contains_a_word_of(term, card):
            doubt = f"'{word}' contains one word of {card.name}, which a judge may not allow."
        if doubt is None and _may_be_related(term, card, forms):
            doubt = f"'{word}' may be a form or part of {card.name}."

    verdict = _as_a_word(term, forms)
    if doubt and verdict.legal:
        verdict = ClueCheck(True, False, doubt)
    elif forms.entry(term.letters).kind is Kind.UNCHECKED:
        return verdict  # to refuse this doubt would be to refuse every clue
    if rules == "strict" and not verdict.certain:
        return ClueCheck(False, False, verdict.reason)
    return verdict


def _foul(reason: str) -> ClueCheck:
    return ClueCheck(False, True, reason)


def _malformed(word: str) -> str | None:
    if not word:
        return "The clue is empty."
    if " " in word:
        return "A clue must be one word."
    if len(word) > _LONGEST_WORD:
        return "The clue is too long to be a word."
    if not _SPELLING.fullmatch(word):
        return "A clue must be spelled with English letters only."
    return None


def _as_a_word(clue: _Term, forms: WordForms) -> ClueCheck:
    """The verdict under table rules on an empty board."""
    word, kind = clue.name, forms.entry(clue.letters).kind
    if word != clue.letters:
        if kind is Kind.UNLISTED and "-" in word and all(map(forms.is_everyday, word.split("-"))):
            return _foul(f"'{word}' is separate words joined by a hyphen.")
        return ClueCheck(True, False, f"'{word}' may not count as one word.")
    if kind.is_english:
        return _LEGAL
    if kind is Kind.ABBREVIATION:
        return ClueCheck(True, False, f"'{word}' may count as an abbreviation, not a word.")
    if kind is Kind.FOREIGN:
        return _foul(f"'{word}' is not an English word.")
    if kind is Kind.NAME_OR_FOREIGN:
        return ClueCheck(True, False, f"'{word}' may be a name, or a word of another language.")
    if _UNSPEAKABLE.search(word):
        return _foul(f"'{word}' is not a word.")
    if kind is Kind.UNCHECKED:
        return ClueCheck(True, False, "It passes the spelling rules; the word list is missing.")
    if len(clue.roots) == 1 and (parts := forms.compound_parts(word)):
        # Refused at the table too, yet not certain: new names are made this way.
        first, second = max(parts, key=lambda pair: min(map(len, pair)))
        return ClueCheck(False, False, f"'{word}' looks like '{first} {second}' run together.")
    return ClueCheck(True, False, f"'{word}' is not in the word list.")


def _relation(clue: _Term, card: _Term) -> str:
    if clue.letters == card.letters:
        return f"{card.name} is on the board."
    if clue.letters in card.roots:
        return f"'{clue.name}' is a form or part of {card.name}."
    if card.letters in clue.roots:
        return f"'{clue.name}' is made from {card.name}."
    root = max(sorted(clue.roots & card.roots), key=len)
    return f"'{clue.name}' shares '{root}' with {card.name}."


def _overlap(clue: _Term, card: _Term) -> str | None:
    if clue.letters in card.letters:
        return f"'{clue.name}' is spelled inside {card.name}."
    if card.letters in clue.letters:
        return f"'{clue.name}' contains {card.name}."
    return None


def _contains_a_word_of(clue: _Term, card: _Term) -> bool:
    """POLICE beside ICE CREAM: the competition bans a whole card, and is silent on this."""
    return any(len(piece) > 2 and piece in clue.letters for piece in card.pieces)


def _may_be_related(clue: _Term, card: _Term, forms: WordForms) -> bool:
    if clue.possible_roots.isdisjoint(card.possible_roots):
        return False
    # Two guesses that meet in a short word are chance, unless guesses are all there is.
    return (
        max(map(len, clue.possible_roots & card.possible_roots)) > 4
        or not clue.roots.isdisjoint(card.possible_roots)
        or not card.roots.isdisjoint(clue.possible_roots)
        or forms.entry(clue.letters).kind is Kind.UNCHECKED
    )


@lru_cache(maxsize=256)
def _cards(board: tuple[str, ...], forms: WordForms) -> tuple[_Term, ...]:
    names = (str(card).strip() for card in board)
    visible = (name for name in names if not (name.startswith("*") and name.endswith("*")))
    cards = (_term(" ".join(name.upper().split()), forms) for name in visible)
    return tuple(card for card in cards if card.letters)


@lru_cache(maxsize=1 << 15)
def _term(name: str, forms: WordForms) -> _Term:
    all_pieces = _PIECES.findall(fold(name))
    letters = "".join(all_pieces)
    pieces = tuple(piece for piece in all_pieces if piece not in _LINKING_WORDS)
    entries: list[Lineage] = [forms.entry(word) for word in {letters, *pieces}]
    roots = frozenset(root for entry in entries for root in entry.roots)
    possible_roots = roots.union(*(entry.doubtful_roots for entry in entries))
    return _Term(name, letters, pieces, roots, possible_roots)
