"""Results and a cache as they were written. They must open for good: never regenerate them."""

import json
from pathlib import Path

from edamame.llm.cache.folder import Cache
from edamame.llm.cache.replaying import GameCache
from edamame.llm.model import Reply, Request
from edamame.llm.session import Speaker
from edamame.settings import Settings
from tests.cli.command import edamame

FOLDER = Path(__file__).parent


def report(name):
    return json.loads(edamame("report", FOLDER / name, "--json").out)


def stored_names(replies):
    request = Request("big", "high", "clue", "Give a clue.", {"your_cards": ["WHALE"]}, {}, 100)
    settings = Settings(primary_timeout=45.0, wall=50.0, move_tokens=60_000)
    return replies.names(Speaker.of(settings, "primary"), request, settings)


def test_version_1_results_with_models():
    name = "v1/model_results.jsonl"
    summary = report(name)
    assert [team["codemaster"] for team in summary["teams"]] == ["forecast", "simulate", "panel"]
    assert (summary["games"], summary["fallback_games"]) == (3, 0) and summary["tokens"] > 0
    assert "forecast: " in edamame("replay", FOLDER / name).out
    found = json.loads(edamame("regate", FOLDER / name, "--json").out)
    assert found["changes"] == [] and found["codemasters"]["forecast"]["proposals"] == 10


def test_version_2_results():
    cached, rivals = report("v2/cached_results.jsonl"), report("v2/rival_results.jsonl")
    assert (cached["cached_moves"], cached["requests"]) == (12, 24)
    assert rivals["games"] == 4 and len(rivals["comparisons"]) == 2


def test_a_version_1_cache_is_found_under_the_same_names():
    replies = GameCache(Cache.open(FOLDER / "v1" / "cache", only=True), print)
    first, second = (replies.look_up(stored_names(replies)) for _ in range(2))
    assert (first.failure.kind, second.reply) == ("busy", Reply('{"clue": "ocean"}', 12, 5))
