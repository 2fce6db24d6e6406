"""A matched pair for the two-team track: both seats read by one table of vectors.

The codemaster knows exactly what its guesser will take, so the pair is fast and almost never
misses. Its clues are legal, but at a quick pace a person would not see many of their links.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fallback.errors import InputError
from fallback.lexicon import load_lexicon

from ..engine.players import Job, Player, ViewPlayer
from .vector_pair import VectorCodemaster, VectorGuesser

NAME = "racer"
TABLE = "mpnet"

# The mean clues to finish alone that each floor gives. The `racer` benchmark measures them.
FLOOR_BY_PACE = {2.5: 0.1, 2.75: 0.15, 3.2: 0.2, 3.9: 0.25, 4.8: 0.3, 6.0: 0.36}
# Only so that rounding cannot make the two seats disagree.
_MARGINS = {"neutral": 1e-4, "opponent": 1e-4, "assassin": 1e-4}


@dataclass(frozen=True)
class Racer:
    pace: float = 4.0  # the mean clues that it needs to find nine of the standard words

    @classmethod
    def parse(cls, options: Mapping[str, str]) -> Racer:
        if unknown := [name for name in options if name != "pace"]:
            raise InputError(f"{NAME} takes pace and name, not {unknown[0]}.")
        try:
            pace = float(options.get("pace", cls.pace))
        except ValueError:
            pace = math.nan
        least, most = min(FLOOR_BY_PACE), max(FLOOR_BY_PACE)
        if not least <= pace <= most:
            raise InputError(
                f"{NAME}: pace is the clues that it needs to finish, from {least:g} to {most:g}, "
                f"not {options['pace']!r:.40}."
            )
        return cls(pace)

    @property
    def floor(self) -> float:
        """The cosine that a card must reach to be counted."""
        return float(np.interp(self.pace, list(FLOOR_BY_PACE), list(FLOOR_BY_PACE.values())))

    def details(self, job: Job) -> dict[str, object]:
        """What changes this seat's play, for the head of a results file."""
        return {"partner": NAME, **({"pace": self.pace} if job == "codemaster" else {})}

    def player(self, name: str, job: Job, *_: object) -> Player:
        if job == "guesser":
            return ViewPlayer(VectorGuesser(NAME, _cosines), name)
        return ViewPlayer(VectorCodemaster(NAME, _cosines, self.floor, _MARGINS), name)


def _cosines(cards: Sequence[str], clues: Sequence[str] | None) -> NDArray[np.float32]:
    return load_lexicon().only(TABLE).evidence(cards, clues).cosines[TABLE]
