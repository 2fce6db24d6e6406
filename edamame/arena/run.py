"""Play a tournament's games, keep each as it ends, and stop for a cap or a settled comparison."""

from __future__ import annotations

import json
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from fallback.errors import InputError
from fallback.text import count_of

from ..llm.cache.folder import Cache
from ..trace import Usage, total_usage
from ..warn import Warn, warn
from . import estimate
from .budget import Budget, Meter, Spend, cost_of
from .lineup import Fixture, Tournament
from .playing import MOST_WARNINGS, FixturePlayer
from .results import Header, Played, parse_game
from .results_writer import ResultsWriter
from .summary import Scoreboard, Summary
from .workers import Workers

_MOST_MISSING = 5
_GAMES_TO_GO_BY = 3  # an estimate from fewer would say less than a dry run


@dataclass(frozen=True)
class RunOptions:
    """How a tournament is run. None of it changes a keyless game."""

    out: Path | None = None
    jobs: int = 0  # worker processes; with none, the games are played in this process
    budget: Budget = field(default_factory=Budget)
    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Warn = warn
    cache: Cache | None = None
    retry_fallbacks: bool = False  # play again the games that a seat played on its fallback
    estimate: Warn | None = None  # is told what a run that sends requests is likely to cost


def run_tournament(
    tournament: Tournament, seeds: range, options: RunOptions | None = None
) -> Summary:
    """Play what `options.out` lacks of these seeds, and summarise them all."""
    options = options or RunOptions()
    if tournament.faults and options.cache:
        cause = "a cached reply meets no fault"
        if options.cache.only:
            raise InputError(f"--faults cannot go with --cache-only, since {cause}.")
        options.warn(f"The cache is not used with --faults, since {cause}.")
        options = replace(options, cache=None)
    if options.budget.cost < float("inf") and not (options.cache and options.cache.only):
        for model in tournament.models:
            if cost_of(Usage(model), options.budget.prices) is None:
                raise InputError(f"--max-cost needs every price: add --price {model}=IN/OUT.")
    with ExitStack() as stack:
        file = None
        if options.out:
            file = stack.enter_context(closing(ResultsWriter.open(options.out)))
        return _Run(tournament, seeds, options, file).play()


