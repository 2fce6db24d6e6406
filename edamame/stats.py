"""95% intervals, and a test that stays valid however often one looks at it.

scipy is slow to import, so it is imported only when an interval is asked for.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Union

# Values, or how often each value came. Counts keep memory flat and ignore the order of games.
Sample = Union[Iterable[float], Mapping[float, int]]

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
        places = re.search(r"(?<=\.)\d", style)
        if places and self.low < self.high and places[0] < "9":
            ends = {float(f"{end:{style}}".rstrip("%")) for end in (self.low, self.high)}
            if len(ends) == 1:  # rounding would hide its width
                return self.text(style.replace(places[0], str(int(places[0]) + 1)))
        return f"{self.estimate:{style}} ({self.low:{style}} to {self.high:{style}})"


def proportion(successes: int, trials: int) -> Interval:
    """Wilson's interval, which stays sensible at 0 and at 100%."""
    if not 0 <= successes <= trials or trials == 0:
        raise ValueError(f"{successes} of {trials} is not a proportion")
    from scipy.stats import binomtest

    low, high = binomtest(successes, trials).proportion_ci(method="wilson")
    return Interval(successes / trials, float(low), float(high))


def mean(
    sample: Sample, within: tuple[float, float] = (-math.inf, math.inf), *, step: float = 1
) -> Interval:
    """Student's interval, cut to the values that are possible.

    Where all values agree it would be a point, so it allows for others a `step` away: one of
    them, or the three that a sample can miss (the rule of three), whichever is wider.
    """
    from scipy.stats import t

    counts, size, centre = _summarise(sample)
    if size == 1:
        return Interval(centre, *within)
    errors = float(t.ppf(0.975, size - 1))
    variance = math.fsum(n * (value - centre) ** 2 for value, n in counts.items()) / (size - 1)
    margin = errors * math.sqrt(variance / size)
    if len(counts) == 1:
        margin = step * max(errors, 3) / size
    return Interval(centre, max(within[0], centre - margin), min(within[1], centre + margin))


def clustered_share(successes: Sequence[int], trials_each: int) -> Interval:
    """A share of trials that come in groups, such as the games on one board.

    Student's interval over the groups allows for trials that go together. It is too narrow
    when the groups nearly agree, so it is widened to Wilson's where that is wider.
    """
    grouped = mean([count / trials_each for count in successes], (0, 1), step=1 / trials_each)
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
