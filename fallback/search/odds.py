"""What a clue is worth at each number, given how a teammate may read it. Pure arithmetic.

A teammate picks cards one by one, each in proportion to its pull (Plackett-Luce). That is the same
as a race in which each card arrives after an exponential time with its pull as the rate. The turn
yields the own cards that arrive before the first wrong one, so one integral over that card's time
replaces a sum over every order of guesses.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..lexicon import Lexicon
from ..lexicon.evidence import Indexes
from ..lexicon.listener import logits_of, strangers
from .stakes import Board, Stakes, sorted_board

Reals = NDArray[np.floating[Any]]

# Logarithms of the times at which the integral is sampled: exact to about 1e-9, and to 1e-3.
_FINE_TIMES = np.arange(-22, 3.6, 0.3)
_COARSE_TIMES = np.arange(-7.5, 2.5, 0.9)


@dataclass(frozen=True)
class Appraisal:
    """What to expect of a clue when the teammate takes up to `number` guesses."""

    number: int
    value: float
    targets: tuple[str, ...]
    expected_hits: float
    assassin_chance: float


class Outlook(NamedTuple):
    """Expectations for many clues at once, each indexed by number - 1 and then by clue."""

    value: Reals
    hits: Reals
    assassin: Reals


def appraise(
    logits: Reals, chances: Reals, board: Board, stakes: Stakes, max_number: int | None = None
) -> list[Appraisal]:
    """One clue at each number from 1 up. `logits` is by card of this sorted board, and reader."""
    if not board.own:
        return []
    order = np.argsort(-logits[: len(board.own)] @ chances, kind="stable")
    order = order[: highest_number(board, max_number)]
    pulls = pulls_of(logits.astype(np.float64))[:, :, None]
    found = outlook(pulls, chances, board, stakes, order[:, None])
    targets = tuple(board.own[card] for card in order)
    return [
        Appraisal(number, float(value), targets[:number], float(hits), float(assassin))
        for number, (value, hits, assassin) in enumerate(np.hstack(found), 1)
    ]


def as_strangers_read(clue: str, board: Board, lexicon: Lexicon) -> tuple[Reals, Reals, Board]:
    """The first three arguments of `appraise`, for a teammate of whom nothing is known."""
    board, readers = sorted_board(board), strangers(lexicon)
    logits = logits_of(clue, board.words, readers, lexicon) * [r.sureness for r in readers]
    return logits, np.array([reader.chance for reader in readers]), board


def highest_number(board: Board, max_number: int | None) -> int:
    if max_number is not None and max_number < 1:
        raise ValueError(f"the highest number must be at least 1, not {max_number}")
    return min(max_number or len(board.own), len(board.own))


def outlook(
    pulls: Reals, chances: Reals, board: Board, stakes: Stakes, order: Indexes, foreseen: Any = 0.0
) -> Outlook:
    """Expectations from pulls by card, reader and clue, for as many numbers as `order` has rows.

    Single-precision pulls ask for speed, and get the coarse integral.
    """
    own, wrong, misses = split_pulls(pulls, board)
    reach = _reach(own / wrong, len(order))
    by_reader = (turn_values(reach, misses, stakes), reach, (1 - reach) * misses[2])
    values, reach, assassin = (np.einsum("nrc,r->nc", figures, chances) for figures in by_reader)
    values, reach = worth(values, reach, order, stakes, foreseen)
    return Outlook(values, reach.cumsum(axis=0), (1 - foreseen) * assassin)


def worth(
    values: Reals, reach: Reals, order: Indexes, stakes: Stakes, foreseen: Any
) -> tuple[Reals, Reals]:
    """The values and the reach, allowing for two things that `turn_values` does not.

    With the chance `foreseen`, the teammate takes just the cards in `order`. And which cards are
    found matters, by what they leave for later clues.
    """
    numbers = len(reach)
    values = values + foreseen * (np.array(stakes.stop[1 : numbers + 1])[:, None] - values)
    reach = reach + foreseen * (1 - reach)
    if stakes.set_bonus:
        found = np.array(stakes.set_bonus)[(1 << order[:numbers]).cumsum(axis=0)]
        values = values + np.cumsum(reach * np.diff(found, axis=0, prepend=0), axis=0)
    return values, reach


def pulls_of(logits: Reals) -> Reals:
    """Exponentiate in place. The floor keeps every ratio of pulls within single precision."""
    logits -= logits.max(axis=0)
    return np.exp(np.maximum(logits, -30, out=logits), out=logits)


def split_pulls(pulls: Reals, board: Board) -> tuple[Reals, Reals, list[Reals]]:
    """Own cards' pulls; all others' together; the opponent, neutral and assassin shares of that."""
    ends = np.cumsum([len(board.own), len(board.opponent), len(board.neutral)])
    own, *others = np.split(pulls, ends)
    totals = [cards.sum(axis=0) for cards in others]
    wrong = totals[0] + totals[1] + totals[2]
    if len(board.own) == len(pulls):
        wrong = own.min(axis=0) * 1e-12
    return own, wrong, [total / wrong for total in totals]


def turn_values(reach: Reals, misses: Sequence[Reals], stakes: Stakes) -> Reals:
    """The value at each number, from `reach[k]`, the chance that the first k + 1 guesses hit."""
    values = np.empty_like(reach)
    missed: Any = 0.0
    alive: Any = 1.0
    for found, further in enumerate(reach):
        miss = (
            misses[0] * stakes.opponent[found]
            + misses[1] * stakes.neutral[found]
            + misses[2] * stakes.assassin[found]
        )
        missed = missed + (alive - further) * miss
        values[found] = missed + further * stakes.stop[found + 1]
        alive = further
    return values


def _reach(rates: Reals, numbers: int) -> Reals:
    """The chance of 1, 2, ... own arrivals before the first wrong card, which has rate 1."""
    times = np.exp(_COARSE_TIMES if rates.dtype == np.float32 else _FINE_TIMES).astype(rates.dtype)
    density = times * np.exp(-times)
    at_least = np.zeros((numbers + 1, len(times), *rates.shape[1:]), rates.dtype)
    at_least[0] = 1
    for seen, rate in enumerate(rates, 1):
        arrived = 1 - np.exp(np.maximum(np.multiply.outer(-times, rate), -40))
        top = min(seen, numbers)
        gain = at_least[:top] - at_least[1 : top + 1]
        gain *= arrived
        at_least[1 : top + 1] += gain
    return np.asarray(np.einsum("ktrc,t->krc", at_least[1:], density / density.sum()).clip(0, 1))
