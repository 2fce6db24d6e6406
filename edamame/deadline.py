"""The one deadline of a decision: made when the move is asked for, and handed down."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

# Seconds kept back from models and from an entrant's code, to fall back and return the move.
LAST_MOMENT = 0.15


@dataclass(frozen=True)
class Deadline:
    start: float
    end: float
    clock: Callable[[], float] = time.monotonic

    @classmethod
    def after(cls, seconds: float, clock: Callable[[], float] = time.monotonic) -> Deadline:
        now = clock()
        return cls(now, now + seconds, clock)

    @property
    def left(self) -> float:
        return max(0.0, self.end - self.clock())

    @property
    def elapsed(self) -> float:
        return self.clock() - self.start

    def within(self, seconds: float) -> Deadline:
        """This deadline, or `seconds` from now if that comes first."""
        return replace(self, end=min(self.end, self.clock() + seconds))

    def sparing(self, seconds: float) -> Deadline:
        """An earlier deadline that leaves time for what must follow, but never over a fifth."""
        return replace(self, end=self.end - min(seconds, (self.end - self.start) / 5))
