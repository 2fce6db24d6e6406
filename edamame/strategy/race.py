"""What each ending of a turn is worth, by the count of cards left and by each team's pace.

Alone, that is the clues to finish. In a race or a Duet, it is the chance to win.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from fallback.search.odds import Reals
from fallback.search.stakes import Stakes

from ..game.views import TEAMMATES, PastTurn, Timer
from ..tuning import Tuning

TURNS = 12  # the turns that a race looks ahead

_FULL_HAND = 9


@dataclass(frozen=True)
class Race:
    """The opponent, as far as its turns have shown it."""

    left: int
    pace_chances: Reals  # for each of `tuning.paces`
    tuning: Tuning

    @classmethod
    def so_far(cls, history: Sequence[PastTurn], left: int, tuning: Tuning) -> Race:
        chances, then = np.ones(len(tuning.paces)), max(1, left)
        for turn in reversed(history):
            theirs = "opponent" if turn.ours else "own"
            then += sum(role == theirs for _, role in turn.guesses)
            if not turn.ours:
                chances *= [_finds(pace, then, tuning)[turn.hits] for pace in tuning.paces]
                chances /= chances.sum()
        return cls(max(1, left), chances / chances.sum(), tuning)

    def finishing_after(self, given_away: int = 0) -> Reals:
        """Our chance to win if we finish in 0, 1, 2, ... more turns. The opponent moves next."""
        left, tuning = self.left - given_away, self.tuning
        if left == 0:
            return np.zeros(TURNS + 1)
        done = self.pace_chances @ [_finishes(pace, left, tuning) for pace in tuning.paces]
        # However the race stands, a quicker finish is better.
        return np.asarray((1 - done.cumsum()) * (1 - tuning.haste) + tuning.haste * _SOONER)

    def stakes(self, own: int, pace: float) -> Stakes:
        ours = np.array([_finishes(round(pace, 1), n, self.tuning) for n in range(own, -1, -1)])
        stop, helped = (tuple((ours @ self.finishing_after(n)).tolist()) for n in (0, 1))
        return Stakes(stop, stop, helped, (0.0,) * (own + 1), self.tuning.clue_worth)


_SOONER = np.linspace(1, 0, TURNS + 1)


def duet_stakes(own: int, timer: Timer, tuning: Tuning) -> Stakes:
    """At a careful teammate's pace, whoever it is: a gloomier one would call for blind guesses."""
    others = 0 if timer.other_side_done else max(1, timer.agents_left - own)
    pace = tuning.kind_pace[TEAMMATES.index("careful")]
    after = tuple(
        _duet_chance(others, own - found, timer.tokens - 1, pace, tuning)
        + tuning.agent_worth * found
        for found in range(own + 1)
    )
    fatal = (-tuning.duet_assassin_penalty,) * len(after)
    return Stakes(after, after, after, fatal, tuning.clue_worth)


def on_either_track(solo: Stakes, race: Stakes, race_share: float) -> Stakes:
    """A mean of both tracks' stakes, in clues. A miss is a stranger's, so it costs as if alone."""

    def mean(alone: Sequence[float], racing: Sequence[float]) -> Reals:
        shares = np.array([1 - race_share, race_share / race.clue_worth])
        return np.asarray(shares @ np.array([alone, racing]))

    moved = with_stops(solo, mean(solo.stop, race.stop))
    return replace(moved, set_bonus=tuple(mean(solo.set_bonus, race.set_bonus).tolist()))


def with_stops(stakes: Stakes, stop: Reals) -> Stakes:
    """The same cost of each miss, from another worth of stopping."""
    misses = np.array([stakes.neutral, stakes.opponent, stakes.assassin]) + stop - stakes.stop
    neutral, opponent, assassin = map(tuple, misses.tolist())
    return Stakes(tuple(stop.tolist()), neutral, opponent, assassin, stakes.clue_worth)


@lru_cache(maxsize=1024)
def _finds(pace: float, left: int, tuning: Tuning) -> Reals:
    """The chance that a turn finds 0, 1, ... `left` cards. Fewer cards offer fewer good sets."""
    usual = 1 + (pace - 1) * min(left / _FULL_HAND, 1) ** 0.5
    counts = np.arange(1, left + _FULL_HAND)
    shape = np.exp(-0.5 * ((counts - usual) / (tuning.pace_spread * usual)) ** 2) + 1e-3 / counts**2
    blank = min(tuning.blank_turns / pace**4, 0.9)
    return np.append(
        blank, (1 - blank) * np.bincount(counts.clip(max=left), shape)[1:] / shape.sum()
    )


@lru_cache(maxsize=1024)
def _finishes(pace: float, left: int, tuning: Tuning) -> Reals:
    """The chance to finish in just 0, 1, ... TURNS turns. The rest meet the assassin or run on."""
    chances = np.zeros(TURNS + 1)
    if left == 0:
        chances[0] = 1
        return chances
    blank, *finds = _finds(pace, left, tuning)
    onward = np.dot(finds, [_finishes(pace, rest, tuning) for rest in range(left - 1, -1, -1)])
    for turn in range(TURNS):
        chances[turn + 1] = onward[turn] + blank * (1 - tuning.fatal_blanks) * chances[turn]
    return chances


@lru_cache(maxsize=16384)
def _duet_chance(own: int, others: int, tokens: int, pace: float, tuning: Tuning) -> float:
    """The chance to win when the side with `own` agents is next to give a clue."""
    if tokens <= 0 or own + others == 0:
        return tuning.unclued_hit ** (own + others)
    if own == 0:
        return _duet_chance(others, 0, tokens, pace, tuning)
    finds = _finds(pace, own, tuning).tolist()
    return float(
        sum(
            p * _duet_chance(others, own - n, tokens - 1, pace, tuning) for n, p in enumerate(finds)
        )
    )
