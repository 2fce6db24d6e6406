"""A model's guesses beside the lexicon's odds: how far to trust it, and what the two say together.

A trusted model leads. The lexicon may order the cards that it is about as sure of, and speak up
for one that it doubts, but it adds no card and holds back none that the model is sure of. A model
loses that trust by the game's moves, or by a reply that is plainly poor.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from fallback.tuning import Tuning

from ..game.views import GuessView, Role, open_clues
from ..trace import Pick
from .guessing import has_usable_number
from .hints import Hint

# What a pick is taken to claim when its own figure says nothing: in the number, and beyond it.
_PLAIN_PICK, _SPARE_PICK = 0.8, 0.3
_UNNAMED = 0.1
_BOASTFUL = 0.9
_PLACE_COST = 0.1  # logits, so that the model's order settles what nothing else does
_LEXICON_RANGE = (0.1, 0.98)  # it misses too many links to rule a card out


class Advice:
    def __init__(
        self,
        view: GuessView,
        stated: Sequence[Pick],
        hints: Sequence[Hint],
        lexicon_record: float,
        tuning: Tuning,
    ) -> None:
        """`lexicon_record`, from 0 to 1, is how well the lexicon has read this codemaster."""
        self._tuning = tuning
        self._record = lexicon_record
        ours = [hint for hint in hints if hint.role == "own" and hint.number]
        self._fresh = ours[0] if ours and view.clue and not view.none_of_ours else None
        self._card_knowledge = ours[0].card_knowledge if ours else {}
        # The clues that are being answered, without which the lexicon has nothing to add.
        answered = [self._fresh] if self._fresh else ours
        self._clue_knowledge = min((hint.knowledge for hint in answered), default=0.0)

        number = view.number if has_usable_number(view) else len(stated)
        owed = sum(count for _, count in open_clues(view.history))
        boastful = sum(pick.confidence >= _BOASTFUL for pick in stated) > number + owed + 1
        silent = not any(pick.confidence for pick in stated)
        self._places = {pick.word: place for place, pick in enumerate(stated)}
        self._counted = {pick.word for pick in stated[:number] if has_usable_number(view)}
        self._stated = {pick.word: pick.confidence for pick in stated}
        for place, word in enumerate(self._stated):
            if silent or (boastful and place >= number):
                self._stated[word] = _PLAIN_PICK if word in self._counted else _SPARE_PICK

        odds = tuning.model_odds * math.prod(_record_of(hint, tuning) for hint in ours)
        if boastful:
            odds *= tuning.poor_reply_odds
        if self._overlooks_the_obvious():
            odds *= tuning.poor_reply_odds
        self.trust = odds / (1 + odds)
        self.trusted = self.trust >= 0.5

    def choices(self, left: Sequence[str]) -> list[str]:
        """The cards that may be guessed next."""
        if not self.trusted:
            return list(left)
        named = [word for word in left if word in self._stated]
        surest = max((self._stated[word] for word in named), default=0.0)
        return [word for word in named if self._stated[word] >= surest - self._tuning.model_leeway]

    def insists_on(self, word: str) -> bool:
        return self.trusted and self._stated.get(word, 0.0) >= self._tuning.sure_confidence

    def pooled(self, word: str, odds: Mapping[Role, float]) -> Mapping[Role, float]:
        """The lexicon's odds on a card, with its chance to be ours moved toward the model's."""
        if not 1e-12 < odds["own"] < 1 - 1e-12:  # counting has settled it
            return odds
        tuning = self._tuning
        model = _logit(self._stated.get(word, min(_UNNAMED, *self._stated.values())))
        model -= _PLACE_COST * self._places.get(word, 0)
        model += self.trust * tuning.counted_card_logits * (word in self._counted)
        gap = _logit(min(max(odds["own"], _LEXICON_RANGE[0]), _LEXICON_RANGE[1])) - model
        say = tuning.lexicon_say * (1 - self.trust)
        say = max(say, tuning.lexicon_support) if gap > 0 else say
        say *= self._record * self._clue_knowledge * self._card_knowledge.get(word, 1.0)
        own = 1 / (1 + math.exp(-model - say * gap))
        scale = (1 - own) / (1 - odds["own"])
        return {role: own if role == "own" else chance * scale for role, chance in odds.items()}

    def _overlooks_the_obvious(self) -> bool:
        """It leaves out a card with a clear link, for one with none that it is not sure of."""
        hint, (first, confidence) = self._fresh, next(iter(self._stated.items()))
        if hint is None or confidence >= self._tuning.sure_confidence:
            return False
        favourite = max(hint.links, key=hint.links.__getitem__)
        return (
            favourite not in self._stated
            and hint.knowledge == 1
            and not {first, favourite} & set(hint.card_knowledge)
            and hint.links[favourite] - hint.links[first] >= self._tuning.clear_link
        )


def _record_of(hint: Hint, tuning: Tuning) -> float:
    """How much likelier a turn's guesses are from a strong model than from a weak one.

    Only a guess that the lexicon would not have made tells anything, since that was the model's.
    """
    odds, links = 1.0, dict(hint.links)
    for place, (word, role) in enumerate(hint.guesses[: hint.number]):
        link = links.pop(word, 0.0)
        best = max(links.values(), default=link)
        if best - link >= 1:
            if role == "own":
                odds *= tuning.own_way_hit_odds
            else:  # even a strong model misses later cards, and where no card has a clear link
                blame = hint.knowledge * min(max(best, 0) / tuning.clear_link, 1) / (place + 1)
                odds *= tuning.own_way_miss_odds**blame
    return odds


def _logit(chance: float) -> float:
    chance = min(max(chance, 0.005), 0.995)
    return math.log(chance / (1 - chance))
