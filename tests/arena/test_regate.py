"""Recorded proposals through a gate: what changes, what it stops, and what it costs."""

import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from edamame.agents import CodemasterAgent
from edamame.arena.lineup import Tournament
from edamame.arena.run import RunOptions, run_tournament
from edamame.engine.record import Move, Record, Seated, apply_move
from edamame.engine.record_file import save_record
from edamame.game.classic import ClassicGame
from edamame.gates import Decision, Proposal, forecast_gate, simulate_gate
from edamame.regate import recorded_cases
from edamame.trace import Attempt, Trace
from tests.arena.lineups import team
from tests.cli.command import edamame

STORED = Path(__file__).parents[1] / "formats" / "v1"
CHOOSER = """
from edamame.gates import Proposal

def choose(view, candidates):
    assert candidates[0].source == "primary" and candidates[1].source == "lexicon"
    return [lambda: 1 / 0, lambda: candidates[1].proposal, lambda: Proposal("velvet", 1)][
        len(view.history)
    ]()
"""


def gate_file(folder, rule, arguments="proposal, key, limits"):
    file = folder / "rule.py"
    file.write_text(f"from edamame.gates import *\ndef gate({arguments}):\n    return {rule}\n")
    return f"{file}:gate"


def regate(*arguments):
    return json.loads(edamame("regate", *arguments, "--json").out)


@pytest.fixture
def saved(tmp_path):
    """Three clues for 2. They draw two hits, a hit and a miss, and a hit and the assassin."""
    start = game = ClassicGame.deal(0)
    view = game.clue_view()
    own, neutral, deadly = view.cards("own"), view.cards("neutral"), view.cards("assassin")
    turns = {"ALGEBRA": own[:2], "TULIP": (own[2], neutral[0]), "VELVET": (own[3], *deadly)}
    moves = []

    def play(move):
        nonlocal game
        game = apply_move(game, move)
        moves.append(move)

    for clue, guesses in turns.items():
        proposal = Proposal(clue, 2, forecast=own[-2:])
        passed = Attempt("primary", "", 0, proposal, Decision("accept", 2, ""))
        vetoed = Proposal("JAWS", 2, forecast=own[-2:]), Decision("reject", 0, "Vetoed: SHARK.")
        attempts = (Attempt("backup", "", 0, *vetoed), passed)
        trace = Trace("codemaster", "forecast", "primary", clue, 2, attempts=attempts)
        play(Move("Red codemaster", "clue", clue, 2, trace=trace))
        for word in guesses:
            play(Move("Red guesser", "guess", word, card=start.key[start.words.index(word)]))
        if game.phase == "guess":
            play(Move("Red guesser", "stop"))
    seats = dict.fromkeys(start.seats, Seated("mine", "edamame", "forecast"))
    save_record(Record(0, start, game, seats, tuple(moves)), tmp_path / "game.json")
    return tmp_path / "game.json"


@pytest.mark.parametrize(
    ("rule", "changed", "stopped"),
    [
        ("forecast_gate(proposal, key, limits)", 0, (0, 0, 0)),
        ("allow(proposal, 9, 'Too many.')", 0, (0, 0, 0)),
        ("allow(proposal, 1, 'One.')", 3, (1, 1, 1)),
        ("reject('None.')", 3, (4, 1, 1)),
        ("allow(proposal, 1 if proposal.clue == 'VELVET' else 2, '')", 1, (0, 1, 0)),
        ("1 / 0 if proposal.clue == 'TULIP' else allow(proposal, 2, '')", 1, (1, 0, 1)),
    ],
)
def test_what_a_gate_stops_and_costs(saved, rule, changed, stopped):
    found = regate(saved, "--gate", gate_file(saved.parent, rule))
    totals = found["codemasters"]["mine"]
    assert (totals["proposals"], totals["played"]) == (6, 3)
    assert len(found["changes"]) == totals["changed"] == changed
    assert totals["guessed"] == {"good_cards": 4, "assassins": 1, "misses": 1}
    assert totals["stopped"] == dict(zip(("good_cards", "assassins", "misses"), stopped))


def test_the_manuals_table_tells_a_careful_gate_from_the_stock_one(saved, monkeypatch):
    manual = (STORED.parents[2] / "docs" / "api.md").read_text("utf-8")
    [code] = re.findall(r"```py\n(.*?)```", manual, re.DOTALL)
    monkeypatch.chdir(saved.rename(saved.with_name("run.jsonl")).parent)
    monkeypatch.setitem(sys.modules, "gate", SimpleNamespace(gate=forecast_gate))
    exec(code, table := {})
    [case], test = table["FATAL"], table["test_the_gate_stops_short_of_the_assassin"]
    with pytest.raises(AssertionError):
        test(case)
    table["gate"] = lambda *_: Decision("shorten", 1, "")
    test(case)


