"""Partners that do not think as we do: wordllama's vectors, and chance as the floor."""

from __future__ import annotations

import logging
import random
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fallback.errors import InputError
from fallback.legality import check_clue
from fallback.legality.last_resort import last_resort_clue
from fallback.lexicon import load_lexicon

from ..deadline import Deadline
from ..game.views import ClueView, GuessView, open_clues
from ..trace import Pick, Trace

_Vectors = NDArray[np.float32]

# In cosines: what a target must reach, and by how much it must beat each kind of wrong card.
_FLOOR = 0.2
_MARGINS = {"neutral": 0.04, "opponent": 0.06, "assassin": 0.12}
_MOST_TARGETS = 3
_SHARPNESS = 12
_INSTALL = 'In the folder of Edamame, run: pip install ".[sparring]"'


class RandomGuesser:
    def __init__(self, dice: random.Random) -> None:
        self._dice = dice

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        words = self._dice.sample(view.words, len(view.words))
        chance = min(1, view.left("own") / len(words))
        return _guesses("random", view, [Pick(word, chance, False) for word in words])


class WordLlamaGuesser:
    """Takes the cards nearest to the clue, as many as its number."""

    def __init__(self) -> None:
        _model()

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        clues = [view.clue or ""]
        if view.sudden_death:
            given = [turn.clue for turn in view.history if turn.ours and turn.clue]
            clues = [clue for clue, _ in open_clues(view.history)] or given or clues
        pulls = np.exp(_SHARPNESS * _embed(clues) @ _embed(view.words).T)
        chances = (pulls / pulls.sum(axis=1, keepdims=True)).max(axis=0).tolist()
        picks = [Pick(word, chance, False) for word, chance in zip(view.words, chances)]
        return _guesses("wordllama", view, sorted(picks, key=lambda pick: -pick.confidence))


class WordLlamaCodemaster:
    """Gives the clue that is nearer to the most own cards than to any wrong one."""

    def __init__(self) -> None:
        self._clues, self._vectors = _clue_list()

    def give_clue(self, view: ClueView, deadline: Deadline | None = None) -> Trace:
        own = view.cards("own")
        cosines = dict(zip(view.key, _embed(list(view.key)) @ self._vectors.T))
        bar = np.full(len(self._clues), _FLOOR)
        for word, role in view.key.items():
            if role != "own":
                bar = np.maximum(bar, cosines[word] + _MARGINS[role])
        leads = np.array([cosines[word] - bar for word in own])
        numbers = np.clip((leads > 0).sum(axis=0), 1, _MOST_TARGETS)
        weakest = -np.sort(-leads, axis=0)[numbers - 1, np.arange(len(numbers))]
        given = [turn.clue for turn in view.history if turn.clue]
        for column in np.lexsort((-weakest, -numbers)):
            clue = self._clues[column].upper()
            verdict = check_clue(clue, view.visible)
            if verdict.legal and verdict.certain and clue not in given:
                targets = tuple(own[i] for i in np.argsort(-leads[:, column])[: numbers[column]])
                return Trace("codemaster", "wordllama", "lexicon", clue, len(targets), targets)
        clue = last_resort_clue(own, view.visible, given)
        return Trace("codemaster", "wordllama", "last resort", clue, 1)


def require_wordllama() -> None:
    if find_spec("wordllama") is None:
        raise InputError(f"The wordllama partner needs the sparring extra. {_INSTALL}")


def _guesses(policy: str, view: GuessView, picks: Sequence[Pick]) -> Trace:
    take = len(picks) if view.sudden_death else min(max(1, view.number), len(picks))
    return Trace("guesser", policy, "lexicon", view.clue, view.number, (), tuple(picks), take)


@cache
def _model() -> Any:
    # Its import turns on INFO logging for everyone, unless the root logger has a handler.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    try:
        wordllama = import_module("wordllama")
        # Its wheel holds the tokenizer, but finds it only with its own folder as the cache.
        folder = Path(str(wordllama.__file__)).parent
        return wordllama.WordLlama.load(cache_dir=folder, disable_download=True)
    except Exception as error:
        raise InputError(f"wordllama cannot be loaded ({error}). {_INSTALL}") from None
    finally:
        logging.root.removeHandler(placeholder)


def _embed(words: Sequence[str]) -> _Vectors:
    texts = [word.lower().encode("utf-8", "ignore").decode().strip() or "?" for word in words]
    return np.asarray(_model().embed(texts, norm=True), dtype=np.float32)


@cache
def _clue_list() -> tuple[Sequence[str], _Vectors]:
    """Our lexicon lends it the spellings of familiar words, and nothing of their meanings."""
    clues = load_lexicon().clues
    return clues, _embed(clues)
