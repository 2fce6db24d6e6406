"""The constants of the listener and the clue search. `edamame/tuning.py` adds those of play."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


def fitted(default: Any, least: float = 0, most: float = 100) -> Any:
    """A constant that `tests/fitting` fits."""
    return field(default=default, metadata={"range": (least, most), "fitted": True})


def preferred(default: Any, least: float = 0, most: float = 100) -> Any:
    """A constant that states a preference, or an assumption that no data here can test."""
    return field(default=default, metadata={"range": (least, most), "fitted": False})


@dataclass(frozen=True)
class SearchTuning:
    """A logit is the logarithm of odds. A link is the logits that a listener gives a card."""

    # -- Who a stranger may be
    # The chance of a careful reader, who reads as all of the lexicon's sources do together.
    like_us: float = preferred(0.65, 0, 1)
    # The shares of the rest that are our own other seat, and erratic. The others read by vectors.
    own_share: float = preferred(0.04, 0, 0.5)
    erratic_share: float = preferred(0.35, 0, 0.5)
    # How surely each kind follows its listener: the factor on that listener's logits.
    decisiveness: float = fitted(1.5, 0.01)
    vectors_sureness: float = fitted(0.9, 0.01)
    erratic_sureness: float = preferred(0.5, 0.01)

    # -- Whether a person would accept a link
    # What a tie in the word notes adds to a link, and what one of their looser links adds.
    noted_link: float = fitted(4.0)
    loose_link: float = fitted(2.3)
    # The link that is real half of the time, and the logits that add one to its log-odds.
    even_link: float = fitted(3.3)
    link_spread: float = fitted(0.55, 0.01)
    # What is taken off a link to a name or a rare word, whose closeness more often means nothing.
    name_discount: float = fitted(0.3)
    # A number counts no card with a weaker link than this, whatever it would gain.
    least_link: float = preferred(3.3, -100)
    # The share of a clue's cards that must be expected to have a real link.
    real_share: float = preferred(0.77, 0, 1)
    # What it costs, in clues, to count a card whose link turns out not to be real.
    false_link_cost: float = preferred(0.45)

    # -- Words that the lexicon barely knows
    # Such a card could mean anything, so it counts as this many logits above the average card.
    unknown_assassin: float = preferred(3.0)
    unknown_card: float = preferred(1.0)
    # The familiarity from which a word counts as fully known.
    full_familiarity: float = preferred(0.6, 0.01, 1)

    # -- What a turn is worth when playing alone, in clues
    # Above a game's mean, since the cards that a clue leaves behind are the hard ones.
    clues_per_card: float = fitted(0.85)
    # A miss is free by the single-team score, but it leaves the teammate with a false lead.
    neutral_cost: float = preferred(0.05)
    opponent_cost: float = preferred(0.15)


SEARCH_TUNING = SearchTuning()
