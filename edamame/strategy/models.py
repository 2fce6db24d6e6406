"""A model's reply as one more listener, which is fused with the lexicon's in one way."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from fallback.lexicon.listener import OWN
from fallback.search.odds import Reals

from ..game.views import GuessView, Role, open_clues
from ..trace import Pick
from ..tuning import Tuning
from .guessing import has_usable_number
from .hints import Hint
from .teammate import Teammate

_Logits = TypeVar("_Logits", float, Reals)


def fused(model: _Logits, lexicon: _Logits, say: _Logits) -> _Logits:
    """`say` is the lexicon's share, from 0 to 1."""
    return model + say * (lexicon - model)


def order_logits(order: Sequence[str], cards: Sequence[str], tuning: Tuning) -> Reals:
    """A model that ranks the cards gives no odds, so each place is worth a fixed step."""
    places = {card: place for place, card in enumerate(order[: tuning.telling_places])}
    steps = [tuning.telling_places - places.get(card, tuning.telling_places) for card in cards]
    return np.asarray(tuning.place_logits * np.array(steps), float)


class StatedOdds:
    """A guessing model's log-odds that each card is ours, and the lexicon's say beside them."""

    def __init__(
        self, view: GuessView, stated: Sequence[Pick], hints: Sequence[Hint], teammate: Teammate
    ) -> None:
        self._tuning = tuning = teammate.listeners.tuning
        number = view.number if has_usable_number(view) else 0
        counted = teammate.mean(tuning.kind_counted_logits)
        self._counted = {pick.word: counted for pick in stated[:number]}
        claims = _claims(view, stated, number, tuning)
        self._unnamed = _logit(min(tuning.unnamed_claim, *claims))
        self._logits = {
            # The small step lets the model's order settle what nothing else does.
            pick.word: _logit(claim) - 0.1 * place
            for place, (pick, claim) in enumerate(zip(stated, claims))
        }
        ours = [hint for hint in hints if hint.role == "own" and hint.number]
        fresh = ours[:1] if view.clue and not view.none_of_ours else []
        # The model is a player too. Its misses, and its first pick now, show if it is erratic.
        odds = tuning.model_odds * math.prod(_care(hint, stated[0].word, tuning) for hint in fresh)
        for hint in ours:
            missed = [word for word, role in hint.guesses[: hint.number] if role != "own"]
            odds *= math.prod(_care(hint, word, tuning) for word in missed)
        say = fused(teammate.mean(tuning.kind_lexicon_say), 1.0, 1 / (1 + odds))
        self._say = say * min((hint.knowledge for hint in fresh or ours), default=0.0)
        # The chance that the clue is our own codemaster's, who meant the lexicon to read it.
        foreseen = any(teammate.foreseen(hint.heard, number) for hint in fresh)
        self._unneeded = teammate.readers[OWN].chance * foreseen
        self._card_knowledge = ours[0].card_knowledge if ours else {}

    def beside(self, word: str, odds: Mapping[Role, float], *, extra: bool) -> Mapping[Role, float]:
        """The lexicon's odds on a card, with its chance to be ours fused with the model's.

        For an `extra` guess, past the number, the number vouches for nothing and the lexicon
        may only add doubt.
        """
        if not 1e-12 < odds["own"] < 1 - 1e-12:  # counting has settled it
            return odds
        lexicon = _logit(
            min(max(odds["own"], self._tuning.lexicon_floor), self._tuning.lexicon_ceiling)
        )
        say = self._say * self._card_knowledge.get(word, 1.0)
        model = self._logits.get(word, self._unnamed) + self._counted.get(word, 0.0) * (not extra)
        own = 1 / (1 + math.exp(-fused(model, min(model, lexicon) if extra else lexicon, say)))
        own = fused(own, odds["own"], self._unneeded)
        scale = (1 - own) / (1 - odds["own"])
        return {role: own if role == "own" else chance * scale for role, chance in odds.items()}


def _claims(view: GuessView, stated: Sequence[Pick], number: int, tuning: Tuning) -> list[float]:
    """Its confidences, unless they are all alike, or it is sure of too many cards."""
    owed = sum(count for _, count in open_clues(view.history))
    boastful = (
        sum(p.confidence >= tuning.boastful_claim for p in stated)
        > (number or len(stated)) + owed + 1
    )
    figures = {pick.confidence for pick in stated}
    if figures == {0} or (len(figures) == 1 and len(stated) > number > 0):
        return [
            tuning.plain_claim if place < number else tuning.spare_claim
            for place in range(len(stated))
        ]
    return [
        tuning.spare_claim if boastful and place >= number else pick.confidence
        for place, pick in enumerate(stated)
    ]


def _care(hint: Hint, word: str, tuning: Tuning) -> float:
    """At most 1: how much likelier a careful player is to pick this card than a random one is."""
    chances = hint.heard.chances()
    for earlier, _ in hint.guesses:
        if earlier == word:
            break
        chances.pop(earlier, None)
    if word not in chances:
        return 1.0
    by_luck = sum(chances.values()) / len(chances)
    ratio = min(fused(chances[word] / by_luck, 1.0, tuning.model_lapse), 1.0)
    return float(ratio ** (hint.knowledge * hint.card_knowledge.get(word, 1.0)))


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.005), 0.995)
    return math.log(chance / (1 - chance))
