"""Each proposal in stored games, with all that a gate was given and what came of it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from fallback.errors import found_in

from ..agents import CodemasterAgent
from ..agents.policies import KEYLESS, policy_named
from ..arena.results import Results, holds_results
from ..engine.players import side_of
from ..engine.record import Move, Record
from ..engine.record_file import parse_record, stored_games
from ..game.views import ClueView, Role
from ..gates import ClueLimits, Decision, Proposal, reject
from ..gates.legal import Key
from ..settings import Settings
from ..trace import READINGS, Attempt, Trace
from ..warn import Warn, warn

_UNCLEARED = ("Not a legal clue", "Not surely a legal clue")


@dataclass(frozen=True)
class Case:
    """One proposal. `gate(*case.arguments)` calls a gate as the case's policy does."""

    seed: int | str
    turn: int
    seat: str
    player: str
    policy: str
    source: str  # "primary", "backup", "lexicon", "last resort" or "entrant"
    proposal: Proposal
    key: Key
    limits: ClueLimits
    rankings: tuple[tuple[str, ...], ...]
    pace: int
    decision: Decision  # as it was recorded
    vetoed: bool  # the gate passed it, and the lexicon's veto then rejected it
    played: bool
    guesses: tuple[tuple[str, Role], ...]  # those that it drew, if it was played
    view: ClueView = field(repr=False)  # without the teammate's chances, which no record keeps

    @property
    def arguments(self) -> tuple[Any, ...]:
        names = policy_named(self.policy).gate_arguments
        return tuple(getattr(self, name) for name in names or ("proposal", "key", "limits"))

    def __str__(self) -> str:
        said = f"{self.proposal.clue.upper()} {self.proposal.number}"
        return f"seed {self.seed}, turn {self.turn}, {self.source}: {said}"


@dataclass(frozen=True)
class RecordedClue:
    """One clue of Edamame's, with what its codemaster saw and what came of it."""

    record: Record
    move: Move
    trace: Trace
    turn: int
    view: ClueView
    settings: Mapping[str, Any]  # the codemaster's, which a saved game does not keep
    guesses: tuple[tuple[str, Role], ...]

    @property
    def player(self) -> str:
        return self.record.seats[self.move.seat].name

    @property
    def max_number(self) -> int | None:
        most = self.settings.get("max_number") or policy_named(self.trace.policy).max_number
        if most and not self.settings:  # a saved game shows its cap only by what was played
            return max([most, *(m.number for m in self.record.moves if m.seat == self.move.seat)])
        return most


def recorded_cases(path: str | os.PathLike[str], *, warn: Warn = warn) -> Iterator[Case]:
    """From an arena's results or a saved game, one game at a time. Raises InputError."""
    for clue in recorded_clues(Path(path), warn):
        yield from cases_of(clue)


def recorded_clues(path: Path, warn: Warn) -> Iterator[RecordedClue]:
    for record, details in _games(path, warn):
        for before, move, _ in record.replay():
            if move.trace and move.trace.seat == "codemaster":
                turn, view = len(before.turns), before.clue_view()
                guessed = record.game.turns[turn].guesses if move.kind == "clue" else ()
                guesses = tuple((guess.word, view.key[guess.word]) for guess in guessed)
                settings = details.get(side_of(move.seat), {})
                yield RecordedClue(record, move, move.trace, turn + 1, view, settings, guesses)


def _games(path: Path, warn: Warn) -> Iterator[tuple[Record, dict[str, Mapping[str, Any]]]]:
    """Each with the settings of each side's codemaster, which a saved game does not keep."""
    if holds_results(path):
        results = Results([path], warn)
        for fixture, record in results.games():
            seating, teams = results.setup.seating(fixture), results.setup.teams
            yield record, {s: teams[t].details.get("codemaster", {}) for s, t in seating.items()}
        return
    for number, data in enumerate(stored_games(path, warn), 1):
        with found_in(f"{path}: game {number}"):
            record = parse_record(data)
        yield record, {}


def cases_of(clue: RecordedClue) -> Iterator[Case]:
    record, trace, view, most = clue.record, clue.trace, clue.view, clue.max_number
    policy = policy_named(trace.policy)
    limits = ClueLimits(
        rules=record.rules,
        failed=_keyless().limits(policy, view).failed,  # with those that the teammate misread
        banned=tuple(clue.settings.get("banned", ())),
        also_visible=view.also_visible,
        least_number=min(view.least_number, most or view.least_number),
        max_number=most,
    )
    for attempt in trace.attempts:
        if attempt.proposal is None:
            continue
        decision = attempt.decision or reject(attempt.fault)
        passed = decision.verdict != "reject"
        played = passed and attempt.source == trace.source and clue.move.kind == "clue"
        refereed = record.rules == "table" and not decision.reason.startswith(_UNCLEARED)
        yield Case(
            record.seed,
            clue.turn,
            clue.move.seat,
            clue.player,
            trace.policy,
            attempt.source,
            attempt.proposal,
            view.key,
            replace(limits, cleared=(attempt.proposal.clue,)) if refereed else limits,
            _rankings(attempt, listeners_only="rankings" in policy.gate_arguments),
            view.pace,
            decision,
            vetoed=not passed and decision.reason.startswith("Vetoed"),
            played=played,
            guesses=clue.guesses if played else (),
            view=view,
        )


@cache
def _keyless() -> CodemasterAgent:
    return CodemasterAgent(Settings(policy=KEYLESS.name))


def _rankings(attempt: Attempt, *, listeners_only: bool) -> tuple[tuple[str, ...], ...]:
    """A gate that takes rankings gets one for each listener, and an empty one if it failed."""
    heard = {ranking.listener: ranking.words for ranking in attempt.rankings}
    return tuple(heard.get(name, ()) for name in (READINGS if listeners_only else heard))
