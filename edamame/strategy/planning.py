"""Look past the present clue: how well could the clues that are left find each set of own cards?

A set of own cards is an index whose bits are its cards. A plan takes one set at a time, each with
its best clue on the whole list. A clue that fails is taken to leave only its weakest card.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fallback.lexicon.evidence import Indexes
from fallback.search.odds import Reals
from fallback.tuning import Tuning

MOST_CARDS = 9  # there are three to this power ways to split them

_LARGEST_SET = 5
_HOPELESS = 0.05


class Covers(NamedTuple):
    """For each set: the chance that its best clue finds all of it, and its weakest card's bit."""

    chance: Reals
    weakest: Indexes


def best_covers(own: Reals, wrong: Reals) -> Covers:
    """From the pulls of the own cards, and of all the others together, by clue."""
    chance, weakest = np.zeros(2 ** len(own)), np.zeros(2 ** len(own), np.intp)
    hopeful = np.flatnonzero(own.max(axis=0) > wrong * _HOPELESS * _LARGEST_SET)
    odds = own[:, hopeful] / wrong[hopeful]
    order = np.argsort(-odds, axis=0, kind="stable")[:_LARGEST_SET]
    odds, bits = np.take_along_axis(odds, order, axis=0), 1 << order
    for size, sets in enumerate(bits.cumsum(axis=0), 1):
        racing = odds[size - 1 :: -1].cumsum(axis=0)  # the cards still to find, weakest last
        found = (racing / (racing + 1)).prod(axis=0)
        best_last = np.argsort(found, kind="stable")
        chance[sets[best_last]] = found[best_last]
        weakest[sets[best_last]] = bits[size - 1, best_last]
    return Covers(chance, weakest)


def chances_to_finish(
    covers: Covers, clues: int, unaided: Sequence[float], spare_worth: float, tuning: Tuning
) -> Reals:
    """For each set, the chance that so many clues and then sudden death find all of it.

    `unaided` is each card's chance in sudden death. Each clue to spare adds `spare_worth`, since
    its turn passes to the partner.
    """
    worth = members(len(unaided)) * (np.array(unaided) - 1) + 1
    worth = worth.prod(axis=1)
    whole, part = _splits(len(unaided))
    usable = covers.chance[part] > _HOPELESS
    whole, part = whole[usable], part[usable]
    chance, rest = covers.chance[part], whole - part
    survived = (1 - chance) * (1 - tuning.duet_assassin_share)
    for _ in range(clues):
        tried = chance * worth[rest] + survived * worth[rest + covers.weakest[part]]
        worth = worth.copy()
        worth[0] += spare_worth
        np.maximum.at(worth, whole, tried)
    return np.asarray(worth)


@lru_cache(maxsize=MOST_CARDS + 1)
def members(cards: int) -> Indexes:
    """By set and card, 1 where the set holds the card."""
    return np.arange(2**cards)[:, None] >> np.arange(cards) & 1


@lru_cache(maxsize=MOST_CARDS + 1)
def _splits(cards: int) -> tuple[Indexes, Indexes]:
    """Every set, beside each part of it that is not empty."""
    sets = np.arange(2**cards, dtype=np.int16)
    whole, part = np.nonzero((sets[:, None] & sets == sets) & (sets > 0))
    return whole, part
