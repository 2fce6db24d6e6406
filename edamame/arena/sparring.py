"""Partners that do not think as we do: wordllama's vectors, and chance as the floor."""

from __future__ import annotations

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fallback.errors import InputError
from fallback.lexicon import load_lexicon

from ..deadline import Deadline
from ..engine.players import Job, Player, ViewPlayer
from ..game.views import GuessView
from ..trace import Pick, Trace
from .vector_pair import VectorCodemaster, VectorGuesser, guess_in_order

_Vectors = NDArray[np.float32]

# In cosines: what a target must reach, and by how much it must beat each kind of wrong card.
_FLOOR = 0.2
_MARGINS = {"neutral": 0.04, "opponent": 0.06, "assassin": 0.12}
_MOST_TARGETS = 3
_INSTALL = 'In the folder of Edamame, run: pip install ".[sparring]"'


@dataclass(frozen=True)
class Sparring:
    kind: str  # "wordllama" or "random"

    @classmethod
    def parse(cls, kind: str, options: Mapping[str, str]) -> Sparring:
        if options:
            raise InputError(f"{kind} takes no option but name, so not {next(iter(options))}.")
        if kind == "wordllama" and find_spec("wordllama") is None:
            raise InputError(f"The wordllama partner needs the sparring extra. {_INSTALL}")
        return cls(kind)

    def details(self, job: Job) -> dict[str, object]:
        """What changes this seat's play, for the head of a results file."""
        if self.kind == "wordllama":
            return {"partner": self.kind, "version": version("wordllama")}
        if job == "codemaster":
            raise InputError("random only guesses. Give it a guesser's seat, as in -g random.")
        return {"partner": self.kind}

    def player(self, name: str, job: Job, dice: random.Random) -> Player:
        agent = RandomGuesser(dice) if self.kind == "random" else _wordllama_agent(job)
        return ViewPlayer(agent, name)


class RandomGuesser:
    def __init__(self, dice: random.Random) -> None:
        self._dice = dice

    def plan(self, view: GuessView, deadline: Deadline | None = None) -> Trace:
        words = self._dice.sample(view.words, len(view.words))
        chance = min(1, view.left("own") / len(words))
        return guess_in_order("random", view, [Pick(word, chance, False) for word in words])


def _wordllama_agent(job: Job) -> VectorCodemaster | VectorGuesser:
    # Loaded here, so that no move's clock pays for it.
    if job == "guesser":
        _model()
        return VectorGuesser("wordllama", _cosines)
    _clue_vectors()
    return VectorCodemaster("wordllama", _cosines, _FLOOR, _MARGINS, _MOST_TARGETS)


def _cosines(cards: Sequence[str], clues: Sequence[str] | None) -> _Vectors:
    return _embed(cards) @ (_clue_vectors() if clues is None else _embed(clues)).T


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
def _clue_vectors() -> _Vectors:
    """Our lexicon lends it the spellings of familiar words, and nothing of their meanings."""
    return _embed(load_lexicon().clues)
