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

from fallback.lexicon.listener import CAREFUL, OWN
from fallback.search.odds import Reals

from ..game.views import ROLES, CardGroup, Role
from .hints import Hint
from .teammate import Teammate

_ROUNDS = 3
_SCALINGS = 8
_STRONGEST_LINK = 15.0
_TINY = 1e-280
_UNMEANT = 1e-5  # the pull of a card that an exact codemaster would not have counted


class Beliefs:
    def __init__(
        self,
        groups: Sequence[CardGroup],
        hints: Sequence[Hint],
        known: Mapping[str, Role],
        teammate: Teammate,
    ) -> None:
        """`known` holds the cards whose roles are revealed, `groups` all the others."""
        groups = [group for group in groups if group.words]
        # Sorted, so that the order of the cards cannot change a rounding.
        unknown = [word for group in groups for word in sorted(group.words)]
        words = [*unknown, *sorted(set(known) - set(unknown))]
        self._row = {word: row for row, word in enumerate(words)}
        self._teammate, tuning = teammate, teammate.listeners.tuning
        # The opponent's codemaster is a stranger, whoever ours is.
        self._priors = np.tile(Teammate.expected(teammate.listeners).chances, (len(ROLES), 1))
        self._priors[ROLES.index("own")] = teammate.chances
        self._clues = [_Clue(hint, words, teammate) for hint in hints if hint.number > 0]

        ends = np.cumsum([len(group.words) for group in groups])
        self._groups = [
            (slice(end - len(group.words), end), _counts(group)) for group, end in zip(groups, ends)
        ]
        self._possible = np.ones((len(words), len(ROLES)))
        for hint in hints:
            if hint.number == 0:
                links = _by_word(hint, words, -np.inf)[CAREFUL]
                excess = tuning.warning_sharpness * (links.clip(max=_STRONGEST_LINK) - 1)
                self._possible[:, ROLES.index(hint.role)] /= 1 + np.exp(excess)
        for word in words[len(unknown) :]:
            self.assume(word, known[word])

    def assume(self, word: str, role: Role) -> None:
        self._possible[self._row[word]] = [role == other for other in ROLES]

    def teammate(self) -> Teammate:
        """Who our codemaster is, by how its clues have been borne out."""
        kinds = self._explain(self._counted(self._possible))[0]
        return self._teammate.with_chances(kinds[ROLES.index("own")])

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

    def _explain(self, roles: Reals) -> tuple[Reals, list[Reals]]:
        """The chance of each kind of codemaster, by team; and of each story behind each clue.

        A story is a kind of codemaster, and how many of the clue's cards it really points at.
        """
        fits = [clue.fit(roles[:, clue.role]) for clue in self._clues]
        kinds = self._priors + _TINY
        for clue, fit in zip(self._clues, fits):
            evidence = clue.habit * fit.sum(axis=1) / fit.sum()
            if clue.excused:
                evidence[[OWN, CAREFUL]] = evidence.max()
            kinds[clue.role] *= evidence
            kinds[clue.role] /= kinds[clue.role].sum()
        kinds /= kinds.sum(axis=1, keepdims=True)
        return kinds, [
            kinds[clue.role][:, None] * fit / fit.sum(axis=1, keepdims=True)
            for clue, fit in zip(self._clues, fits)
        ]

    def _counted(self, weights: Reals) -> Reals:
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
    """A hint's arithmetic. Arrays are indexed first by the teammate's readers."""

    def __init__(self, hint: Hint, words: Sequence[str], teammate: Teammate) -> None:
        self.hint = hint
        self.role = ROLES.index(hint.role)
        tuning, links = teammate.listeners.tuning, _by_word(hint, words, -np.inf)
        self._visible = np.isfinite(links[CAREFUL])
        known = np.array([hint.card_knowledge.get(word, 1.0) for word in words])
        pulls = np.exp(known * links.clip(-_STRONGEST_LINK, _STRONGEST_LINK))
        pulls += tuning.unseen_link + (1 - known) * math.exp(tuning.unknown_link)
        pulls *= self._visible / pulls.max(axis=1, keepdims=True)
        # How readily each reader would count each card, the first at 1.
        self._pulls = pulls ** teammate.each(tuning.kind_sharpness)[:, None] * self._visible
        real = teammate.each(tuning.kind_reliability)
        real *= 1 - tuning.unknown_clue_loss * (1 - hint.knowledge)
        # How much likelier each reader is to give such a clue, whatever it points at.
        big, odd = (
            tuning.big_number_odds ** max(hint.number - 2, 0),
            tuning.odd_habit_odds**hint.odd,
        )
        self.habit = teammate.each((1.0, big, 1.0, odd))
        # A codemaster chooses a clue that is strong by its own listener, so the clue tells of it.
        strength = np.sort(hint.heard.links)[:, -hint.number :].mean(axis=1)
        lead = (strength - strength[CAREFUL] + tuning.vectors_handicap).clip(-2, 2) * hint.knowledge
        self.habit *= np.exp(teammate.each((0, 0, tuning.vectors_evidence, 0)) * lead)
        foreseen = teammate.foreseen(hint.heard, hint.number)
        if foreseen:
            self._pulls[OWN] = [1.0 if word in foreseen else _UNMEANT for word in words]
            self._pulls[OWN] *= self._visible
            if hint.odd or (hint.number > 1 and not teammate.is_clear(hint.heard, hint.number)):
                self.habit[OWN] = tuning.kind_lapse[OWN]  # our codemaster gives no such clue
        # With a model, a clue whose guesses hit needs no link that the lexicon sees.
        self.excused = not (foreseen or hint.odd or any(role != "own" for _, role in hint.guesses))
        self._others = 1 - np.eye(len(words))  # row c: every card but c
        self._counts = _real_counts(hint.number, real[:, None])
        self._all_sets = np.maximum(set_sums(self._pulls, hint.number), _TINY)

    def fit(self, chance: Reals) -> Reals:
        """How well each story explains the clue, given each card's chance to have the role."""
        share = max(chance[self._visible].sum() / max(self._visible.sum(), 1), 1e-3)
        by_luck = self._all_sets * share ** np.arange(self.hint.number + 1)
        sets = set_sums(self._pulls * chance, self.hint.number)
        return np.asarray(self._counts * sets / by_luck + 1e-100)

    def support(self, chance: Reals, story: Reals) -> Reals:
        """For each card, how much likelier the clue is if the card has the role than if not."""
        without = set_sums((self._pulls * chance)[:, None] * self._others, self.hint.number)
        holding = np.zeros_like(without)
        holding[..., 1:] = self._pulls[..., None] * without[..., :-1]
        weights = story[:, None] / np.maximum(without + chance[:, None] * holding, _TINY)
        gain, rest = ((weights * sets).sum(axis=(0, 2)) for sets in (holding, without))
        return np.asarray(1 + gain / np.maximum(rest, np.maximum(gain * 1e-6, _TINY)))


