"""The lexicon's listeners, as both seats use them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fallback.lexicon import Lexicon
from fallback.lexicon.listener import CAREFUL, in_fixed_order, knowledge, logits_of, strangers
from fallback.search.odds import Reals

from ..game.views import PastTurn
from ..tuning import Tuning


class Heard(NamedTuple):
    """One clue, as each reader's listener hears it."""

    cards: tuple[str, ...]
    logits: Reals  # by reader and card

    @property
    def order(self) -> list[str]:
        """The careful reader's cards, best first."""
        return [self.cards[card] for card in np.argsort(-self.logits[CAREFUL], kind="stable")]

    @property
    def links(self) -> Reals:
        """Counted from the middle card, so that a strong first card does not hide the second."""
        middle = np.sort(self.logits)[:, (len(self.cards) - 1) // 2, None]
        return np.asarray(self.logits - middle)

    def chances(self, sureness: float = 1.0) -> dict[str, float]:
        """Each card's chance to be the careful reader's first guess."""
        pulls = np.exp(sureness * (self.logits[CAREFUL] - self.logits[CAREFUL].max()))
        return dict(zip(self.cards, (pulls / pulls.sum()).tolist()))


@dataclass(frozen=True)
class Listeners:
    lexicon: Lexicon
    tuning: Tuning

    def hear(self, clue: str, cards: Iterable[str]) -> Heard:
        return _hear(self, clue, frozenset(cards))

    def knowledge(self, word: str) -> float:
        return knowledge(word, self.lexicon, self.tuning)

    def earlier(
        self, history: Sequence[PastTurn], visible: Iterable[str], *, ours: bool
    ) -> Iterator[tuple[PastTurn, Heard]]:
        """One side's clues, the latest first, each heard among the cards that were visible then."""
        cards = set(visible)
        for turn in reversed(history):
            cards.update(word for word, _ in turn.guesses)
            if turn.ours == ours and turn.clue and cards:
                yield turn, self.hear(turn.clue, cards)


@lru_cache(maxsize=256)
def _hear(listeners: Listeners, clue: str, visible: frozenset[str]) -> Heard:
    """Each seat weighs every earlier clue again on each turn."""
    cards, lexicon = in_fixed_order(visible), listeners.lexicon
    logits = logits_of(clue, cards, strangers(lexicon, listeners.tuning), lexicon)
    return Heard(tuple(cards), logits.T.astype(np.float64))
