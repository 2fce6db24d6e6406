"""A guesser's odds on each card's role, from every clue so far and from counting.

A clue for n is taken to be likelier the more strongly it points at some n of its giver's cards.
So an earlier clue that still owes a card keeps pointing, and one that is paid off stops. How
strongly depends on the kind of codemaster, which the revealed cards tell more of with each turn.
The posterior is found by passing messages between the clues and the counts, with no sampling.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from fallback.tuning import CODEMASTERS, TUNED, Tuning

from ..game.views import ROLES, CardGroup, Role
from .hints import Hint

_Reals = NDArray[np.float64]

_ROUNDS = 3
_SCALINGS = 8
_STRONGEST_LINK = 15.0
_TINY = 1e-280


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
        self._tuning = tuning
        self._clues = [_Clue(hint, words, tuning) for hint in hints if hint.number > 0]

        ends = np.cumsum([len(group.words) for group in groups])
        self._groups = [
            (slice(end - len(group.words), end), _counts(group)) for group, end in zip(groups, ends)
        ]
        self._possible = np.ones((len(words), len(ROLES)))
        for hint in hints:
            if hint.number == 0:
                links = np.array([hint.links.get(word, -np.inf) for word in words])
                excess = tuning.warning_sharpness * (links.clip(max=_STRONGEST_LINK) - 1)
                self._possible[:, ROLES.index(hint.role)] /= 1 + np.exp(excess)
        for word in words[len(unknown) :]:
            self.assume(word, known[word])

    def assume(self, word: str, role: Role) -> None:
        self._possible[self._row[word]] = [role == other for other in ROLES]

    def codemaster(self) -> dict[str, float]:
        """The chance that our codemaster is of each kind."""
        kinds = self._explain(self._counted(self._possible))[0]
        return dict(zip(CODEMASTERS, kinds[ROLES.index("own")].tolist()))

    def odds(self) -> dict[str, dict[Role, float]]:
        roles = self._counted(self._possible)
        stories = zip(self._clues, self._explain(roles)[1])
        pointing = [(clue, story) for clue, story in stories if not clue.hint.replaced]
        messages = np.ones((len(pointing), *roles.shape))
        for _ in range(_ROUNDS):
            for message, (clue, story) in zip(messages, pointing):
                elsewhere = roles / message  # what all the other evidence says
                chance = elsewhere[:, clue.role] / elsewhere.sum(axis=1)
                message[:, clue.role] = clue.support(chance, story)
                roles = elsewhere * message
            roles = self._counted(self._possible * messages.prod(axis=0))
        return {word: dict(zip(ROLES, roles[row].tolist())) for word, row in self._row.items()}

    def _explain(self, roles: _Reals) -> tuple[_Reals, list[_Reals]]:
        """The chance of each kind of codemaster, by team; and of each story behind each clue.

        A story is a kind of codemaster, and how many of the clue's cards it really points at.
        """
        fits = [clue.fit(roles[:, clue.role]) for clue in self._clues]
        kinds = np.tile(self._tuning.codemaster_shares, (len(ROLES), 1)) + _TINY
        for clue, fit in zip(self._clues, fits):
            kinds[clue.role] *= fit.sum(axis=1) / fit.sum()
            ambition = max(clue.hint.number - 2, 0)
            kinds[clue.role, CODEMASTERS.index("careful")] *= self._tuning.big_number_odds**ambition
            if clue.hint.odd:
                kinds[clue.role, CODEMASTERS.index("erratic")] *= self._tuning.odd_habit_odds
            kinds[clue.role] /= kinds[clue.role].sum()
        kinds /= kinds.sum(axis=1, keepdims=True)
        return kinds, [
            kinds[clue.role][:, None] * fit / fit.sum(axis=1, keepdims=True)
            for clue, fit in zip(self._clues, fits)
        ]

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


class _Clue:
    """A hint's arithmetic. Arrays are indexed first by the kind of codemaster."""

    def __init__(self, hint: Hint, words: Sequence[str], tuning: Tuning) -> None:
        self.hint = hint
        self.role = ROLES.index(hint.role)
        self._visible = np.array([word in hint.links for word in words])
        self._pulls = pulls(
            np.array([hint.links.get(word, 0.0) for word in words]),
            np.array([hint.card_knowledge.get(word, 1.0) for word in words]),
            tuning,
        )
        self._pulls *= self._visible
        self._others = 1 - np.eye(len(words))  # row c: every card but c
        self._counts = real_counts(hint.number, hint.knowledge, tuning)
        self._all_sets = np.maximum(set_sums(self._pulls, hint.number), _TINY)

    def fit(self, chance: _Reals) -> _Reals:
        """How well each story explains the clue, given each card's chance to have the role."""
        share = max(chance[self._visible].sum() / max(self._visible.sum(), 1), 1e-3)
        by_luck = self._all_sets * share ** np.arange(self.hint.number + 1)
        sets = set_sums(self._pulls * chance, self.hint.number)
        return np.asarray(self._counts * sets / by_luck + 1e-100)

    def support(self, chance: _Reals, story: _Reals) -> _Reals:
        """For each card, how much likelier the clue is if the card has the role than if not."""
        without = set_sums((self._pulls * chance)[:, None] * self._others, self.hint.number)
        holding = np.zeros_like(without)
        holding[..., 1:] = self._pulls[..., None] * without[..., :-1]
        weights = story[:, None] / np.maximum(without + chance[:, None] * holding, _TINY)
        gain, rest = ((weights * sets).sum(axis=(0, 2)) for sets in (holding, without))
        return np.asarray(1 + gain / np.maximum(rest, np.maximum(gain * 1e-6, _TINY)))


def pulls(links: _Reals, knowledge: _Reals, tuning: Tuning) -> _Reals:
    """How readily each kind of codemaster would count each card for a clue, the first at 1."""
    seen = np.exp(knowledge * links.clip(-_STRONGEST_LINK, _STRONGEST_LINK))
    unseen = tuning.unseen_link + (1 - knowledge) * math.exp(tuning.unknown_link)
    pull = seen + unseen
    pull /= pull.max(axis=-1, keepdims=True)
    return np.stack([pull**sharpness for sharpness in tuning.codemaster_sharpness])


def real_counts(number: int, knowledge: float, tuning: Tuning) -> _Reals:
    """For each kind of codemaster, the chance that a clue really points at 0, 1, ... its cards."""
    read = 1 - tuning.unknown_clue_loss * (1 - knowledge)
    real = read * np.array(tuning.codemaster_reliability)[:, None]
    counts = np.arange(number + 1)
    ways = [math.comb(number, count) for count in counts]
    return np.asarray(ways * real**counts * (1 - real) ** (number - counts))


def set_sums(values: _Reals, most: int) -> _Reals:
    """Along the last axis, the sum over every set of 0, 1, ... `most` values of their product."""
    sums = np.ones((*values.shape[:-1], most + 1))
    running = values.cumsum(axis=-1)
    for size in range(1, most + 1):
        sums[..., size] = running[..., -1] if size <= values.shape[-1] else 0
        if size < min(most, values.shape[-1]):
            running = (values[..., size:] * running[..., :-1]).cumsum(axis=-1)
    return sums


def _counts(group: CardGroup) -> _Reals:
    counts = np.array([group.counts.get(role, 0) for role in ROLES], dtype=float)
    # A test's board may be any size.
    return np.asarray(counts * len(group.words) / max(counts.sum(), 1))
