"""Who the teammate is: a chance for each kind of reader, which every revealed guess updates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fallback.lexicon.listener import CAREFUL, OWN, Reader, strangers
from fallback.search.odds import Reals

from ..game.views import TEAMMATES, PastTurn
from ..trace import Ranking
from .listening import Heard, Listeners

_ROUNDING = 1e-3

# How our own two seats play: both by the lexicon, both weighing with some model, or otherwise.
Pair = Literal["keyless", "weighing", "other"]


@dataclass(frozen=True)
class Teammate:
    listeners: Listeners
    readers: tuple[Reader, ...]
    pair: Pair = "keyless"

    @classmethod
    def expected(cls, listeners: Listeners, own: float = 0.0, pair: Pair = "keyless") -> Teammate:
        """Before any move: our own other seat with the chance `own`, and otherwise a stranger."""
        readers = strangers(listeners.lexicon, listeners.tuning)
        stranger = cls(listeners, readers, pair)
        chances = (1 - own) * stranger.chances
        chances[OWN] += own
        return stranger.with_chances(chances)

    @property
    def chances(self) -> Reals:
        return np.array([reader.chance for reader in self.readers])

    def by_kind(self) -> dict[str, float]:
        return {kind: sum(r.chance for r in self.readers if r.kind == kind) for kind in TEAMMATES}

    def each(self, by_kind: Sequence[float]) -> Reals:
        """A constant that has a value for each kind, for each reader."""
        return np.array([by_kind[TEAMMATES.index(reader.kind)] for reader in self.readers])

    def mean(self, by_kind: Sequence[float]) -> float:
        return float(self.chances @ self.each(by_kind))

    def with_chances(self, weights: Reals) -> Teammate:
        chances = ((weights + 1e-300) / (weights + 1e-300).sum()).tolist()
        readers = (reader._replace(chance=chance) for reader, chance in zip(self.readers, chances))
        return replace(self, readers=tuple(readers))

    def foreseen(self, heard: Heard, number: int) -> list[str]:
        """The cards that our own guesser takes for a clue, or none if a model would choose them.

        It goes by the links that are likeliest to be real, and needs a model only where the
        lexicon sees too few of those.
        """
        if self.pair == "other" or (self.pair == "weighing" and not self.is_clear(heard, number)):
            return []
        best = np.argsort(-heard.logits[OWN], kind="stable")[: max(number, 0)]
        return [heard.cards[card] for card in best]

    def ranking(self, clue: str, cards: Iterable[str]) -> Ranking:
        """The cards, best first, as our own guesser reads if it is expected, else a careful one."""
        heard = self.listeners.hear(clue, cards)
        reader = OWN if self.readers[OWN].chance > self.readers[CAREFUL].chance else CAREFUL
        order = np.argsort(-heard.logits[reader], kind="stable")
        return Ranking.by_lexicon([heard.cards[card] for card in order])

    def is_clear(self, heard: Heard, number: int) -> bool:
        """Do so many cards have a link that a number may count?"""
        least = self.listeners.tuning.least_link - _ROUNDING
        return bool((heard.logits[OWN] >= least).sum() >= number)

    def after_guesses(self, turns: Iterable[tuple[PastTurn, Heard]]) -> Teammate:
        chances = self.chances
        for turn, heard in turns:
            chances = chances * self.likelihood(turn, heard)
            chances /= chances.sum()
        return self.with_chances(chances)

    def likelihood(self, turn: PastTurn, heard: Heard) -> Reals:
        """Each reader's chance of this turn's guesses. One past the number may be for any clue."""
        logits = heard.logits * np.array([[reader.sureness] for reader in self.readers])
        pulls = np.exp((logits - logits.max(axis=1, keepdims=True)).clip(-30))
        lapse = self.each(self.listeners.tuning.kind_lapse)
        if foreseen := self.foreseen(heard, turn.number):
            pulls[OWN, [card not in foreseen for card in heard.cards]] = 1e-300
        else:
            lapse[OWN] = lapse[CAREFUL]
        chance = np.ones(len(pulls))
        for taken, (word, role) in enumerate(dict(turn.guesses[: max(turn.number, 0)]).items()):
            card = heard.cards.index(word)
            meant = pulls[:, card] / pulls.sum(axis=1)
            if role == "own" and not foreseen:  # a model may have seen a link that we cannot
                meant[[OWN, CAREFUL]] = meant.max()
            chance *= (1 - lapse) * meant + lapse / (len(heard.cards) - taken)
            pulls[:, card] = 0
        return chance
