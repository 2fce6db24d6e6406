"""Play both tracks, each a tournament with a results file of its own, under one cap."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...engine.judge import Judge
from ...game.pool import default_pool
from .. import estimate
from ..budget import Budget, Spend
from ..lineup import Fixture, Team, Tournament
from ..results import Results
from ..run import RunOptions, run_tournament
from ..summary import Summary
from .summary import summarise, track_files

Play = Callable[[Tournament, range, RunOptions], Summary]

_TURNS = {"single-team": 6, "two-team": 10}  # in a usual game; the tracks share a cap by these
_NEXT_TO_NOTHING = 1e-9


@dataclass(frozen=True)
class Rehearsal:
    entries: Sequence[Team]
    pool: Sequence[str] = field(default_factory=default_pool)
    judge: Judge = field(default_factory=Judge)

    @property
    def tracks(self) -> list[Tournament]:
        pairs = [Team(a.codemaster, b.guesser) for a in self.entries for b in self.entries]
        solo = Tournament("single-team", pairs, pool=self.pool, judge=self.judge)
        return [solo, replace(solo, mode="two-team", entries=self.entries, round_robin=True)]


def run_rehearsal(
    rehearsal: Rehearsal,
    seeds: range,
    folder: Path,
    options: RunOptions,
    play: Play = run_tournament,
) -> Summary:
    """Play what the folder's files lack of these seeds, and work out the standings."""
    files = track_files(folder)
    solo, duels = tracks = [_Track(t, seeds, files[t.mode], options) for t in rehearsal.tracks]
    for track in tracks:
        if options.estimate and track.left and track.tournament.models:
            likely = estimate.from_a_dry_run(track.tournament, track.left, options.budget.prices)
            options.estimate(f"The {track.tournament.mode} track. {likely}")
    # A cap must not go on the first track alone, or there would be no overall standings.
    solo.play(play, duels, solo.turns_left / max(1, solo.turns_left + duels.turns_left))
    duels.play(play, solo, 1)
    if solo.stopped and not duels.stopped and not solo.missing_replies:
        solo.play(play, duels, 1)
    results = [Results([file], lambda message: None) for file in files.values()]
    summary = summarise(results, options.budget.prices, seeds)
    stops = [f"The {t.tournament.mode} track: {t.stopped}" for t in tracks if t.stopped]
    if missing := [*solo.missing_replies, *duels.missing_replies]:
        summary["missing_replies"] = missing
    elif stops:
        stops.append("Each track had its share of the cap. With a higher one, the run goes on.")
    return {**summary, "stopped": " ".join(stops)}


class _Track:
    def __init__(
        self, tournament: Tournament, seeds: range, file: Path, options: RunOptions
    ) -> None:
        self.tournament, self._seeds = tournament, seeds
        self._options = replace(options, out=file, estimate=None)
        self.stopped, self.missing_replies = "", list[str]()
        self._wasted = Spend()  # on games that a cap cut short, which no file holds
        # With no seeds this only opens the file, so that neither track is refused after the other
        # has been paid for.
        run_tournament(tournament, range(0), replace(self._options, jobs=0, retry_fallbacks=False))
        self._read(file)

    @property
    def turns_left(self) -> int:
        return _TURNS[self.tournament.mode] * sum(self.left.values())

    def play(self, play: Play, other: _Track, share: float) -> None:
        """Spend at most this share of what both tracks have left of the cap."""
        budget = self._options.budget
        spent = zip(self._paid, self._wasted, other._paid, other._wasted)
        tokens, cost = (
            max(_NEXT_TO_NOTHING, parts[0] + max(share, _NEXT_TO_NOTHING) * (cap - sum(parts)))
            for cap, parts in zip((budget.tokens, budget.cost), spent)
        )
        allowance = Budget(budget.prices, tokens, cost, budget.concurrency)
        summary = play(self.tournament, self._seeds, replace(self._options, budget=allowance))
        self.stopped, self.missing_replies = summary["stopped"], summary.get("missing_replies", [])
        wasted = Spend(**summary.get("wasted", {}))
        self._wasted = Spend(self._wasted.tokens + wasted.tokens, self._wasted.cost + wasted.cost)
        self._options = replace(self._options, retry_fallbacks=False)
        if self._options.out and self.tournament.models:
            self._read(self._options.out)

    def _read(self, file: Path) -> None:
        results = Results([file], lambda message: None)
        self._paid = Spend()
        # One game of each kind, with how many like it are still to be played.
        self.left: Counter[Fixture] = Counter(
            dict.fromkeys(results.setup.fixtures(0), len(self._seeds))
        )
        for played in results.games():
            again = self._options.retry_fallbacks and played.on_fallback
            if played.fixture.seed in self._seeds and not again:
                self.left[played.fixture._replace(seed=0)] -= 1
            for move in played.record.moves:
                for usage in move.trace.usage if move.trace else ():
                    self._paid = self._paid.plus(usage, self._options.budget.prices)
        self.left = +self.left
