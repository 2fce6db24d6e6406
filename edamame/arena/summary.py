"""What a tournament shows, as one JSON object. The terminal and the HTML report both read it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from fallback.text import count_of

from ..engine.players import JOBS, job_of, side_of
from .budget import Prices
from .comparison import Comparison
from .lineup import Setup
from .results import Played
from .tally import Conduct, Outcomes

FORMAT = "edamame-summary"
VERSION = 1

Summary = dict[str, Any]


class Scoreboard:
    def __init__(self, setup: Setup) -> None:
        self.comparison = Comparison(setup)
        self._setup = setup
        self._entries = Outcomes()
        self._outcomes = [Outcomes() for _ in setup.teams]
        self._conduct = [Conduct() for _ in setup.teams]
        self._seeds: set[int] = set()
        self._games_of: Counter[int] = Counter()  # by team, on whichever side
        self._games = self._fallback_games = 0
        self._fouls: list[dict[str, Any]] = []
        self._doubts: Counter[tuple[str, str]] = Counter()
        self._first_doubts: dict[tuple[str, str], tuple[int, str]] = {}

    def add(self, played: Played) -> None:
        fixture, record = played
        result = record.result
        seating = self._setup.seating(fixture)
        self._seeds.add(fixture.seed)
        self._games += 1
        self._games_of.update(set(seating.values()))
        self._fallback_games += played.on_fallback
        self.comparison.add(fixture, result)
        if self._setup.teams[fixture.team].role == "entry":
            self._entries.add(record, result, fixture.side)
        for side, team in seating.items():
            self._conduct[team].add(record, side)
            if side == fixture.side or (self._setup.mode == "two-team" and team != fixture.team):
                self._outcomes[team].add(record, result, side)
        for foul in record.disqualifications:
            team = seating.get(side_of(foul.seat), fixture.team)
            player = self._setup.labelled(getattr(self._setup.teams[team], job_of(foul.seat)))
            self._fouls.append({**vars(foul), "player": player, "team": self._setup.name(team)})
        for move in record.doubts:
            clue = (self._setup.teams[seating[side_of(move.seat)]].codemaster, move.word)
            self._doubts[clue] += 1
            first = (fixture.seed, move.doubt)
            self._first_doubts[clue] = min(first, self._first_doubts.get(clue, first))

    def summary(self, prices: Prices, stopped: str = "") -> Summary:
        setup = self._setup
        duet = setup.mode == "duet"
        teams = [
            {
                "name": setup.name(place),
                **team.model_dump(exclude={"details"}),
                "stand_in": team.on_stand_in,
                **self._outcomes[place].to_json(duet=duet),
                **self._conduct[place].to_json(prices),
            }
            for place, team in enumerate(setup.teams)
        ]
        for place, team in enumerate(teams):
            team["per_game"] = _per_game(team["usage"], self._games_of[place])
            for used in team["usage"]:
                used["stand_in"] = used["model"] in setup.teams[place].stand_in_models
        usage = [used for team in teams for used in team["usage"]]
        costs = [used["cost"] for used in usage]
        seats = [seat for team in teams for seat in team["seats"].values()]
        warnings = [warning for team in teams for warning in _warnings(team)]
        if self._fallback_games:
            warnings.insert(
                0,
                f"{self._fallback_games:,} of {count_of(self._games, 'game')} had a seat that "
                "played wholly on its fallback, with no model. They are in these figures. With "
                "the same --out file, --retry-fallbacks plays them again.",
            )
        return {
            "format": FORMAT,
            "version": VERSION,
            "warnings": warnings,
            "stand_in": any(team["stand_in"] for team in teams),
            "fallback_games": self._fallback_games,
            "mode": setup.mode,
            "seeds": _ranges(self._seeds),
            "stopped": stopped,
            **self._entries.totals(duet=duet),
            "disqualifications": len(self._fouls),
            "rejected_clues": sum(team["gate_verdicts"]["reject"] for team in teams),
            "requests": sum(used["requests"] for used in usage),
            "tokens": sum(used["prompt_tokens"] + used["completion_tokens"] for used in usage),
            "estimated_tokens": sum(
                used["estimated_prompt_tokens"] + used["estimated_completion_tokens"]
                for used in usage
            ),
            "cost": None if None in costs else sum(costs),
            "per_game": _per_game(usage, self._games),
            "cached_moves": sum(seat["cached_moves"] for seat in seats),
            "comparisons": self.comparison.to_json(),
            "teams": teams,
            "fouls": sorted(self._fouls, key=lambda foul: (foul["seed"], str(foul))),
            "doubtful_clues": [
                {
                    "player": setup.labelled(player),
                    "clue": clue,
                    "times": self._doubts[player, clue],
                }
                | {"first_seed": seed, "reason": reason}
                for (player, clue), (seed, reason) in sorted(self._first_doubts.items())
            ],
            "settings": setup.model_dump(mode="json"),
        }


def _per_game(usage: list[dict[str, Any]], games: int) -> dict[str, float | None]:
    costs = [used["cost"] for used in usage]
    totals = {
        "requests": sum(used["requests"] for used in usage),
        "tokens": sum(used["prompt_tokens"] + used["completion_tokens"] for used in usage),
        "cost": None if None in costs else sum(costs),
    }
    return {name: total and total / games for name, total in totals.items()}


def _warnings(team: dict[str, Any]) -> Iterator[str]:
    for job in JOBS:
        seat = team["seats"][job]
        decisions = sum(seat["sources"].values())
        if 2 * seat["fallbacks"] > decisions:
            yield (
                f"The {job} {team[job]} mostly played its fallback: {seat['fallbacks']} of "
                f"{decisions} moves. These figures do not measure its model. "
                f"Commonest cause: {next(iter(seat['fallback_reasons']))}"
            )


def _ranges(seeds: Iterable[int]) -> list[list[int]]:
    ranges: list[list[int]] = []
    for seed in sorted(seeds):
        if ranges and ranges[-1][1] == seed - 1:
            ranges[-1][1] = seed
        else:
            ranges.append([seed, seed])
    return ranges
