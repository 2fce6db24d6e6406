"""The key-blind listener: which card a clue suggests, to us and to partners unlike us."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..search.odds import Reading
from ..text import fold
from ..tuning import TUNED, Tuning
from .evidence import Weights
from .lexicon import Lexicon, load_lexicon
from .store import Floats
from .weights import source_of

__all__ = ["Partner", "Reading", "decisiveness", "knowledge", "listen", "partners", "readings"]


class Partner(NamedTuple):
    """One way of reading clues, and the chance that the teammate reads them that way."""

    share: float
    weights: Weights


def listen(clue: str, words: Iterable[str], *, lexicon: Lexicon | None = None) -> dict[str, float]:
    """Each word's chance of being guessed first, best first. The keys are the words as given."""
    lexicon = lexicon or load_lexicon()
    cards = _in_fixed_order(words)
    return _chances(cards, lexicon.evidence(cards, [clue]).logits(lexicon.weights))


def readings(
    clue: str,
    words: Iterable[str],
    *,
    doubt: float = 0.0,
    lexicon: Lexicon | None = None,
    tuning: Tuning = TUNED,
) -> list[Reading]:
    """The ways a partner may read the clue, as the search assumes them; the fused one is first.

    `doubt`, from 0 to 1, says how badly the partner has been misreading us.
    """
    lexicon = lexicon or load_lexicon()
    cards = _in_fixed_order(words)
    evidence = lexicon.evidence(cards, [clue])
    return [
        Reading(partner.share, _chances(cards, evidence.logits(partner.weights)))
        for partner in partners(lexicon, doubt, tuning)
    ]


def partners(lexicon: Lexicon, doubt: float, tuning: Tuning = TUNED) -> list[Partner]:
    """The fused listener, then each source alone: a clue must suit them all to score well."""
    if not 0 <= doubt <= 1:
        raise ValueError(f"doubt must be from 0 to 1, not {doubt}")
    mixture = [Partner(1.0, lexicon.weights)]
    if len(lexicon.sources) > 1:
        # A source of ties alone reads only the words that it lists, so it is no whole partner. Its
        # small share favours a clue that is listed for its targets, which strangers rarely miss.
        whole = set(map(source_of, lexicon.tables))
        shares = {s: 1.0 if s in whole else tuning.ties_alone for s in lexicon.sources}
        like_us = tuning.like_us * (1 - tuning.doubt_shift * doubt)
        scale = (1 - like_us) / sum(shares.values())
        mixture = [Partner(like_us, lexicon.weights)]
        mixture += [Partner(scale * share, lexicon.only(s).weights) for s, share in shares.items()]
    sharpness = decisiveness(doubt, tuning)
    return [
        Partner(share, {name: sharpness * weight for name, weight in weights.items()})
        for share, weights in mixture
    ]


def decisiveness(doubt: float, tuning: Tuning = TUNED) -> float:
    """The factor on every logit of a partner's reading."""
    return tuning.decisiveness * (1 - tuning.doubt_blur * doubt)


def knowledge(word: str, lexicon: Lexicon, tuning: Tuning = TUNED) -> float:
    """How far the lexicon's reading of a word counts, from 0 to 1."""
    return min(lexicon.familiarity(word) / tuning.full_familiarity, 1.0)


def _in_fixed_order(words: Iterable[str]) -> list[str]:
    """Sorted, so that neither ties nor rounding can reveal the order that the cards came in."""
    if isinstance(words, str):
        raise TypeError("words must be a list of words, not one string")
    return sorted(set(words), key=lambda word: (fold(word), word))


def _chances(cards: Sequence[str], logits: Floats) -> dict[str, float]:
    if not cards:
        return {}
    pulls = np.exp(logits[:, 0].astype(np.float64) - logits.max())
    return dict(sorted(zip(cards, (pulls / pulls.sum()).tolist()), key=lambda pair: -pair[1]))