def test_the_command_lists_the_changes_of_the_gate_in_the_settings(saved, monkeypatch):
    monkeypatch.setenv("EDAMAME_GATE", gate_file(saved.parent, "allow(proposal, 1, '[b]One.')"))
    said = edamame("regate", saved).out
    assert "seed 0, turn 3, primary: VELVET 2 (played)" in said and "(the assassin)" in said
    assert "accept 2 becomes shorten to 1. [b]One." in said
    assert "stop 1 of 1 misses and 1 of 1 assassins, and cost 1 of 4 good cards" in said
    assert "would change 0 of 6" in edamame("regate", saved, "--gate", "stock").out


def test_choose_clue_is_tried_on_the_recorded_turns(saved, monkeypatch):
    (saved.parent / "mine.py").write_text(CHOOSER)
    (saved.parent / "edamame.json").write_text('{"choose_clue": "mine.py:choose"}')
    found = regate(saved, "--gate", saved.parent)["choose_clue"]
    totals = found["codemasters"]["mine"]
    counts = [totals[name] for name in ("clues", "changed", "other_clue", "lowered", "faults")]
    assert counts == [3, 2, 1, 1, 1]
    assert totals["stopped"] == {"good_cards": 0, "assassins": 1, "misses": 0}
    assert totals["displaced"] == {"good_cards": 1, "assassins": 0, "misses": 1}
    assert found["changes"][2]["after"] == {"clue": "VELVET", "number": 1}

    monkeypatch.chdir(saved.parent)
    said = edamame("regate", saved).out
    assert "turn 1: ALGEBRA 2 stays" in said and "ZeroDivisionError" in said
    assert "turn 3: VELVET 2 becomes VELVET 1" in said and "Expected hits go from" in said
    assert "mine.py:choose would change 2 of 3 played clues" in said and "stock gate" not in said


def test_a_gate_with_a_view_gets_the_recorded_turn(saved):
    rule = "allow(proposal, 2 if view.history or sum(view.teammate.values()) < 0.99 else 1, '')"
    found = regate(saved, "--gate", gate_file(saved.parent, rule, "proposal, key, limits, view"))
    assert [change["turn"] for change in found["changes"]] == [1]


@pytest.mark.parametrize(
    ("rule", "arguments", "cause"),
    [
        ("1 / 0", "proposal, key, limits", "5 times in a row, the gate rule.py:gate"),
        ("None", "proposal", "takes (proposal), but the forecast policy"),
        ("(", "proposal", "cannot be loaded"),
    ],
)
def test_a_gate_of_no_use_is_explained(saved, rule, arguments, cause):
    gate = gate_file(saved.parent, rule, arguments)
    assert cause in edamame("regate", saved, "--gate", gate, code=2).err


@pytest.mark.parametrize(
    ("mode", "policy", "gate"),
    [("two-team", "forecast:banned=water", forecast_gate), ("duet", "simulate", simulate_gate)],
)
def test_the_cases_are_what_the_gate_was_given(server, tmp_path, monkeypatch, mode, policy, gate):
    given, limits_of = [], CodemasterAgent.limits

    def note(agent, policy, view):
        given.append((view.key, limits_of(agent, policy, view)))
        return given[-1][1]

    monkeypatch.setattr(CodemasterAgent, "limits", note)
    path = tmp_path / "run.jsonl"
    tournament = Tournament(mode, [team(policy, duet=mode == "duet")])
    run_tournament(tournament, range(1), RunOptions(path, warn=print))
    sent = len(server.requests)
    cases = [case for case in recorded_cases(str(path)) if case.source != "lexicon"]
    assert sum(case.played for case in cases) >= 3
    for case in cases:
        assert (case.key, case.limits) in given and bool(case.guesses) == case.played
        if not case.vetoed and case.pace == 1:
            assert gate(*case.arguments).number == case.decision.number
    found = regate(path)
    assert found["changes"] == [] and found["codemasters"][policy]["proposals"] == len(cases)
    assert len(server.requests) == sent


@pytest.mark.parametrize(
    "name", ["results.jsonl", "model_results.jsonl", "classic.json", "duet.json"]
)
def test_what_the_first_release_stored(name, tmp_path):
    played = [case for case in recorded_cases(STORED / name) if case.played]
    assert played and edamame("regate", STORED / name).out
    fits = "proposal, key, limits=None, more=None"
    found = regate(STORED / name, "--gate", gate_file(tmp_path, "reject('No.')", fits))
    assert sum(totals["played_rejected"] for totals in found["codemasters"].values()) > 0
