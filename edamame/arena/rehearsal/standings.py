"""Standings by role, by track and by mean rank.

Games on one board are not independent, so the board is the unit of every interval. A board counts
on a track once all of its games are in, and so every entry is judged on the same ones.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...game.classic import LOSS_SCORE
from ...stats import Interval, clustered_share, mean
from ..lineup import Setup
from ..results import Played

FEWEST_BOARDS = 10  # resampling fewer would claim too much, so a rank's interval is the whole field
KNOCKOUT_PLACES = 4

_RESAMPLES = 2000
_Counts = NDArray[np.int64]
_Floats = NDArray[np.float64]


class Standings:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = list(names)
        size = len(names)
        # On the single-team track a row is a codemaster and a column a guesser. On the two-team
        # track a row is an entry and a column its rival.
        self._grids: dict[str, dict[int, _Counts]] = {
            grid: defaultdict(lambda: np.zeros((size, size), np.int64))
            for grid in ("score", "lost", "wins")
        }
        self._games: Counter[tuple[str, int]] = Counter()

    def add(self, setup: Setup, played: Played) -> None:
        fixture, result = played.fixture, played.record.result
        self._games[setup.mode, fixture.seed] += 1
        if setup.mode == "single-team":
            team = setup.teams[fixture.team]
            pair = self._names.index(team.codemaster), self._names.index(team.guesser)
            self._grids["score"][fixture.seed][pair] = result.score or 0
            self._grids["lost"][fixture.seed][pair] = not result.won
        else:
            places = setup.seating(fixture)
            winner = places.pop(str(result.winner))
            self._grids["wins"][fixture.seed][winner, places.popitem()[1]] += 1

    def to_json(self) -> dict[str, Any]:
        size = len(self._names)
        solo, duels = self._whole("single-team", size**2), self._whole("two-team", size**2 - size)
        entries: list[dict[str, Any]] = [{"name": name} for name in self._names]
        draws = _draws(sorted({*solo, *duels}))
        ranks = []
        if solo:
            scores, lost = (self._stack(grid, solo) for grid in ("score", "lost"))
            ranks.append(_single_team(entries, scores, lost, _weights(draws, solo)))
        if duels:
            ranks.append(_two_team(entries, self._stack("wins", duels), _weights(draws, duels)))
        if solo and duels:
            mean_ranks, boards = (ranks[0] + ranks[1]) / 2, min(len(solo), len(duels))
            places = _ranks(mean_ranks)
            for place, entry in enumerate(entries):
                entry["mean_rank"] = _rank(mean_ranks, place, boards)
                entry["first_share"] = _share_within(places, place, 1, boards)
            entries.sort(key=lambda entry: entry["mean_rank"]["estimate"])
        return {"boards": {"single-team": len(solo), "two-team": len(duels)}, "standings": entries}

    def _whole(self, track: str, games: int) -> list[int]:
        return sorted(seed for (t, seed), n in self._games.items() if (t, n) == (track, games))

    def _stack(self, grid: str, seeds: Sequence[int]) -> _Counts:
        return np.stack([self._grids[grid][seed] for seed in seeds])


def _single_team(
    entries: list[dict[str, Any]], scores: _Counts, lost: _Counts, weights: NDArray[np.uint8]
) -> _Floats:
    """A seat is scored with every partner, its own included, so that all have the same ones."""
    boards, size, _ = scores.shape
    own_pair = np.einsum("bii->bi", scores)
    totals = {"codemaster": scores.sum(axis=2), "guesser": scores.sum(axis=1)}
    totals["single-team"] = totals["codemaster"] + totals["guesser"]
    ranks = {name: _ranks(_resampled(total, weights)) for name, total in totals.items()}

    def score(total: _Counts, games: int) -> dict[str, float]:
        return mean((total / games).tolist(), (0, LOSS_SCORE))._asdict()

    for place, entry in enumerate(entries):
        for name, total in totals.items():
            games = 2 * size if name == "single-team" else size
            entry[name] = {
                "score": score(total[:, place], games),
                "rank": _rank(ranks[name], place, boards),
            }
        mixed = totals["single-team"][:, place] - 2 * own_pair[:, place]
        losses = lost[:, place].sum(axis=1) + lost[:, :, place].sum(axis=1)
        entry["single-team"] |= {
            "own_pair": score(own_pair[:, place], 1),
            "mixed_pairs": score(mixed, 2 * size - 2),
            "loss_rate": clustered_share(losses.tolist(), 2 * size)._asdict(),
            "knockout_share": _share_within(ranks["single-team"], place, KNOCKOUT_PLACES, boards),
        }
    return ranks["single-team"]


def _two_team(entries: list[dict[str, Any]], wins: _Counts, weights: NDArray[np.uint8]) -> _Floats:
    boards, size, _ = wins.shape
    totals = wins.sum(axis=2)
    ranks = _ranks(-_resampled(totals, weights))
    for place, entry in enumerate(entries):
        entry["two-team"] = {
            "win_rate": clustered_share(totals[:, place].tolist(), 2 * size - 2)._asdict(),
            "rank": _rank(ranks, place, boards),
            "knockout_share": _share_within(ranks, place, KNOCKOUT_PLACES, boards),
            "against": {
                rival["name"]: clustered_share(wins[:, place, column].tolist(), 2)._asdict()
                for column, rival in enumerate(entries)
                if column != place
            },
        }
    return ranks


def _draws(seeds: Sequence[int]) -> Mapping[int, NDArray[np.uint8]]:
    """How often each board comes in each resample. The first resample is the run itself."""
    dice, size = np.random.default_rng(0), len(seeds)
    counts = np.ones((1 + _RESAMPLES, size), np.uint8)
    for row in counts[1:] if seeds else ():
        row[:] = np.bincount(dice.integers(size, size=size), minlength=size)
    return dict(zip(seeds, counts.T))


def _weights(draws: Mapping[int, NDArray[np.uint8]], seeds: Sequence[int]) -> NDArray[np.uint8]:
    return np.stack([draws[seed] for seed in seeds], axis=1)


def _resampled(totals: _Counts, weights: NDArray[np.uint8]) -> _Floats:
    """Sums of whole numbers, so that a tie is exact."""
    return np.array([row @ totals for row in weights], np.float64)


def _ranks(values: _Floats) -> _Floats:
    """In each row the lowest is first, and entries that tie share the mean of their places."""
    from scipy.stats import rankdata  # slow to import, and a worker has no use for it

    return np.asarray(rankdata(values, axis=1), np.float64)


def _rank(ranks: _Floats, place: int, boards: int) -> dict[str, float]:
    played, resampled = float(ranks[0, place]), np.sort(ranks[1:, place])
    low, high = resampled[_RESAMPLES // 40], resampled[-1 - _RESAMPLES // 40]
    if boards < FEWEST_BOARDS:
        low, high = 1, ranks.shape[1]
    low, high = min(played, float(low)), max(played, float(high))
    if low == high:  # resampling cannot show what was never seen, so a tie is not ruled out
        low, high = max(1, low - 0.5), min(ranks.shape[1], high + 0.5)
    return Interval(played, low, high)._asdict()


def _share_within(ranks: _Floats, place: int, best: int, boards: int) -> float | None:
    """The share of resamples that put an entry in the best few places. A tie is drawn by lot."""
    if boards < FEWEST_BOARDS:
        return None
    others, own = ranks[1:], ranks[1:, place, None]
    ahead, level = (others < own).sum(axis=1), (others == own).sum(axis=1)
    return float(np.clip((best - ahead) / level, 0, 1).mean())
