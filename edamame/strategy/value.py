"""What each ending of a turn is worth: clues to finish when playing alone, else the chance to win.

Chances to win come from a rough model of ordinary turns, solved exactly. It only has to say how
much one more card is worth beside a miss, at each score.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from fallback.search.odds import Reals
from fallback.search.stakes import Stakes, solo_stakes
from fallback.tuning import TUNED, Tuning

from ..game.views import Mode, PastTurn, Timer
from .planning import members

_GOOD_CLUE = 2  # cards


def stakes_for(
    mode: Mode,
    own: int,
    opponent: int,
    history: tuple[PastTurn, ...],
    timer: Timer | None,
    tuning: Tuning = TUNED,
) -> Stakes:
    if timer is not None:
        others = 0 if timer.other_side_done else max(1, timer.agents_left - own)
        stakes = _duet_stakes(own, others, timer.tokens, tuning)
        if timer.clues_left == 1:  # a guess that is put off now must be made in sudden death
            return stakes
        penalty = tuning.duet_assassin_penalty
        return replace(stakes, assassin=tuple(-penalty * chance for chance in stakes.stop))
    if mode == "two-team":
        return _race_stakes(own, max(1, opponent), partial(_race_chance, tuning))
    clues_given = sum(turn.ours for turn in history)
    return solo_stakes(own, opponent, clues_given=clues_given, tuning=tuning)


def either_track(solo: Stakes, race: Stakes, race_share: float) -> Stakes:
    """A mean of both tracks' stakes, each measured in the worth of an average card."""

    def in_cards(stakes: Stakes) -> NDArray[np.float64]:
        rows = np.array([stakes.stop, stakes.neutral, stakes.opponent, stakes.assassin])
        return np.asarray((rows - rows[0, 0]) * (len(stakes.stop) - 1) / (rows[0, -1] - rows[0, 0]))

    mean = (1 - race_share) * in_cards(solo) + race_share * in_cards(race)
    stop, neutral, opponent, assassin = map(tuple, mean.tolist())
    return Stakes(stop, neutral, opponent, assassin)


def planned_stakes(worth_left: Reals, last_clue: bool, tuning: Tuning = TUNED) -> Stakes:
    """Duet's stakes from a plan's worth of each set of agents that this clue may leave."""
    worth = worth_left[::-1]  # by the set that is found
    sizes = members(len(worth).bit_length() - 1).sum(axis=1)
    usual = np.bincount(sizes, worth) / np.bincount(sizes)
    stop = tuple(usual.tolist())
    # What a good clue leaves is what an assassin throws away, however little has been found yet.
    at_stake = float(worth[sizes <= _GOOD_CLUE].max())
    penalty = tuning.last_clue_assassin_penalty if last_clue else tuning.plan_assassin_penalty
    assassin = (-penalty * at_stake,) * len(stop)
    return Stakes(stop, stop, stop, assassin, set_bonus=tuple((worth - usual[sizes]).tolist()))


def doubt_about_partner(history: tuple[PastTurn, ...]) -> float:
    """From 0 to 1: how badly our clues have been read. A missed bonus guess is no misreading."""
    turns = [turn for turn in history if turn.ours and turn.clue]
    misread = sum(turn.missed and turn.hits < turn.number for turn in turns)
    return min(1.0, 2 * misread / (len(turns) + 2))


def _race_stakes(own: int, opponent: int, chance: Callable[[int, int], float]) -> Stakes:
    def after(opponent_left: int) -> tuple[float, ...]:
        if opponent_left == 0:
            return (0.0,) * (own + 1)
        return (*(1 - chance(opponent_left, own - found) for found in range(own)), 1.0)

    return Stakes(after(opponent), after(opponent), after(opponent - 1), after(0))


@lru_cache(maxsize=4096)
def _race_chance(tuning: Tuning, own: int, opponent: int) -> float:
    """The chance that the team to move wins."""
    # A first guess that hits a neutral card hands over the same score, so the two teams' chances
    # at this score depend on each other. A few rounds settle them.
    here = {(own, opponent): 0.5, (opponent, own): 0.5}

    def chance(mover: int, other: int) -> float:
        return here[mover, other] if (mover, other) in here else _race_chance(tuning, mover, other)

    for score in [*here] * 3:
        here[score] = _ordinary_turn(_race_stakes(*score, chance), tuning.opponent_share, tuning)
    return here[own, opponent]


def _duet_stakes(own: int, others: int, tokens: int, tuning: Tuning) -> Stakes:
    after = tuple(_duet_chance(others, own - found, tokens - 1, tuning) for found in range(own + 1))
    return Stakes(after, after, after, (0.0,) * (own + 1))


@lru_cache(maxsize=4096)
def _duet_chance(own: int, others: int, tokens: int, tuning: Tuning) -> float:
    """The chance to win when the side with `own` agents is next to give a clue."""
    if tokens <= 0 or own + others == 0:
        return tuning.sudden_death_hit ** (own + others)
    if own == 0:
        return _duet_chance(others, 0, tokens, tuning)
    return _ordinary_turn(_duet_stakes(own, others, tokens, tuning), 0.0, tuning)


def _ordinary_turn(stakes: Stakes, opponent_share: float, tuning: Tuning) -> float:
    """The worth of a turn by an ordinary team that picks its best number."""
    own = len(stakes.stop) - 1
    best = 0.0
    for number, worst in enumerate(tuning.miss_without_choice[:own], 1):
        # The more sets of cards there are to choose from, the better the best one.
        last_miss = worst / math.comb(own, number) ** (0.5 / max(1, number - 1))
        value, alive = 0.0, 1.0
        for found in range(number):
            miss = last_miss * ((found + 1) / number) ** 1.5
            value += (alive * miss) * (
                tuning.assassin_share * stakes.assassin[found]
                + opponent_share * stakes.opponent[found]
                + (1 - tuning.assassin_share - opponent_share) * stakes.neutral[found]
            )
            alive *= 1 - miss
        best = max(best, value + alive * stakes.stop[number])
    return best
