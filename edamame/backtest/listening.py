"""How well the listener predicts the first guess that was really made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fallback.lexicon import Lexicon
from fallback.lexicon.listener import listen

from ..stats import Interval
from .resampling import Bootstrap, Reals
from .turns import RecordedTurn

_BANDS = 5
_LEAST_CHANCE = 1e-12


class Heard(NamedTuple):
    """The listener's reading of one turn."""

    turn: RecordedTurn
    favourite: str
    confidence: float
    chance_of_guess: float
    knows_clue: bool


@dataclass(frozen=True)
class Band:
    """The turns on which the listener gave its favourite a chance in this range."""

    low: float
    high: float
    turns: int
    predicted: float
    observed: Interval


@dataclass(frozen=True)
class ListenerReport:
    turns: int
    unknown_clues: int
    agreement: Interval
    agreement_by_chance: float
    log_loss: Interval
    log_loss_by_chance: float
    calibration_error: Interval
    calibration: list[Band]
    # How often the first guess is an own card, on turns with labels.
    own_card: Interval | None
    recorded_own_card: Interval | None


def hear(turn: RecordedTurn, lexicon: Lexicon) -> Heard:
    chances = listen(turn.clue, turn.words, lexicon=lexicon)
    favourite, confidence = next(iter(chances.items()))
    return Heard(turn, favourite, confidence, chances[turn.guesses[0]], lexicon.knows(turn.clue))


def listener_report(heard: Sequence[Heard]) -> ListenerReport:
    bootstrap = _bootstrap(heard)
    agreed = np.array([h.favourite == h.turn.guesses[0] for h in heard], np.float64)
    confidence = np.array([h.confidence for h in heard])
    band = np.minimum((confidence * _BANDS).astype(int), _BANDS - 1)
    sizes = np.array([len(h.turn.words) for h in heard])

    def calibration_error(drawn: Reals) -> float:
        return float(np.abs(np.bincount(band, drawn * (agreed - confidence))).sum() / drawn.sum())

    bands = []
    for index in np.unique(band).tolist():
        rows = np.flatnonzero(band == index).tolist()
        observed = _bootstrap([heard[row] for row in rows]).mean(agreed[rows])
        predicted = float(confidence[rows].mean())
        bands.append(Band(index / _BANDS, (index + 1) / _BANDS, len(rows), predicted, observed))

    keyed = [h for h in heard if h.turn.labels]
    return ListenerReport(
        turns=len(heard),
        unknown_clues=sum(not h.knows_clue for h in heard),
        agreement=bootstrap.mean(agreed),
        agreement_by_chance=float((1 / sizes).mean()),
        log_loss=bootstrap.mean(-np.log([max(h.chance_of_guess, _LEAST_CHANCE) for h in heard])),
        log_loss_by_chance=float(np.log(sizes).mean()),
        calibration_error=bootstrap.interval(calibration_error),
        calibration=bands,
        own_card=_own_share(keyed, [h.favourite for h in keyed]),
        recorded_own_card=_own_share(keyed, [h.turn.guesses[0] for h in keyed]),
    )


def _own_share(heard: Sequence[Heard], picks: Sequence[str]) -> Interval | None:
    own = [h.turn.labels[h.turn.words.index(pick)] == "own" for h, pick in zip(heard, picks)]
    return _bootstrap(heard).mean(own) if own else None


def _bootstrap(heard: Sequence[Heard]) -> Bootstrap:
    return Bootstrap([h.turn.game for h in heard])
