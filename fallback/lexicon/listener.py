"""The key-blind listeners: which card a clue suggests, to us and to teammates unlike us."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..text import fold
from ..tuning import SEARCH_TUNING, SearchTuning
from .lexicon import Lexicon, load_lexicon
from .store import Floats
from .teaching import LOOSE, SOURCE, TIE
from .weights import Weights, source_of


class Reader(NamedTuple):
    """A teammate that we may have: a listener, how surely it is followed, and its chance."""

    kind: str  # "own", "careful", "vectors" or "erratic"
    listener: Weights
    sureness: float
    chance: float


# Every list of readers starts with these two.
OWN, CAREFUL = 0, 1


def listen(clue: str, words: Iterable[str], *, lexicon: Lexicon | None = None) -> dict[str, float]:
    """Each word's chance of being guessed first, best first. The keys are the words as given."""
    lexicon = lexicon or load_lexicon()
    cards = in_fixed_order(words)
    if not cards:
        return {}
    logits = lexicon.evidence(cards, [clue]).logits(lexicon.weights)[:, 0].astype(np.float64)
    pulls = np.exp(logits - logits.max())
    return dict(sorted(zip(cards, (pulls / pulls.sum()).tolist()), key=lambda pair: -pair[1]))


@lru_cache(maxsize=16)
def strangers(lexicon: Lexicon, tuning: SearchTuning = SEARCH_TUNING) -> tuple[Reader, ...]:
    """Each teammate that we may have, with its chance when nothing is known of them.

    Our own guesser goes by how surely a link is real. A reader by vectors goes by one source's.
    """
    fused, rest = lexicon.weights, 1 - tuning.like_us
    extra = noted_extra(lexicon, tuning)
    real = {name: fused.get(name, 0.0) + extra.get(name, 0.0) for name in (*fused, *extra)}
    alone = [_by_cosines(lexicon.only(s)) for s in dict.fromkeys(map(source_of, lexicon.tables))]
    each = rest * (1 - tuning.own_share - tuning.erratic_share) / max(len(alone), 1)
    return (
        Reader("own", real, tuning.decisiveness, rest * tuning.own_share),
        Reader("careful", fused, tuning.decisiveness, tuning.like_us),
        *(Reader("vectors", one, tuning.vectors_sureness, each) for one in alone or [fused]),
        Reader("erratic", fused, tuning.erratic_sureness, rest * tuning.erratic_share),
    )


def _by_cosines(lexicon: Lexicon) -> Weights:
    """Word vectors know no direct links, and favour a card that is close to everything."""
    kept = {name for table in lexicon.tables for name in (table, f"{table}.excess")}
    return {name: weight for name, weight in lexicon.weights.items() if name in kept}


def noted_extra(lexicon: Lexicon, tuning: SearchTuning) -> Weights:
    """What the notes add to the fused listener's logit, when the question is if a link is real."""
    return {TIE: tuning.noted_link, LOOSE: tuning.loose_link} if SOURCE in lexicon.sources else {}


def real_chance(links: Floats, tuning: SearchTuning) -> Floats:
    """The chance that a person would accept each link, as our own guesser's listener rates it."""
    return np.asarray(0.5 + 0.5 * np.tanh((links - tuning.even_link) / (2 * tuning.link_spread)))


def link_discounts(cards: Sequence[str], lexicon: Lexicon, tuning: SearchTuning) -> Floats:
    """By card, what to take off its links before `real_chance`."""
    rows = [lexicon.vocabulary.entry(card).rows for card in cards]
    plain = [all(r < len(lexicon.clues) and not lexicon.is_name[r] for r in some) for some in rows]
    return np.where(plain, 0, tuning.name_discount).astype(np.float32)


def knowledge(word: str, lexicon: Lexicon, tuning: SearchTuning = SEARCH_TUNING) -> float:
    """How far the lexicon's view of a word counts, from 0 to 1."""
    return min(lexicon.familiarity(word) / tuning.full_familiarity, 1.0)


def logits_of(
    clue: str, cards: Sequence[str], readers: Sequence[Reader], lexicon: Lexicon
) -> Floats:
    """By card and reader, before each reader's sureness."""
    return lexicon.evidence(cards, [clue]).each_logits([r.listener for r in readers])[:, :, 0]


def in_fixed_order(words: Iterable[str]) -> list[str]:
    """Sorted, so that neither ties nor rounding can reveal the order that the cards came in."""
    if isinstance(words, str):
        raise TypeError("words must be a list of words, not one string")
    return sorted(set(words), key=lambda word: (fold(word), word))
