"""A guesser's odds on each card's role, from every clue so far and from counting.

A clue for n is taken to be likelier the more strongly it points at some n of its giver's cards.
So an earlier clue that still owes a card keeps pointing, and one that is paid off stops. The
posterior is found by passing messages between the clues and the counts, with no sampling.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fallback.tuning import TUNED, Tuning

from ..game.views import ROLES, CardGroup, Role

_Reals = NDArray[np.float64]

_ROUNDS = 3
_SCALINGS = 8


@dataclass(frozen=True)
class Hint:
    """A clue as evidence: it points at `number` cards of this role. For 0, at none."""

    role: Role
    number: int
    chances: Mapping[str, float]  # the listener's, over the cards visible when it was given


class Beliefs:
    def __init__(
        self,
        groups: Sequence[CardGroup],
        hints: Sequence[Hint],
        known: Mapping[str, Role],
        tuning: Tuning = TUNED,
    ) -> None:
        """`known` holds the cards whose roles are revealed, `groups` all the others."""
        groups = [group for group in groups if group.words]
        # Sorted, so that the order of the cards cannot change a rounding.
        unknown = [word for group in groups for word in sorted(group.words)]
        words = [*unknown, *sorted(set(known) - set(unknown))]
        self._row = {word: row for row, word in enumerate(words)}
        warnings = [hint for hint in hints if hint.number == 0]
        hints = [hint for hint in hints if hint.number > 0]
        self._hints = [(ROLES.index(hint.role), hint.number) for hint in hints]
        self._pulls = [_pulls(hint, words, tuning) for hint in hints]

        ends = np.cumsum([len(group.words) for group in groups])
        self._groups = [
            (slice(end - len(group.words), end), _counts(group)) for group, end in zip(groups, ends)
        ]
        self._possible = np.ones((len(words), len(ROLES)))
        for hint in warnings:
            chances = np.array([hint.chances.get(word, 0.0) for word in words])
            self._possible[:, ROLES.index(hint.role)] /= 1 + tuning.warning_weight * chances
        for word in words[len(unknown) :]:
            self.assume(word, known[word])

    def assume(self, word: str, role: Role) -> None:
        self._possible[self._row[word]] = [role == other for other in ROLES]

    def odds(self) -> dict[str, dict[Role, float]]:
        messages = np.ones((len(self._hints), *self._possible.shape))
        roles = self._counted(self._possible)
        for _ in range(_ROUNDS):
            for message, (role, number), pulls in zip(messages, self._hints, self._pulls):
                elsewhere = roles / message  # what all the other evidence says
                chance = elsewhere[:, role] / elsewhere.sum(axis=1)
                message[:, role] = _support(pulls, chance, number)
                roles = elsewhere * message
            roles = self._counted(self._possible * messages.prod(axis=0))
        return {word: dict(zip(ROLES, roles[row].tolist())) for word, row in self._row.items()}

    def _counted(self, weights: _Reals) -> _Reals:
        """Scale until each card has one role, and each group has its count of each role."""
        roles = weights / weights.sum(axis=1, keepdims=True)
        settled = self._possible.sum(axis=1) == 1
        for rows, counts in self._groups:
            group, fixed = roles[rows], settled[rows]
            free = group[~fixed]
            left = np.maximum(counts - group[fixed].sum(axis=0), 0)
            for _ in range(_SCALINGS if left.any() else 0):
                free *= left / np.maximum(free.sum(axis=0), 1e-300)
                free /= free.sum(axis=1, keepdims=True)
            group[~fixed] = free
        return np.asarray(roles)


def _counts(group: CardGroup) -> _Reals:
    counts = np.array([group.counts.get(role, 0) for role in ROLES], dtype=float)
    # A test's board may be any size.
    return np.asarray(counts * len(group.words) / max(counts.sum(), 1))


def _pulls(hint: Hint, words: Sequence[str], tuning: Tuning) -> _Reals:
    floor, sharpness = tuning.clue_floor, tuning.clue_sharpness
    return np.array(
        [(hint.chances[w] + floor) ** sharpness if w in hint.chances else 0.0 for w in words]
    )


def _support(pulls: _Reals, chance: _Reals, number: int) -> _Reals:
    """For each card, how much likelier the clue is if the card has the role than if it has not."""
    others = pulls * chance * (1 - np.eye(len(pulls)))  # row c: every card but c
    # Sums of products over all sets of k cards, built up one k at a time.
    sets = np.ones((len(pulls), len(pulls) + 1))
    for _ in range(number):
        fewer = sets[:, -1].copy()
        sets[:, 1:] = np.cumsum(others * sets[:, :-1], axis=1)
        sets[:, 0] = 0
    return np.asarray(1 + np.minimum(pulls * fewer / np.maximum(sets[:, -1], 1e-200), 1e6))
