"""One game of a tournament, as a worker plays it."""

from __future__ import annotations

import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..agents.policies import wants_models
from ..engine.match import Match
from ..engine.players import JOBS, Edamame, Player
from ..llm.cache.folder import Cache
from ..llm.cache.replaying import GameCache
from ..llm.model import Connect, Fault, Model, Reply, Request
from ..warn import Warn
from .budget import Meter
from .lineup import Fixture, Tournament
from .results import game_line

MOST_WARNINGS = 5


class Finished(NamedTuple):
    """A game that a cap or a missing reply cut short has no line: its fallback would mislead."""

    line: bytes | None
    warnings: list[str]
    missing: str = ""  # the reply that a cache which sends nothing did not have


@dataclass(frozen=True)
class FixturePlayer:
    """What a worker needs to play any fixture."""

    tournament: Tournament
    meter: Meter
    cache: Cache | None

    def __call__(self, slot: int, fixture: Fixture) -> Finished:
        tournament = self.tournament
        warnings: list[str] = []
        players, caches = {}, {}
        for side, place in tournament.setup().seating(fixture).items():
            for job in JOBS:
                # Not by the board alone: an entry that meets itself must get noise of its own.
                dice = random.Random(f"{fixture.seed} {place} {side} {job}")
                player: Player = getattr(tournament.teams[place][1], job).make(job, dice)
                if isinstance(player, Edamame):
                    player = self._wired(player, slot, dice, warnings.append)
                    if self.cache:
                        replies = GameCache(self.cache, warnings.append)
                        caches[f"{side} {job}"] = replies
                        player = replace(player, open_session=replies)
                players[f"{side} {job}"] = player
        game = tournament.deal(fixture.seed)
        refusals = self.meter.refusals
        with closing(Match(game, players, seed=fixture.seed, judge=tournament.judge)) as match:
            while not match.over:
                turn = len(match.game.turns) + (match.game.phase != "guess")
                match.step()
                if self.meter.refusals != refusals:
                    return Finished(None, [])
                for seat, replies in caches.items():
                    if replies.missing:
                        return Finished(None, [], f"turn {turn}, {seat}: {replies.missing[0]}")
        return Finished(
            game_line(fixture, match.record), list(dict.fromkeys(warnings))[:MOST_WARNINGS]
        )

    def _wired(self, player: Edamame, slot: int, dice: random.Random, warn: Warn) -> Edamame:
        connect = player.connect
        if connect is None and player.settings.has_model and wants_models(player.settings):
            connect = self._connect(player)
        if connect and self.tournament.faults:
            connect = self.tournament.faults.around(connect, dice)
        return replace(player, connect=connect and self.meter.around(connect, slot), warn=warn)

    def _connect(self, player: Edamame) -> Connect:
        if self.cache and self.cache.only:
            return _no_server
        from ..llm.client import connect_openai  # the SDK is slow to import

        return connect_openai(player.settings)


@asynccontextmanager
async def _no_server() -> AsyncIterator[Model]:
    async def refuse(_: Request) -> Reply:
        raise Fault("lasting", "nothing is sent with --cache-only")

    yield refuse