class _Run:
    def __init__(
        self, tournament: Tournament, seeds: range, options: RunOptions, file: ResultsWriter | None
    ) -> None:
        self._tournament = tournament
        self._setup = setup = tournament.setup()
        self._seeds, self._options, self._file = seeds, options, file
        self._budget = options.budget
        self._scoreboard = Scoreboard(setup)
        self._total = len(seeds) * len(setup.fixtures(0))
        self._done = 0
        self._paid_games, self._paid = 0, Spend()  # the whole file, whatever its seeds
        self._warned: set[str] = set()
        self._earlier: set[Fixture] = set()
        self._missing: dict[Fixture, str] = {}
        self._sample: tuple[Usage, ...] = ()  # of the games that paid for every reply
        self._sample_games = 0
        header = Header(settings=setup, prices=dict(self._budget.prices))
        if file and options.retry_fallbacks:
            file.set_aside_fallback_games(header, seeds, options.warn)
        for played in file.resume(header, options.warn) if file else ():
            self._earlier.add(played.fixture)
            self._count(played)
        # More games at once than requests would only queue, on their move clocks.
        jobs = min(options.jobs, self._budget.concurrency or options.jobs, self._total - self._done)
        self._meter = Meter(self._budget, max(1, jobs), self._paid)
        player = FixturePlayer(tournament, self._meter, options.cache)
        self._workers = Workers(player, jobs, self._on_death)

    def play(self) -> Summary:
        self._options.progress(self._done, self._total)
        if self._options.estimate and (likely := self._estimate()):
            self._options.estimate(likely)
        with closing(self._workers):
            for fixture, line in self._lines():
                if self._file:
                    self._file.append(line)
                self._count(parse_game(json.loads(line), self._setup))
                self._options.progress(self._done, self._total)
                if fixture == self._setup.fixtures(fixture.seed)[-1] and self._settled:
                    break
        summary = self._scoreboard.summary(self._budget.prices, self._why_stopped())
        spent = self._meter.spend
        if summary["stopped"] and spent.tokens > self._paid.tokens:  # on games cut short
            summary["wasted"] = {n: a - b for n, a, b in zip(Spend._fields, spent, self._paid)}
        return {**summary, "missing_replies": self._missing_replies()} if self._missing else summary

    def _estimate(self) -> str:
        cache, prices, left = self._options.cache, self._budget.prices, self._total - self._done
        if not (left and self._tournament.models) or self._settled or (cache and cache.only):
            return ""
        if self._sample_games >= max(_GAMES_TO_GO_BY, len(self._setup.fixtures(0))):
            likely = estimate.from_games(self._sample, self._sample_games, left, prices)
        else:
            kinds = Counter(dict.fromkeys(self._setup.fixtures(0), len(self._seeds)))
            kinds.subtract(f._replace(seed=0) for f in self._earlier if f.seed in self._seeds)
            likely = estimate.from_a_dry_run(self._tournament, +kinds, prices)
        return likely + (" Whatever the cache holds is free." if cache else "")

    def _lines(self) -> Iterator[tuple[Fixture, bytes]]:
        fixtures = (f for seed in self._seeds for f in self._setup.fixtures(seed))
        to_play = iter(()) if self._settled else (f for f in fixtures if f not in self._earlier)
        # A lost game ends sooner, so a test that may stop must meet the games in a fixed order.
        in_order: deque[Fixture] = deque()
        waiting: dict[Fixture, bytes] = {}
        while True:
            while self._workers.has_room and not self._cap_ahead(len(waiting)):
                if (fixture := next(to_play, None)) is None:
                    break
                self._workers.submit(fixture)
                in_order.extend([fixture] if self._setup.stop_early else [])
            if not self._workers.running:
                return
            fixture, (line, warnings, missing) = self._workers.next_result()
            if missing:
                self._missing[fixture] = missing
            self._pass_on(warnings)
            if line and not self._setup.stop_early:
                yield fixture, line
            elif line:
                waiting[fixture] = line
            while in_order and in_order[0] in waiting:
                fixture = in_order.popleft()
                yield fixture, waiting.pop(fixture)

    @property
    def _settled(self) -> bool:
        return self._setup.stop_early and self._scoreboard.comparison.settled

    def _cap_ahead(self, waiting: int = 0) -> str:
        """The cap that one more game would probably reach. A game cut short is paid for in vain."""
        scale = 1 + (self._workers.running + waiting + 1) / max(1, self._paid_games)
        expected = Spend(self._paid.tokens * scale, self._paid.cost * scale)
        return self._budget.cap_reached(self._meter.spend) or self._budget.cap_reached(expected)

    def _count(self, played: Played) -> None:
        self._paid_games += 1
        moves = played.record.moves
        usage = total_usage(used for move in moves if move.trace for used in move.trace.usage)
        for used in usage:
            self._paid = self._paid.plus(used, self._budget.prices)
        if not played.on_fallback and not any(move.cached for move in moves):
            self._sample = total_usage((*self._sample, *usage))
            self._sample_games += 1
        if played.fixture.seed in self._seeds:
            self._done += 1
            self._scoreboard.add(played)

    def _why_stopped(self) -> str:
        if self._done == self._total:
            return ""
        where = f"Stopped after {self._done} of {self._total} games"
        if self._settled:
            return f"{where}: the comparison is settled."
        if self._missing:
            lacking = f"the cache lacks replies for {count_of(len(self._missing), 'game')}"
            return f"{where}: {lacking}. {'. '.join(self._missing_replies()[:_MOST_MISSING])}."
        wasted = self._meter.spend.tokens - self._paid.tokens
        lost = f" {wasted:,.0f} more tokens went on games that it cut short." if wasted > 0 else ""
        return f"{where}, to keep to {self._cap_ahead()}.{lost}"

    def _missing_replies(self) -> list[str]:
        return [
            f"Seed {fixture.seed} of {self._setup.name(fixture.team)}, {reply}"
            for fixture, reply in sorted(self._missing.items())
        ]

    def _pass_on(self, warnings: list[str]) -> None:
        """The first few at once, so that a bad key does not go unseen until the end."""
        for warning in warnings:
            if warning not in self._warned and len(self._warned) < MOST_WARNINGS:
                self._warned.add(warning)
                self._options.warn(warning)

    def _on_death(self, slot: int, fixture: Fixture) -> None:
        self._meter.clear(slot)
        self._options.warn(f"A worker died on {fixture}. Another plays that game again.")
