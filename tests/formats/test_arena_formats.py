"""Results as they were written. They must open for good: never regenerate them."""

import json
from pathlib import Path

from tests.cli.command import edamame

FOLDER = Path(__file__).parent


def report(name):
    return json.loads(edamame("report", FOLDER / name, "--json").out)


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
