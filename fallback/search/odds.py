"""What a clue is worth at each number, given how a partner may read it. Pure arithmetic.

A partner picks cards one by one, each in proportion to its pull (Plackett-Luce). That is the same
as a race in which each card arrives after an exponential time with its pull as the rate. The turn
yields the own cards that arrive before the first wrong one, so one integral over that card's time
replaces a sum over every order of guesses.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .stakes import Board, Stakes

Reals = NDArray[np.floating[Any]]

# Logarithms of the times at which the integral is sampled: exact to about 1e-9, and to 1e-3.
_FINE_TIMES = np.arange(-22, 3.6, 0.3)
_COARSE_TIMES = np.arange(-7.5, 2.5, 0.9)
_LEAST_PULL = 1e-30


class Reading(NamedTuple):
    """One way to read a clue: how likely it is, and each card's chance of being picked first."""

    weight: float
    chances: Mapping[str, float]


@dataclass(frozen=True)
class Appraisal:
    """What to expect of a clue when the partner takes up to `number` guesses."""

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
    readings: Sequence[Reading], board: Board, stakes: Stakes, max_number: int | None = None
) -> list[Appraisal]:
    """One appraisal for each number from 1 up. A card that a reading omits has no pull in it."""
    total = sum(reading.weight for reading in readings)
    if not total > 0:
        raise ValueError("appraise needs at least one reading with a positive weight")
    if not board.own:
        return []
    board = sorted_board(board)
    shares = np.array([reading.weight / total for reading in readings])
    pulls = np.array([[r.chances.get(word, 0.0) for r in readings] for word in board.words])
    pulls = pulls.clip(_LEAST_PULL)[:, :, None]
    found = outlook(pulls, shares, board, stakes, highest_number(board, max_number))
    favourites = own_by_pull(pulls[:, :, 0], shares, board)
    return [
        Appraisal(number, float(value), favourites[:number], float(hits), float(assassin))
        for number, (value, hits, assassin) in enumerate(np.hstack(found), 1)
    ]


def sorted_board(board: Board) -> Board:
    """The same board whatever order its cards came in, so that sums round the same way."""
    roles = (board.own, board.opponent, board.neutral, board.assassin)
    return Board(*(tuple(sorted(cards, key=lambda word: (word.lower(), word))) for cards in roles))


def highest_number(board: Board, max_number: int | None) -> int:
    if max_number is not None and max_number < 1:
        raise ValueError(f"the highest number must be at least 1, not {max_number}")
    return min(max_number or len(board.own), len(board.own))


def own_by_pull(pulls: Reals, shares: Reals, board: Board) -> tuple[str, ...]:
    """The own cards, likeliest first, from one clue's pulls by card and reading."""
    appeal = (np.log(pulls[: len(board.own)]) * shares).sum(axis=1)
    return tuple(board.own[card] for card in np.argsort(-appeal, kind="stable"))


def outlook(pulls: Reals, shares: Reals, board: Board, stakes: Stakes, numbers: int) -> Outlook:
    """Expectations from pulls indexed by card (as in `board.words`), reading and clue.

    Single-precision pulls ask for speed, and get the coarse integral.
    """
    own, wrong, misses = split_pulls(pulls, board)
    reach = _reach(own / wrong, numbers)
    values = turn_values(reach, misses, stakes)
    if stakes.card_bonus or stakes.set_bonus:
        values = values + bonuses(own, reach, board, stakes)
    by_reading = (values, np.cumsum(reach, axis=0), (1 - reach) * misses[2])
    return Outlook(*(np.einsum("nrc,r->nc", figures, shares) for figures in by_reading))


def bonuses(own: Reals, reach: Reals, board: Board, stakes: Stakes) -> Reals:
    """What the stakes add at each number, if the k-th card found has the k-th strongest pull."""
    order = np.argsort(-own, axis=0, kind="stable")[: len(reach)]
    gains = np.array([stakes.card_bonus.get(word, 0.0) for word in board.own])[order]
    if stakes.set_bonus:
        found = np.array(stakes.set_bonus)[(1 << order).cumsum(axis=0)]
        gains += np.diff(found, axis=0, prepend=0)
    return np.asarray(np.cumsum(reach * gains, axis=0))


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
