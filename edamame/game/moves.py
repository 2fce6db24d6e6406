"""What both games are made of: phases, turns and guesses."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from fallback.text import fold

BOARD_SIZE = 25

Phase = Literal["clue", "guess", "sudden death", "over"]


class IllegalMove(ValueError):
    """The rules do not allow this move now. The message says why, in a player's words."""


@dataclass(frozen=True)
class Guess:
    word: str
    kind: str  # as the clue giver's key shows the card: "Red", "Agent", "Assassin", ...


@dataclass(frozen=True)
class Turn:
    """A clue and its guesses. Duet's passes and sudden-death guesses have no clue."""

    side: str  # whose key judges the guesses: "Red" or "Blue"; in Duet "A" or "B"
    clue: str | None
    number: int
    guesses: tuple[Guess, ...] = ()
    none_of_ours: bool = False  # a table's 0: a warning. Without this, 0 only lifts the cap.

    def is_hit(self, kind: str) -> bool:
        return kind in (self.side, "Agent")


def with_guess(turns: tuple[Turn, ...], guess: Guess) -> tuple[Turn, ...]:
    return (*turns[:-1], replace(turns[-1], guesses=(*turns[-1].guesses, guess)))


def find_card(word: str, cards: Iterable[str]) -> str | None:
    """The card that a word names, ignoring case, extra spaces and, if need be, accents."""
    wanted = fold(word)
    alike = [card for card in cards if fold(card) == wanted]
    exact = (card for card in alike if card.strip().upper() == word.strip().upper())
    return next(exact, alike[0] if alike else None)


def find_cards(words: Iterable[str], cards: Collection[str]) -> list[str]:
    """The cards that the words name, in order, without repeats or words that name none."""
    found = (find_card(word, cards) for word in words)
    return list(dict.fromkeys(card for card in found if card is not None))


def require_phase(phase: Phase, *allowed: Phase) -> None:
    if phase not in allowed:
        raise IllegalMove(
            {
                "clue": "A clue must come first.",
                "guess": "The last clue is still being guessed.",
                "sudden death": "In sudden death there are only guesses.",
                "over": "The game is over.",
            }[phase]
        )
