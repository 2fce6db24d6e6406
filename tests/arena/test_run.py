import json
import threading
import time

import pytest

from edamame.arena.budget import Budget
from edamame.arena.faults import Faults
from edamame.arena.lineup import Tournament
from edamame.arena.run import RunOptions, run_tournament
from fallback import InputError
from tests.arena.lineups import keyless, quick, team, timeless


def with_models(**options):
    return Tournament("single-team", [team("forecast", "forecast")], **options)


@pytest.mark.parametrize("mode", ["single-team", "duet"])
def test_the_number_of_workers_changes_no_game(tmp_path, mode):
    games = []
    for jobs in (0, 2):
        path = tmp_path / f"{jobs}.jsonl"
        run_tournament(
            keyless(mode, baseline=team(guesser="random")), range(2), RunOptions(path, jobs)
        )
        lines = path.read_text().splitlines()
        games.append(sorted(json.dumps(timeless(json.loads(line))) for line in lines))
    assert len(games[0]) == 5 and games[0] == games[1]


def test_two_teams_swap_colours_and_an_entry_is_no_better_than_itself():
    summary = run_tournament(quick("two-team", baseline=team("racer", "racer")), range(4))
    [comparison] = summary["comparisons"]
    assert (summary["games"], summary["wins"]) == (8, 4)
    assert (comparison["verdict"], comparison["tied_boards"]) == ("noise", 4)


def test_a_clear_difference_stops_early():
    tournament = quick(baseline=team("racer", "random"), stop_early=True)
    summary = run_tournament(tournament, range(200))
    assert summary["comparisons"][0]["verdict"] == "better"
    assert summary["games"] < 40 and "settled" in summary["stopped"]


def test_a_foul_is_named_with_its_seed_and_the_run_goes_on():
    tournament = Tournament("single-team", [team("tests.engine.agents.Crashes")])
    summary = run_tournament(tournament, range(4, 7))
    assert (summary["games"], summary["disqualifications"], summary["mean_score"]) == (3, 3, 25)
    assert [(foul["seed"], foul["kind"]) for foul in summary["fouls"]] == [
        (seed, "crash") for seed in (4, 5, 6)
    ]


def test_a_run_on_the_fallback_says_so(server):
    server.always("no_credit")
    summary = run_tournament(with_models(), range(1), RunOptions(warn=lambda _: None))
    assert "1 of 1 game had a seat that played wholly on its fallback" in summary["warnings"][0]
    assert "mostly played its fallback" in summary["warnings"][1]
    assert "no credit" in summary["warnings"][1]


def test_tokens_are_priced_and_capped(server):
    one = run_tournament(with_models(), range(1), RunOptions(budget=Budget({"*": (2, 2)})))
    assert one["tokens"] > 0 and one["cost"] == pytest.approx(one["tokens"] * 2e-6)
    assert one["warnings"] == []
    cap = one["tokens"] * 2.5
    capped = run_tournament(with_models(), range(50), RunOptions(budget=Budget(tokens=cap)))
    assert 0 < capped["games"] < 50 and "cap" in capped["stopped"]
    assert capped["tokens"] < cap + 2000  # the replies that were out when it was reached


def test_a_cost_cap_needs_prices(server):
    with pytest.raises(InputError, match="--price"):
        run_tournament(with_models(), range(1), RunOptions(budget=Budget(cost=1)))
    assert server.requests == []


def test_concurrent_requests_are_limited(server):
    busy, overlaps = threading.Lock(), []

    def watch(request):
        if request.task == "clue":
            overlaps.append(not busy.acquire(blocking=False))
            time.sleep(0.05)
            if not overlaps[-1]:
                busy.release()
        return "refusal"  # so that no request is cancelled while the server still holds it

    server.script(*[watch] * 6)
    run_tournament(with_models(), range(1), RunOptions(budget=Budget(concurrency=1), warn=print))
    assert len(overlaps) == 6 and not any(overlaps)


def test_a_bad_day_is_survived(server):
    faults = Faults.parse("429=30%,garbage=0.3,latency=0.2,delay=0.01")
    summary = run_tournament(with_models(faults=faults), range(1), RunOptions(warn=print))
    reasons = {r for seat in summary["teams"][0]["seats"].values() for r in seat["failure_reasons"]}
    assert summary["disqualifications"] == 0
    assert {"HTTP 429 (injected)", "the reply was not the JSON that was asked for"} <= reasons


def test_an_injected_hang_ends_at_the_wall(server):
    hurried = "forecast:wall=0.1"
    tournament = Tournament("single-team", [team(hurried)], faults=Faults(hang=1))
    summary = run_tournament(tournament, range(1), RunOptions(warn=print))
    assert server.requests == [] and summary["disqualifications"] == 0
    assert list(summary["teams"][0]["seats"]["codemaster"]["sources"]) == ["lexicon"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("forcast", "is not a player"),
        ("offline:colour=red", "not a setting"),
        ("offline:only=glove", "no source 'glove'"),
        ("forecast:api_key=sk-secret", "would be stored"),
        ("random", "only guesses"),
    ],
)
def test_a_bad_player_is_explained(text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        team(text)
    assert "sk-secret" not in str(raised.value)
