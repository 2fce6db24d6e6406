"""What a run is likely to cost, worked out before any request is sent."""

from __future__ import annotations

import json
import random
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace

import anyio.lowlevel

from fallback.text import count_of

from ..engine.players import JOBS, Edamame, Job
from ..game.base import Game
from ..llm.model import Model, Reply, Request
from ..trace import Usage, total_usage
from .budget import Prices, cost_of
from .contestants import Contestant
from .lineup import Fixture, Tournament

# The moves of one seat in a usual game.
_MOVES = {"single-team": 6.0, "two-team": 5.0, "duet": 4.5}
# Assumed, since only a model's own replies can tell: the tokens of reasoning for each effort.
_REASONING = {"none": 0, "minimal": 100, "low": 500, "medium": 1500}
_MOST_REASONING = 3000
_CHARACTERS_PER_TOKEN = 4
_PROMPT_GROWTH = 1.15  # from the opening move to the mean one, as the history grows


def from_games(usage: tuple[Usage, ...], games: int, to_play: int, prices: Prices) -> str:
    """`usage` is that of so many games like those to play."""
    basis = f"going by the {count_of(games, 'paid game')} in the file"
    return _sentence([_scaled(used, to_play / games) for used in usage], to_play, prices, basis)


def from_a_dry_run(tournament: Tournament, to_play: Mapping[Fixture, int], prices: Prices) -> str:
    """`to_play` has one game of each kind, with how many there are like it.

    Each seat makes an opening move against the stand-in, so its policy and prompts are its own.
    """
    setup, board = tournament.setup(), tournament.deal(0)
    seats: Counter[tuple[int, Job]] = Counter()
    for fixture, games in to_play.items():
        for place in setup.seating(fixture).values():
            seats.update({(place, job): games for job in JOBS})
    usage: list[Usage] = []
    moves: dict[int, tuple[Usage, ...]] = {}  # cross-play seats one player in many teams
    for (place, job), games in seats.items():
        player: Contestant = getattr(tournament.teams[place][1], job)
        if player.models and id(player) not in moves:
            moves[id(player)] = _opening_move(player, job, board)
        usage += [_scaled(used, games * _MOVES[setup.mode]) for used in moves.get(id(player), ())]
    basis = "roughly: how long a model reasons is a guess"
    return _sentence(usage, sum(to_play.values()), prices, basis)


def _opening_move(contestant: Contestant, job: Job, board: Game) -> tuple[Usage, ...]:
    from ..testing import StandInPlayer

    usage: list[Usage] = []

    async def answer(request: Request) -> Reply:
        text = json.dumps(StandInPlayer()(request.task, request.facts))
        prompt = int(_PROMPT_GROWTH * request.characters / _CHARACTERS_PER_TOKEN)
        written = len(text) // _CHARACTERS_PER_TOKEN
        written += _REASONING.get(request.effort, _MOST_REASONING)
        usage.append(Usage(request.model, 1, prompt, written))
        await anyio.lowlevel.checkpoint()  # so that the loser of a race is asked too
        return Reply(text)

    @asynccontextmanager
    async def connect() -> AsyncIterator[Model]:
        yield answer

    player = contestant.make(job, random.Random(0))
    if not isinstance(player, Edamame):
        return ()
    # A referee's rulings are remembered, so the stand-in must give none. Nor need it be hurried.
    patient = {"wall": 60.0, "primary_timeout": 60.0, "backup_timeout": 60.0}
    settings = replace(player.settings, rules="strict", **patient)  # type: ignore[arg-type]
    settings = replace(settings, gate=None, choose_clue=None, choose_guesses=None)
    agent = replace(player, settings=settings, connect=connect, warn=lambda _: None).agent(job)
    if job == "codemaster":
        agent.give_clue(board.clue_view())
    else:
        agent.plan(board.give_clue("EXAMPLE", 2).guess_view())
    return total_usage(usage)


def _scaled(used: Usage, factor: float) -> Usage:
    counts = (used.requests, used.prompt_tokens, used.completion_tokens)
    return Usage(used.model, *(round(count * factor) for count in counts))


def _sentence(usage: list[Usage], games: int, prices: Prices, basis: str) -> str:
    def figures() -> Iterator[str]:
        yield f"{_round(sum(used.requests for used in usage)):,.0f} requests"
        yield f"{_round(sum(used.tokens for used in usage)):,.0f} tokens"
        if not unpriced:
            cost = _round(sum(cost_of(used, prices) or 0 for used in usage))
            yield f"${cost:,.{4 if 0 < cost < 0.1 else 2}f}"

    unpriced = sorted({used.model for used in usage if cost_of(used, prices) is None})
    advice = "".join(f" --price {model}=IN/OUT" for model in unpriced)
    return f"Estimate for {count_of(games, 'game')}: about {', '.join(figures())} ({basis})." + (
        f" For the cost, add{advice}." if advice else ""
    )


def _round(figure: float) -> float:
    return float(f"{figure:.2g}")
