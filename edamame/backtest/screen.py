"""Would the lexicon screen have stopped the clues that led to the assassin?

The screen flags a clue by its chance of the assassin. Nothing here is fitted to the hits.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fallback.lexicon import Lexicon
from fallback.search.odds import appraise, as_strangers_read
from fallback.search.stakes import solo_stakes

from ..stats import Interval
from .resampling import Bootstrap, Reals
from .turns import RecordedTurn

_FLAGGED_SHARES = (0.05, 0.1, 0.2)


class Screened(NamedTuple):
    game: str
    assassin_chance: float
    hit: bool
    good: bool


@dataclass(frozen=True)
class Cut:
    """What comes of flagging this share of the clues, the riskiest first."""

    flagged: float
    threshold: float
    hits_caught: Interval
    good_clues_lost: Interval


@dataclass(frozen=True)
class ScreenReport:
    turns: int
    hits: int
    good_clues: int
    # The rest needs at least one hit and one good clue.
    auc: Interval | None = None
    cuts: Sequence[Cut] = ()
    curve: Sequence[tuple[float, float]] = ()  # (good clues lost, hits caught)


def screen(turn: RecordedTurn, lexicon: Lexicon) -> Screened | None:
    """None unless the turn has an assassin, a number and a guess."""
    board = turn.board
    if board is None or not board.assassin or turn.number is None or not turn.guesses:
        return None
    read = as_strangers_read(turn.clue, board, lexicon)
    stakes = solo_stakes(len(board.own), len(board.opponent))
    chance = appraise(*read, stakes, turn.number or None)[-1].assassin_chance
    hit = not set(turn.guesses).isdisjoint(board.assassin)
    return Screened(turn.game, chance, hit, turn.worked and not hit)


def screen_report(rows: Sequence[Screened]) -> ScreenReport:
    hit = np.array([row.hit for row in rows], np.float64)
    good = np.array([row.good for row in rows], np.float64)
    counts = (len(rows), int(hit.sum()), int(good.sum()))
    if not all(counts):
        return ScreenReport(*counts)
    chances = np.array([row.assassin_chance for row in rows])
    level = np.unique(-chances, return_inverse=True)[1]
    bootstrap = Bootstrap([row.game for row in rows])

    def swept(weights: Reals) -> Reals:
        """The share of `weights` that is flagged as the threshold falls; ties go together."""
        running = np.append(0.0, np.bincount(level, weights).cumsum())
        return np.asarray(running / (running[-1] or math.nan))

    def auc(drawn: Reals) -> float:
        caught, others = swept(drawn * hit), swept(drawn * (1 - hit))
        return float((np.diff(others) * (caught[1:] + caught[:-1]) / 2).sum())

    def among_flagged(kind: Reals, share: float) -> Interval:
        return bootstrap.interval(
            lambda drawn: float(np.interp(share, swept(drawn), swept(drawn * kind)))
        )

    cuts = [
        Cut(s, float(np.quantile(chances, 1 - s)), among_flagged(hit, s), among_flagged(good, s))
        for s in _FLAGGED_SHARES
    ]
    curve = _corners(list(zip(swept(good).tolist(), swept(hit).tolist())))
    return ScreenReport(*counts, bootstrap.interval(auc), cuts, curve)


def _corners(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The same curve without the points inside its flat stretches."""
    inner = zip(points, points[1:], points[2:])
    return [points[0], *(b for a, b, c in inner if not a[1] == b[1] == c[1]), points[-1]]
