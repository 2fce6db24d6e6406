"""95% intervals, and a test that stays valid however often one looks at it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Union

# Values, or how often each value came. Counts keep memory flat and ignore the order of games.
Sample = Union[Iterable[float], Mapping[float, int]]

_Z = 1.959964
_T_FOR_FEW = (12.706, 4.303, 3.182, 2.776, 2.571)  # where the series below is too rough
_STAKES = (0.95, 0.6, 0.3, 0.12, 0.04)  # shares of its wealth that each gambler puts at risk
_WEALTH_THAT_REFUTES = 40  # by Ville's inequality, a fair game gets there 1 time in 40 at most
_ENOUGH_FOR_STUDENT = 30


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def text(self, style: str = ".2f") -> str:
        """Such as `7.25 (6.90 to 7.60)`, or `12% (9% to 16%)` with the style `.0%`."""
        if math.isinf(self.high - self.low):
            return f"{self.estimate:{style}}"
        return f"{self.estimate:{style}} ({self.low:{style}} to {self.high:{style}})"


def proportion(successes: int, trials: int) -> Interval:
    """Wilson's interval, which stays sensible at 0 and at 100%."""
    if not 0 <= successes <= trials or trials == 0:
        raise ValueError(f"{successes} of {trials} is not a proportion")
    spread = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    low, high = ((successes + _Z**2 / 2 + side * spread) / (trials + _Z**2) for side in (-1, 1))
    return Interval(successes / trials, low if successes else 0, high if successes < trials else 1)


def mean(sample: Sample, within: tuple[float, float] = (-math.inf, math.inf)) -> Interval:
    """Student's interval, cut to the values that are possible."""
    counts, size, centre = _summarise(sample)
    if size == 1:
        return Interval(centre, *within)
    variance = math.fsum(n * (value - centre) ** 2 for value, n in counts.items()) / (size - 1)
    margin = _student(size - 1) * math.sqrt(variance / size)
    return Interval(centre, max(within[0], centre - margin), min(within[1], centre + margin))


def clustered_share(successes: Sequence[int], trials_each: int) -> Interval:
    """A share of trials that come in groups, such as the games on one board.

    Student's interval over the groups allows for trials that go together. It shrinks to a point
    when all groups agree, so it is widened to Wilson's where that is wider.
    """
    grouped = mean([count / trials_each for count in successes], (0, 1))
    single = proportion(sum(successes), len(successes) * trials_each)
    return Interval(single.estimate, min(grouped.low, single.low), max(grouped.high, single.high))


def percentile(sample: Sample, share: float) -> float:
    """The smallest value that at least this share of the sample does not exceed."""
    counts, size, _ = _summarise(sample)
    seen = 0
    for value in sorted(counts):
        seen += counts[value]
        if seen >= share * size - 1e-9:
            break
    return value


def paired_difference(differences: Sample, bound: float, *, sequential: bool = False) -> Interval:
    """The mean of differences that lie within plus or minus `bound`.

    A `sequential` interval holds at every look at once, so a run may stop as soon as it excludes
    zero. Small samples get it too: Student's would call three lucky boards a difference.
    """
    counts, size, centre = _summarise(differences)
    if max(map(abs, counts)) > bound:
        raise ValueError(f"a difference lies outside its bound of {bound}")
    if not sequential and size >= _ENOUGH_FOR_STUDENT:
        return mean(counts, (-bound, bound))
    mirrored = {-value: n for value, n in counts.items()}
    return Interval(centre, _floor(counts, bound, centre), -_floor(mirrored, bound, -centre))


def is_settled(differences: Mapping[float, int], bound: float) -> bool:
    """Whether the sequential interval excludes zero. Cheap enough to ask after every board."""
    mirrored = {-value: n for value, n in differences.items()}
    return _refuted(differences, bound, 0.0) or _refuted(mirrored, bound, 0.0)


def _refuted(counts: Mapping[float, int], bound: float, claimed_mean: float) -> bool:
    """Testing by betting (Waudby-Smith and Ramdas, 2024).

    Gamblers bet on each value exceeding the claimed mean. If the claim is true the game is fair,
    whatever the distribution: a rare lost game that outweighs many small gains cannot fool it.
    """
    fair = claimed_mean + bound
    log_wealths = (
        math.fsum(n * math.log(1 - stake + stake * (v + bound) / fair) for v, n in counts.items())
        for stake in _STAKES
    )
    wealth = math.fsum(math.exp(min(log_wealth, 100)) for log_wealth in log_wealths)
    return wealth / len(_STAKES) >= _WEALTH_THAT_REFUTES


def _floor(counts: Mapping[float, int], bound: float, centre: float) -> float:
    """The lowest mean that the gamblers have not refuted."""
    low, high = -bound, centre
    while high - low > bound * 1e-12:
        middle = (low + high) / 2
        low, high = (middle, high) if _refuted(counts, bound, middle) else (low, middle)
    return low


def _summarise(sample: Sample) -> tuple[Mapping[float, int], int, float]:
    counts: Mapping[float, int] = +Counter(sample)
    size = sum(counts.values())
    if size == 0:
        raise ValueError("the sample is empty")
    return counts, size, math.fsum(value * n for value, n in counts.items()) / size


def _student(degrees: int) -> float:
    """The 97.5% point of Student's distribution, by the Cornish-Fisher series."""
    if degrees <= len(_T_FOR_FEW):
        return _T_FOR_FEW[degrees - 1]
    return _Z + 2.37227 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3 + 1.59 / degrees**4
