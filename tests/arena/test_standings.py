import random
from types import SimpleNamespace

import pytest

from edamame.arena.contestants import Contestant
from edamame.arena.lineup import Team
from edamame.arena.rehearsal.run import Rehearsal
from edamame.arena.rehearsal.standings import Standings
from edamame.arena.results import Played


def standings(names, boards, score, red_wins, *, skip=lambda mode, fixture: False, order=list):
    """From made-up games: `score(codemaster, guesser, seed)` and `red_wins(red, blue, seed)`."""
    entries = [Team(*[Contestant(name, None)] * 2) for name in names]
    games = []
    for setup in (track.setup() for track in Rehearsal(entries).tracks):
        for fixture in (f for seed in range(boards) for f in setup.fixtures(seed)):
            team = setup.teams[fixture.team]
            if setup.round_robin:
                won = red_wins(team.codemaster, names[fixture.rival], fixture.seed)
                result = SimpleNamespace(winner="Red" if won else "Blue")
            else:
                clues = score(team.codemaster, team.guesser, fixture.seed)
                result = SimpleNamespace(score=clues, won=clues < 25)
            if not skip(setup.mode, fixture):
                games.append((setup, Played(fixture, SimpleNamespace(result=result))))
    table = Standings(names)
    for game in order(games):
        table.add(*game)
    summary = table.to_json()
    return {entry["name"]: entry for entry in summary["standings"]}, summary["boards"]


def additive(codemaster, guesser, seed):
    return {"a": 2, "b": 4, "c": 9}[codemaster] + {"a": 5, "b": 1, "c": 3}[guesser] + seed % 2


def estimates(entries, *path):
    for step in (*path, "estimate"):
        entries = {name: entry[step] for name, entry in entries.items()}
    return entries


def test_roles_tracks_and_mean_rank():
    entries, _ = standings("abc", 12, additive, lambda red, blue, seed: red > blue)
    assert estimates(entries, "codemaster", "score") == {"a": 5.5, "b": 7.5, "c": 12.5}
    assert estimates(entries, "guesser", "rank") == {"a": 3, "b": 1, "c": 2}
    assert estimates(entries, "single-team", "score") == {"a": 8, "b": 7, "c": 10.5}
    assert estimates(entries, "single-team", "own_pair") == {"a": 7.5, "b": 5.5, "c": 12.5}
    assert estimates(entries, "single-team", "mixed_pairs")["a"] == (3 + 5 + 9 + 14) / 4 + 0.5
    assert estimates(entries, "two-team", "win_rate") == {"a": 0, "b": 0.5, "c": 1}
    assert list(estimates(entries, "mean_rank").items()) == [("b", 1.5), ("c", 2), ("a", 2.5)]
    assert entries["b"]["mean_rank"] == {"estimate": 1.5, "low": 1, "high": 2}  # never a point
    assert entries["b"]["first_share"] == 1
    assert entries["b"]["two-team"]["against"]["a"]["estimate"] == 1
    assert entries["c"]["two-team"]["win_rate"]["low"] < 0.95  # a clean sweep is no certainty


def test_entries_that_tie_share_their_places():
    entries, _ = standings("abcde", 10, lambda *_: 25, lambda *_: True)
    assert set(estimates(entries, "mean_rank").values()) == {3}
    assert entries["a"]["first_share"] == pytest.approx(0.2)
    assert entries["a"]["two-team"]["knockout_share"] == pytest.approx(0.8)
    assert entries["a"]["single-team"]["loss_rate"]["estimate"] == 1


def test_luck_leaves_the_ranks_open_whatever_the_order_of_games():
    def luck(*game):
        return random.Random(str(game)).randint(4, 12)

    forwards, backwards = (
        standings("abc", 30, luck, lambda *game: luck(*game) > 8, order=order)[0]
        for order in (list, reversed)
    )
    assert forwards == backwards
    assert all(e["mean_rank"]["low"] < e["mean_rank"]["high"] for e in forwards.values())
    assert sum(entry["first_share"] for entry in forwards.values()) == pytest.approx(1)


def test_few_boards_rule_out_no_rank():
    entries, _ = standings("abc", 3, additive, lambda red, blue, seed: red > blue)
    assert entries["b"]["mean_rank"] == {"estimate": 1.5, "low": 1, "high": 3}
    assert entries["b"]["first_share"] is None


def test_a_board_counts_only_when_all_its_games_are_in():
    def skip(mode, fixture):
        return mode == "two-team" or (fixture.seed, fixture.team) == (1, 4)

    entries, boards = standings("abc", 2, additive, lambda *_: True, skip=skip)
    assert boards == {"single-team": 1, "two-team": 0}
    assert estimates(entries, "codemaster", "score") == {"a": 5, "b": 7, "c": 12}
    assert "mean_rank" not in entries["a"]
