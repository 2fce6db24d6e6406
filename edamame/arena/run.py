"""Play a tournament's games, keep each as it ends, and stop for a cap or a settled comparison."""

from __future__ import annotations

import json
import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from fallback.errors import InputError

from ..agents.policies import wants_models
from ..engine.match import Match
from ..engine.players import JOBS, Edamame, Player
from ..trace import Usage
from ..warn import Warn, warn
from .budget import Budget, Meter, Spend, cost_of
from .lineup import Fixture, Tournament
from .results import Played, ResultsWriter, game_line, parse_game
from .summary import Scoreboard, Summary
from .workers import Workers

_MOST_WARNINGS = 5


@dataclass(frozen=True)
class RunOptions:
    """How a tournament is run. None of it changes a keyless game."""

    out: Path | None = None
    jobs: int = 0  # worker processes; with none, the games are played in this process
    budget: Budget = field(default_factory=Budget)
    progress: Callable[[int, int], None] = lambda done, total: None
    warn: Warn = warn


def run_tournament(
    tournament: Tournament, seeds: range, options: RunOptions | None = None
) -> Summary:
    """Play what `options.out` lacks of these seeds, and summarise them all."""
    options = options or RunOptions()
    if options.budget.cost < float("inf"):
        for model in tournament.models:
            if cost_of(Usage(model), options.budget.prices) is None:
                raise InputError(f"--max-cost needs every price: add --price {model}=IN/OUT.")
    with ExitStack() as stack:
        file = None
        if options.out:
            file = stack.enter_context(closing(ResultsWriter.open(options.out)))
        return _Run(tournament, seeds, options, file).play()


class _Finished(NamedTuple):
    line: bytes | None  # None if a cap cut the game short
    warnings: list[str]


@dataclass(frozen=True)
class _Table:
    """What a worker needs to play any fixture."""

    tournament: Tournament
    meter: Meter

    def __call__(self, slot: int, fixture: Fixture) -> _Finished:
        tournament = self.tournament
        warnings: list[str] = []
        players = {}
        for side, place in tournament.setup().seating(fixture).items():
            for job in JOBS:
                # Not by the board alone: an entry that meets itself must get noise of its own.
                dice = random.Random(f"{fixture.seed} {place} {side} {job}")
                player = getattr(tournament.teams[place][1], job).make(job, dice)
                players[f"{side} {job}"] = self._wired(player, slot, dice, warnings.append)
        game = tournament.deal(fixture.seed)
        refusals = self.meter.refusals
        with closing(Match(game, players, seed=fixture.seed, judge=tournament.judge)) as match:
            while not match.over and self.meter.refusals == refusals:
                match.step()
        if self.meter.refusals != refusals:  # finished on the fallback, it would mislead
            return _Finished(None, [])
        return _Finished(game_line(fixture, match.record), warnings[:_MOST_WARNINGS])

    def _wired(self, player: Player, slot: int, dice: random.Random, warn: Warn) -> Player:
        if not isinstance(player, Edamame):
            return player
        connect = player.connect
        if connect is None and player.settings.has_model and wants_models(player.settings):
            from ..llm.client import connect_openai  # the SDK is slow to import

            connect = connect_openai(player.settings)
        if connect and self.tournament.faults:
            connect = self.tournament.faults.around(connect, dice)
        return replace(player, connect=connect and self.meter.around(connect, slot), warn=warn)


class _Run:
    def __init__(
        self, tournament: Tournament, seeds: range, options: RunOptions, file: ResultsWriter | None
    ) -> None:
        self._setup = setup = tournament.setup()
        self._seeds, self._options, self._file = seeds, options, file
        self._budget = options.budget
        self._scoreboard = Scoreboard(setup)
        self._total = len(seeds) * len(setup.fixtures(0))
        self._done = 0
        self._paid_games, self._paid = 0, Spend()  # the whole file, whatever its seeds
        self._warned: set[str] = set()
        self._earlier: set[Fixture] = set()
        for played in file.resume(setup, self._budget.prices, options.warn) if file else ():
            self._earlier.add(played.fixture)
            self._count(played)
        # More games at once than requests would only queue, on their move clocks.
        jobs = min(options.jobs, self._budget.concurrency or options.jobs)
        self._meter = Meter(self._budget, max(1, jobs), self._paid)
        self._workers = Workers(_Table(tournament, self._meter), jobs, self._on_death)

    def play(self) -> Summary:
        self._options.progress(self._done, self._total)
        with closing(self._workers):
            for fixture, line in self._lines():
                if self._file:
                    self._file.append(line)
                self._count(parse_game(json.loads(line), self._setup))
                self._options.progress(self._done, self._total)
                if fixture == self._setup.fixtures(fixture.seed)[-1] and self._settled:
                    break
        return self._scoreboard.summary(self._budget.prices, self._why_stopped())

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
            fixture, (line, warnings) = self._workers.next_result()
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
        for move in played.record.moves:
            for usage in move.trace.usage if move.trace else ():
                self._paid = self._paid.plus(usage, self._budget.prices)
        if played.fixture.seed in self._seeds:
            self._done += 1
            self._scoreboard.add(played)

    def _why_stopped(self) -> str:
        if self._done == self._total:
            return ""
        where = f"Stopped after {self._done} of {self._total} games"
        if self._settled:
            return f"{where}: the comparison is settled."
        wasted = self._meter.spend.tokens - self._paid.tokens
        lost = f" {wasted:,.0f} more tokens went on games that it cut short." if wasted > 0 else ""
        return f"{where}, to keep to {self._cap_ahead()}.{lost}"

    def _pass_on(self, warnings: list[str]) -> None:
        """The first few at once, so that a bad key does not go unseen until the end."""
        for warning in warnings:
            if warning not in self._warned and len(self._warned) < _MOST_WARNINGS:
                self._warned.add(warning)
                self._options.warn(warning)

    def _on_death(self, slot: int, fixture: Fixture) -> None:
        self._meter.clear(slot)
        self._options.warn(f"A worker died on {fixture}. Another plays that game again.")