def _by_word(hint: Hint, words: Sequence[str], absent: float) -> Reals:
    """The hint's links, by reader and word."""
    places = {card: place for place, card in enumerate(hint.heard.cards)}
    links = np.pad(hint.heard.links, ((0, 0), (0, 1)), constant_values=absent)
    return np.asarray(links[:, [places.get(word, -1) for word in words]])


def _real_counts(number: int, real: Reals) -> Reals:
    """The chance that a clue points at 0, 1, ... of its cards, if each has the chance `real`."""
    counts = np.arange(number + 1)
    ways = [math.comb(number, count) for count in counts]
    return np.asarray(ways * real**counts * (1 - real) ** (number - counts))


def set_sums(values: Reals, most: int) -> Reals:
    """Along the last axis, the sum over every set of 0, 1, ... `most` values of their product."""
    sums = np.ones((*values.shape[:-1], most + 1))
    running = values.cumsum(axis=-1)
    for size in range(1, most + 1):
        sums[..., size] = running[..., -1] if size <= values.shape[-1] else 0
        if size < min(most, values.shape[-1]):
            running = (values[..., size:] * running[..., :-1]).cumsum(axis=-1)
    return sums


def _counts(group: CardGroup) -> Reals:
    counts = np.array([group.counts.get(role, 0) for role in ROLES], dtype=float)
    # A test's board may be any size.
    return np.asarray(counts * len(group.words) / max(counts.sum(), 1))
