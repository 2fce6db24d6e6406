"""Look past the present clue: what is each set of own cards worth, by the clues that cover it?

A set of own cards is an index whose bits are its cards. A plan takes one set at a time, each with
its best clue on the whole list.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fallback.lexicon.evidence import Indexes
from fallback.search.odds import Reals
from fallback.search.position import Position
from fallback.search.stakes import Stakes

from ..tuning import Tuning
from .race import with_stops

MOST_CARDS = 9  # there are three to this power ways to split them


class Horizon(NamedTuple):
    """What each end of a plan is worth."""

    finished: Sequence[float]  # with 0, 1, 2, ... more clues, as far as the plan looks
    unfinished: Reals  # by the set that is left after all of those
    lost: float


class Covers(NamedTuple):
    """By set, how its best clue should go. The rest of its chance is to find nothing of use."""

    whole: Reals
    all_but_weakest: Reals
    fatal: Reals
    false_links: Reals
    weakest: Indexes  # that card's bit


def planned(
    stakes: Stakes, position: Position, foreseen: float, horizon: Horizon, tuning: Tuning
) -> Stakes:
    """The stakes by count, mixed with what the plan makes of each set of cards that is found."""
    link_cost = tuning.false_link_cost * stakes.clue_worth
    worth = _worth_left(_best_covers(position, foreseen, tuning), horizon, link_cost)[::-1]
    sizes = members(len(position.board.own)).sum(axis=1)
    worth = tuning.plan_share * worth + (1 - tuning.plan_share) * np.array(stakes.stop)[sizes]
    usual = np.bincount(sizes, worth) / np.bincount(sizes)
    return replace(with_stops(stakes, usual), set_bonus=tuple((worth - usual[sizes]).tolist()))


def _best_covers(position: Position, foreseen: float, tuning: Tuning) -> Covers:
    """`foreseen` is the chance that the teammate takes just the cards that a clue counts."""
    aim, cards = position.prospects.aim, len(position.board.own)
    reach, misses = position.prospects.chances(position.board, tuning.plan_sureness)
    reach = foreseen + (1 - foreseen) * reach
    size, clue = np.nonzero(aim.allowed)
    whole = reach[size, clue]
    almost = np.where(size, reach[size - 1, clue], whole) - whole
    bits = 1 << aim.order
    found = [whole, almost, (1 - whole) * misses[2][clue], aim.false_links[size, clue]]
    # A card that no clue on the list is linked to will be tried all the same.
    singles, blind = 1 << np.arange(cards), np.array([[0.5], [0], [0], [1]]).repeat(cards, axis=1)
    figures = np.hstack([np.zeros((4, 1)), blind, found])
    sets = np.concatenate([[0], singles, bits.cumsum(axis=0)[size, clue]])
    weakest = np.concatenate([[0], singles, bits[size, clue]])
    merit = np.array([1, 0.5, -1 / tuning.fatal_blanks, -tuning.false_link_cost / 2]) @ figures
    merit[0] = -np.inf

    best, rising = np.zeros(2**cards, np.intp), np.argsort(merit, kind="stable")
    best[sets[rising]] = rising
    for bit in singles:  # a clue for a set also serves for any part of it
        without, holding = best.reshape(-1, 2, bit).transpose(1, 0, 2)
        without[:] = np.where(merit[holding] > merit[without], holding, without)
    return Covers(*figures[:, best], weakest[best] & np.arange(2**cards))  # type: ignore[call-arg]


def _worth_left(covers: Covers, horizon: Horizon, link_cost: float) -> Reals:
    """By the set that is left, working back from the last clue that the plan looks at."""
    left, part = _splits(len(covers.whole).bit_length() - 1)
    usable = np.flatnonzero(covers.whole[part])
    left, part = left[usable], part[usable]
    whole, almost, fatal, false_links, weakest = (figure[part] for figure in covers)
    rest, idle = left - part, 1 - whole - almost - fatal
    fixed = fatal * horizon.lost - link_cost * false_links
    starts = np.flatnonzero(np.diff(left, prepend=0))
    worth = np.append(horizon.finished[-1], horizon.unfinished[1:])
    for finished in horizon.finished[-2::-1]:
        tried = whole * worth[rest] + almost * worth[rest + weakest] + idle * worth[left] + fixed
        worth = np.append(finished, np.maximum(worth[1:], np.maximum.reduceat(tried, starts)))
    return worth


@lru_cache(maxsize=MOST_CARDS + 1)
def members(cards: int) -> Indexes:
    """By set and card, 1 where the set holds the card."""
    return np.arange(2**cards)[:, None] >> np.arange(cards) & 1


@lru_cache(maxsize=MOST_CARDS + 1)
def _splits(cards: int) -> tuple[Indexes, Indexes]:
    """Every set, in order, beside each part of it that is not empty."""
    sets = np.arange(2**cards, dtype=np.int16)
    whole, part = np.nonzero((sets[:, None] & sets == sets) & (sets > 0))
    return whole, part
