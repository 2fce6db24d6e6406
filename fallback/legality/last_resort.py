"""A clue and a guess order from a small built-in table, for when the lexicon cannot be used."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from ..text import fold
from .check import check_clue
from .topics import TOPICS
from .wordforms import load_wordforms

# Between them these avoid every letter, for boards with one-letter cards.
_SPARE_CLUES = (
    "thing", "idea", "other", "luck", "any", "why", "zoo", "egg", "add", "ill", "up", "by", "ox",
    "we", "if", "so", "mum", "gym", "dry", "a", "i", "o",
)  # fmt: skip


def last_resort_clue(own: Iterable[str], visible: Iterable[str], avoid: Iterable[str] = ()) -> str:
    """A lower-case clue that is legal under strict rules, best given for one card.

    It prefers a topic that fits own cards and no other card, and is not in `avoid`. Never raises:
    where the cards ban every word, as most of the alphabet would, it returns a plain noun.
    """
    ours = {str(card) for card in own}
    board = sorted(ours.union(map(str, visible)))
    avoided = {fold(str(clue)) for clue in avoid}
    repeat = None
    for clue in _candidates({fold(card) for card in ours}, {fold(card) for card in board}):
        if check_clue(clue, board).legal:
            if clue not in avoided:
                return clue
            repeat = repeat or clue
    return repeat or _SPARE_CLUES[0]


def last_resort_order(clue: object, words: Iterable[str]) -> list[str]:
    """`words` as given, the likeliest guess for `clue` first."""
    heard = fold(clue)[:50] if isinstance(clue, str) else ""

    def rank(word: str) -> tuple[float, float, float, str]:
        card = fold(str(word))
        shared = _topics(heard) & _topics(card)
        return (
            -_fit(heard, card),
            -sum(1 / len(TOPICS[topic]) for topic in sorted(shared)),
            -SequenceMatcher(None, heard, card).ratio(),
            card,
        )

    return sorted(words, key=rank)


def _candidates(own: set[str], board: set[str]) -> Iterator[str]:
    worth = dict.fromkeys(TOPICS, 0.0)
    for card in sorted(board):
        for topic in _topics(card):
            # Any other card that fits outweighs all the own ones.
            worth[topic] += _fit(topic, card) * (1 if card in own else -10)
    ranked = sorted(worth, key=lambda topic: -worth[topic])
    yield from (topic for topic in ranked if worth[topic] > 0)
    # With no clean topic left, name a neighbour of an own card.
    others = set().union(*(_topics(card) for card in board - own))
    for topic in sorted(set().union(*map(_topics, own))):
        yield from (word for word in TOPICS[topic] if others.isdisjoint(_topics(word)))
    yield from ranked
    yield from _SPARE_CLUES
    yield from load_wordforms().everyday_words()


def _fit(clue: str, card: str) -> float:
    """How plainly one word is the other's topic; a topic lists its plainest members first."""
    return max(
        (
            1 / (1 + TOPICS[topic].index(member) / 10)
            for one, other in ((clue, card), (card, clue))
            for topic in _spellings(one)
            for member in _spellings(other)
            if member in TOPICS.get(topic, ())
        ),
        default=0.0,
    )


def _spellings(word: str) -> tuple[str, ...]:
    joined = word.replace(" ", "")
    return joined, joined.removesuffix("s")


@lru_cache(maxsize=4096)
def _topics(word: str) -> frozenset[str]:
    spellings = set(_spellings(word))
    return frozenset(t for t, members in TOPICS.items() if not spellings.isdisjoint((t, *members)))
