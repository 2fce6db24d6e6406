"""Running counts. They do not depend on the order of the games, and do not grow with them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..engine.explain import player_name
from ..engine.players import JOBS, Job, job_of, side_of
from ..engine.record import Record, Result
from ..game.classic import LOSS_SCORE
from ..game.duet import AGENTS, DuetGame
from ..game.moves import Turn
from ..stats import mean, percentile, proportion
from ..trace import Decision, Trace, Usage
from .budget import Prices, cost_of

PERCENTILES = {"p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}

_VERDICTS = ("accept", "shorten", "reject", "runner-up")
_LAST_POSITION = 4
_MOST_REASONS = 5


def outcome(record: Record, result: Result, side: str) -> tuple[bool, str]:
    """Whether a side won, and how the game ended for it."""
    if isinstance(record.game, DuetGame):
        if result.won:
            return True, "won in sudden death" if result.sudden_death else "won in normal time"
        return False, "disqualified" if record.forfeit else str(result.ending)
    if result.winner == side:
        causes = {"assassin": "won: opponent's assassin", "foul": "won: opponent disqualified"}
        return True, causes.get(str(result.ending), "won")
    causes = {"assassin": "assassin", "foul": "disqualified"}
    return False, causes.get(str(result.ending), "opponent's cards all found")


def clues_given(record: Record, side: str) -> int:
    return sum(move.kind == "clue" and side_of(move.seat) == side for move in record.moves)


class Outcomes:
    """How the games of one team ended."""

    def __init__(self) -> None:
        self._wins: Counter[str] = Counter()
        self._losses: Counter[str] = Counter()
        self._samples: dict[str, Counter[float]] = defaultdict(Counter)
        self._sudden_deaths = 0

    def add(self, record: Record, result: Result, side: str) -> None:
        won, how = outcome(record, result, side)
        (self._wins if won else self._losses)[how] += 1
        if isinstance(record.game, DuetGame):
            self._sudden_deaths += result.sudden_death
            self._samples["agents_found"][result.agents_found or 0] += 1
            self._samples["agents_never_clued"][len(result.never_clued)] += 1
            self._samples["turns"][result.turns] += 1
            return
        clues = clues_given(record, side)
        self._samples["score"][clues if won else LOSS_SCORE] += 1
        if how == "won":
            self._samples["clues_to_win"][clues] += 1

    def totals(self, *, duet: bool) -> dict[str, Any]:
        """Plain figures, with no intervals."""
        wins = sum(self._wins.values())
        totals: dict[str, Any] = {"games": wins + sum(self._losses.values()), "wins": wins}
        if duet:
            totals["wins_in_normal_time"] = self._wins["won in normal time"]
            totals["wins_in_sudden_death"] = self._wins["won in sudden death"]
            totals["sudden_deaths"] = self._sudden_deaths
        totals["assassin_hits"] = self._losses["assassin"]
        for name in ("agents_found", "agents_never_clued", "turns") if duet else ("score",):
            sample = self._samples.get(name)
            totals[f"mean_{name}"] = mean(sample).estimate if sample else None
        return totals

    def to_json(self, *, duet: bool) -> dict[str, Any]:
        totals = self.totals(duet=duet)
        if not totals["games"]:
            return totals
        bounds = (0, AGENTS * 2) if duet else (0, LOSS_SCORE)
        intervals = {
            "win_rate": proportion(totals["wins"], totals["games"]),
            "assassin_rate": proportion(totals["assassin_hits"], totals["games"]),
        }
        for name, sample in sorted(self._samples.items()):
            intervals[name] = mean(sample, (0, AGENTS) if "agents" in name else bounds)
        return {
            **totals,
            "intervals": {name: interval._asdict() for name, interval in intervals.items()},
            "wins_by_cause": _ranked(self._wins),
            "losses_by_cause": _ranked(self._losses),
            "distribution": {
                str(value): count
                for value, count in sorted(
                    self._samples["agents_found" if duet else "score"].items()
                )
            },
        }


class Conduct:
    """How one team went about its moves."""

    def __init__(self) -> None:
        self._seats = {job: _Seat() for job in JOBS}
        self._guesses: Counter[str] = Counter()
        self._hits: Counter[str] = Counter()
        self._verdicts: Counter[str] = Counter()
        self._usage: dict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: Record, side: str) -> None:
        slowest: dict[tuple[str, int], float] = {}
        cached: set[tuple[str, int]] = set()
        turn = 0
        for move in record.moves:
            turn += move.kind in ("clue", "plan")
            if side_of(move.seat) != side:
                continue
            if move.kind in ("clue", "guess", "plan"):
                # A guesser thinks once a turn. Its instant later answers would flatter it.
                decision = (job_of(move.seat), turn)
                slowest[decision] = max(move.seconds, slowest.get(decision, 0))
                cached.update([decision] if move.cached else [])
            if move.trace:
                self._add_trace(job_of(move.seat), move.trace)
        for reused in cached:  # its time is that of the disk, not of a model
            del slowest[reused]
        for job, seat in self._seats.items():
            seat.add_times([seconds for (its_job, _), seconds in slowest.items() if its_job == job])
        for foul in record.fouls:
            if foul.kind == "timeout" and side_of(foul.seat) == side:
                self._seats[job_of(foul.seat)].add_times([record.time_limit or 0])
        for past in record.game.turns:
            if past.side == record.game.teammate(side):
                self._add_guesses(past)

    def to_json(self, prices: Prices) -> dict[str, Any]:
        usage = [Usage(model, **counts) for model, counts in sorted(self._usage.items())]
        return {
            "guess_accuracy": {
                position: {"guesses": self._guesses[position], "hits": self._hits[position]}
                for position in sorted(self._guesses)
            },
            "gate_verdicts": {v: self._verdicts[v] for v in _VERDICTS},
            "seats": {job: seat.to_json() for job, seat in self._seats.items()},
            "usage": [{**vars(used), "cost": cost_of(used, prices)} for used in usage],
        }

    def _add_trace(self, job: Job, trace: Trace) -> None:
        self._seats[job].add_trace(trace)
        if job == "codemaster":
            self._verdicts.update(_verdict(a.decision) for a in trace.attempts if a.decision)
        for usage in trace.usage:
            self._usage[usage.model].update({n: v for n, v in vars(usage).items() if n != "model"})

    def _add_guesses(self, turn: Turn) -> None:
        for place, guess in enumerate(turn.guesses, 1):
            position = str(place) if place < _LAST_POSITION else f"{_LAST_POSITION}+"
            if turn.clue is None:
                position = "sudden death"
            elif place > turn.number >= 1:
                position = "bonus"
            self._guesses[position] += 1
            self._hits[position] += turn.is_hit(guess.kind)


class _Seat:
    def __init__(self) -> None:
        self._seconds: Counter[float] = Counter()
        self._sources: Counter[str] = Counter()
        self._fallbacks: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._cached = 0

    def add_times(self, times: Sequence[float]) -> None:
        self._seconds.update(float(f"{round(seconds, 3):.3g}") for seconds in times)

    def add_trace(self, trace: Trace) -> None:
        self._sources[player_name(trace)] += 1
        self._cached += bool(trace.cached)
        self._faults.update(_kind_of(attempt.fault) for attempt in trace.attempts if attempt.fault)
        if trace.fallback:
            self._fallbacks[_kind_of(trace.fallback)] += 1

    def to_json(self) -> dict[str, Any]:
        shares = PERCENTILES if self._seconds else {}
        return {
            "seconds": {name: percentile(self._seconds, share) for name, share in shares.items()},
            "sources": _ranked(self._sources),
            "cached_moves": self._cached,
            "fallbacks": sum(self._fallbacks.values()),
            "fallback_reasons": _ranked(self._fallbacks, _MOST_REASONS),
            "failed_requests": sum(self._faults.values()),
            "failure_reasons": _ranked(self._faults, _MOST_REASONS),
        }


def _verdict(decision: Decision) -> str:
    """A panel's runner-up was outbid, which is not a rejection."""
    return "runner-up" if decision.runner_up else decision.verdict


def _kind_of(reason: str) -> str:
    """A reason without the clues and cards that it names, so that like ones add up."""
    return re.sub(r"\b(?!HTTP|JSON|API\b|URL)[A-Z]{3,}\b", "...", reason)[:160]


def _ranked(counts: Mapping[str, int], most: int | None = None) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:most])
