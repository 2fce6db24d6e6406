"""A run with a cache, its estimate, and what its caps cover."""

import csv
import json
import re

import pytest

from edamame.arena.budget import Budget
from edamame.arena.faults import Faults
from edamame.arena.lineup import Tournament
from edamame.arena.run import RunOptions, run_tournament
from edamame.llm.cache.folder import Cache
from tests.arena.lineups import games_in, team
from tests.cli.command import edamame

ONES = (
    "from edamame.gates import allow\n"
    "def gate(proposal, key, limits):\n"
    "    return allow(proposal, 1 if list(key.values()).count('own') < 7 else 2, 'Careful.')\n"
)


def arena(*flags, code=0):
    return edamame("arena", "--games", 1, *flags, code=code)


def test_a_second_run_sends_nothing_whatever_the_workers(varying_server, tmp_path):
    """The entry and the baseline ask the same questions at the same time."""
    tournament = Tournament("single-team", [team("forecast")], team("forecast:name=twin"))
    cache = Cache.open(tmp_path / "cache")

    def run(name, jobs):
        options = RunOptions(tmp_path / name, jobs, cache=cache)
        return run_tournament(tournament, range(1), options), games_in(tmp_path / name)

    paid, games = run("paid", 2)
    assert paid["requests"] > 0 and paid["comparisons"][0]["tied_boards"] == 1
    sent = len(varying_server.requests)
    for jobs in (0, 1):
        again, its_games = run(str(jobs), jobs)
        assert its_games == games and again["comparisons"] == paid["comparisons"]
        assert (again["requests"], again["tokens"], len(varying_server.requests)) == (0, 0, sent)
        seats = again["teams"][0]["seats"]
        assert seats["codemaster"]["seconds"] == {} and seats["guesser"]["seconds"]
        assert seats["codemaster"]["cached_moves"] == sum(seats["codemaster"]["sources"].values())


def test_a_changed_gate_pays_from_where_its_game_departs(server, tmp_path):
    gate, cache = tmp_path / "gate.py", Cache.open(tmp_path / "cache")
    gate.write_text(ONES)
    for name, player in (("stock", "forecast"), ("own", f"forecast:gate={gate}:gate")):
        tournament = Tournament("single-team", [team(player)])
        run_tournament(tournament, range(1), RunOptions(tmp_path / name, cache=cache))
    moves = json.loads((tmp_path / "own").read_text().splitlines()[1])["record"]["moves"]
    cached = ["cached" in move["trace"] for move in moves if move["kind"] == "clue"]
    assert cached[0] and not cached[-1] and cached == sorted(cached, reverse=True)


def test_injected_faults_stay_out_of_other_runs(server, tmp_path):
    cache = Cache.open(tmp_path)
    for faults, failures in ((Faults(garbage=0.5), True), (None, False)):
        tournament = Tournament("single-team", [team("forecast")], faults=faults)
        summary = run_tournament(tournament, range(1), RunOptions(cache=cache, warn=print))
        assert bool(summary["teams"][0]["seats"]["codemaster"]["failed_requests"]) == failures
    assert (
        "--cache-only" in arena("--faults=hang=1", "--cache", tmp_path, "--cache-only", code=2).err
    )


def test_the_commands_share_a_cache_and_say_what_it_lacks(server, tmp_path):
    cache, sheet = ["--cache", tmp_path / "cache"], tmp_path / "games.csv"
    assert "needs --cache" in arena("--cache-only", code=2).err
    assert "cached" not in edamame("play", "--seed", 0, *cache).out
    sent = len(server.requests)
    assert "(primary, cached)" in edamame("play", "--seed", 0, *cache, "--cache-only").out
    lacking = edamame("play", "--seed", 1, *cache, "--cache-only", code=2)
    assert 'reply to a "clue" request, for the Red codemaster' in lacking.err

    partly = arena(*cache, "--cache-only", "--games", 2, "--json", "--csv", sheet, code=2)
    summary = json.loads(partly.out)
    assert summary["seeds"] == [[0, 0]] and "Estimate" not in partly.err
    assert "Seed 1 of forecast, turn 1, Red codemaster: gpt" in summary["missing_replies"][0]
    assert summary["missing_replies"][0] in partly.err and len(server.requests) == sent
    [row] = csv.DictReader(sheet.read_text("utf-8-sig").splitlines())
    assert int(row["cached_moves"]) == summary["cached_moves"] > 0 and row["tokens"] == "0"


@pytest.mark.parametrize("policy", ["forecast", "simulate"])
def test_the_estimate_comes_first_and_is_near_the_bill(server, tmp_path, policy):
    told = []
    player = f"{policy}:primary_effort=none"  # the stand-in does not reason
    options = RunOptions(
        tmp_path / "run",
        budget=Budget({"*": (2, 2)}),
        estimate=lambda text: told.append((text, len(server.requests))),
    )
    tournament = Tournament("single-team", [team(player, player)])
    summary = run_tournament(tournament, range(3), options)
    [(text, sent)] = told
    figures = re.search(r"3 games: about ([\d,]+) requests, ([\d,]+) tokens, \$([\d.]+)", text)
    for figure, name in zip(figures.groups(), ("requests", "tokens", "cost")):
        assert 0.4 < float(figure.replace(",", "")) / summary[name] < 2.5
        assert summary["per_game"][name] == pytest.approx(summary[name] / 3)
    assert sent == 0

    run_tournament(tournament, range(3), options)
    assert len(told) == 1  # nothing is left to pay for
    run_tournament(tournament, range(4), options)
    assert "1 game: " in told[1][0] and "going by the 3 paid games" in told[1][0]


def test_the_command_prints_the_estimate_and_the_cost_per_game(server):
    run = arena("-g", "offline")
    assert "Estimate for 1 game" in run.err and "add --price gpt-5.6-sol=IN/OUT" in run.err
    assert "Cost per game" in run.out


def test_a_cap_covers_an_entrants_gate_and_cancelled_requests(server, tmp_path):
    gate = tmp_path / "gate.py"
    gate.write_text(ONES)
    server.always("hang", model="gpt-5.6-terra")
    tournament = Tournament("single-team", [team(f"forecast:gate={gate}:gate")])
    only_the_loser = {"gpt-5.6-sol": (0, 0), "gpt-5.6-terra": (1000, 1000)}
    options = RunOptions(budget=Budget(only_the_loser, cost=1), warn=print)
    summary = run_tournament(tournament, range(20), options)
    assert summary["games"] == 0 and "the cap of $1" in summary["stopped"]
    assert len(server.requests) <= 6
