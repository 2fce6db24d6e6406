"""What the trial of a gate and the trial of `choose_clue` have in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from fallback.errors import InputError

from ..agents import CodemasterAgent
from ..agents.custom import FunctionFailure
from ..agents.policies import KEYLESS, POLICIES
from ..gates import Candidate, ClueLimits, ClueView
from ..settings import Settings
from .cases import RecordedClue

_MOST_FAILURES_IN_A_ROW = 5
_OUTCOMES = {
    "own": "good_cards",
    "assassin": "assassins",
    "neutral": "misses",
    "opponent": "misses",
}


def outcomes(guesses: Iterable[tuple[str, str]] = ()) -> Counter[str]:
    """How many were good cards, assassins and misses."""
    counts = Counter(dict.fromkeys(_OUTCOMES.values(), 0))
    counts.update(_OUTCOMES[role] for _, role in guesses)
    return counts


class Codemasters:
    """Agents with no server, which work out again what a recorded codemaster would offer."""

    def __init__(self, settings: Settings) -> None:
        self._settings = replace(settings.without_servers(), gate=None, choose_clue=None)
        self._agents: dict[Settings, CodemasterAgent] = {}

    def offer(self, clue: RecordedClue) -> tuple[ClueView, list[Candidate], ClueLimits]:
        ours, policy = self._settings, clue.trace.policy
        settings = replace(
            ours,
            policy=policy if policy in POLICIES else KEYLESS.name,
            rules=clue.record.rules,
            max_number=ours.max_number or clue.max_number,
            banned=tuple(clue.settings.get("banned", ours.banned)),
            teammate=clue.settings.get("teammate", ours.teammate),
        )
        if settings not in self._agents:
            self._agents[settings] = CodemasterAgent(settings)
        return self._agents[settings].offer(clue.view, clue.trace.attempts)


class Patience:
    """Put around each call. A function that keeps failing ends the trial, since each may hang."""

    _failures = 0

    def __enter__(self) -> None:
        return None

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._failures = self._failures + 1 if isinstance(error, FunctionFailure) else 0
        if self._failures == _MOST_FAILURES_IN_A_ROW:
            raise InputError(f"{self._failures} times in a row, {error}.") from None
