"""Whole games against a real llama-server. They test the plumbing, not strength."""

import os
from collections import Counter

import pytest

from edamame.engine.match import Match
from edamame.engine.players import Edamame
from edamame.game.duet import DuetGame
from edamame.settings import load_settings
from tests.engine.seating import seat_all
from tests.entry.framework import copy_framework, needs_framework, pack, run_games

URL = os.environ.get("LLAMA_SERVER_URL")
# On a CPU the backup needs as long as the primary, and a small model often rambles to the wall.
SETTINGS = {"base_url": URL, "primary_effort": "none", "backup_timeout": 45, "wall": 25}

pytestmark = pytest.mark.skipif(not URL, reason="LLAMA_SERVER_URL does not name a llama-server")


def check_that_the_model_took_part(traces):
    attempts = [attempt for trace in traces for attempt in trace["attempts"]]
    print("played:", Counter((trace["seat"], trace["source"]) for trace in traces))
    print("verdicts:", Counter(a["decision"]["verdict"] for a in attempts if a["decision"]))
    print("faults:", Counter(a["fault"].split(" after ")[0] for a in attempts if a["fault"]))
    print("slowest move:", max(trace["seconds"] for trace in traces))
    assert any(a["model"] and a["proposal"] and a["decision"] for a in attempts)
    guessing = [usage for trace in traces if trace["seat"] == "guesser" for usage in trace["usage"]]
    assert any(usage["completion_tokens"] for usage in guessing)


@needs_framework
@pytest.mark.parametrize("policy", ["forecast", "simulate", "panel"])
def test_a_framework_game(tmp_path, policy):
    home = copy_framework(tmp_path)
    pack(home, policy=policy, **SETTINGS)
    [game] = run_games(home, [{"seed": 7}])["games"]
    traces = []
    for move in game["moves"]:
        if move["trace"] not in traces:  # a turn's guesses share one
            traces.append(move["trace"])
    print("winner:", game["winner"])
    check_that_the_model_took_part(traces)


def test_a_duet_game():
    player = Edamame(load_settings(SETTINGS, environ={}))
    record = Match(DuetGame.deal("rhino"), seat_all(player, player, duet=True), seed="rhino").run()
    print(record.result)
    assert record.over and not record.fouls
    check_that_the_model_took_part([move.trace.to_json() for move in record.moves if move.trace])
