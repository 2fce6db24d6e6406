"""95% intervals by resampling whole boards, since turns on one board are not independent."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..stats import Interval

Reals = NDArray[np.float64]

_RESAMPLES = 1000
# With fewer, resamples are so alike that the interval would claim a false precision.
FEWEST_BOARDS = 5


class Bootstrap:
    """Intervals for figures over rows, given the board of each. The same rows give the same."""

    def __init__(self, games: Sequence[str]) -> None:
        numbers = {game: number for number, game in enumerate(sorted(set(games)))}
        self.boards = len(numbers)
        self._board_of_row = np.array([numbers[game] for game in games])

    def interval(self, figure: Callable[[Reals], float]) -> Interval:
        """`figure` gets the times that each row was drawn, and gives NaN if it is undefined."""
        estimate = figure(np.ones(len(self._board_of_row)))
        if self.boards < FEWEST_BOARDS:
            return Interval(estimate, -math.inf, math.inf)
        rng = np.random.default_rng(0)
        figures = []
        for _ in range(_RESAMPLES):
            drawn = np.bincount(rng.integers(self.boards, size=self.boards), minlength=self.boards)
            figures.append(figure(drawn[self._board_of_row].astype(np.float64)))
        low, high = np.nanpercentile(figures, (2.5, 97.5)).tolist()
        if low == high:  # such as 3 caught of 3: resampling cannot tell how sure that is
            return Interval(estimate, -math.inf, math.inf)
        return Interval(estimate, low, high)

    def mean(self, values: ArrayLike) -> Interval:
        reals = np.asarray(values, np.float64)
        return self.interval(lambda drawn: float((drawn * reals).sum() / drawn.sum()))
