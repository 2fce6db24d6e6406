"""What the benchmarks that play games share."""

import os

from edamame.arena.contestants import PlayerParser
from edamame.arena.lineup import Team
from edamame.arena.run import RunOptions, run_tournament
from edamame.stats import Interval, proportion

# Constants were tuned on seeds from 10,000 up, never on these.
SEEDS = range(200)


def forget_the_environment():
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "EDAMAME_"))]:
        del os.environ[name]


def team(codemaster, guesser, *, duet=False):
    parser = PlayerParser(duet)
    return Team(parser.parse(codemaster, "codemaster"), parser.parse(guesser, "guesser"))


def play(tournament, out=None, seeds=SEEDS):
    summary = run_tournament(
        tournament, seeds, RunOptions(out, os.cpu_count(), warn=lambda _: None)
    )
    assert summary["disqualifications"] == 0, summary["fouls"]
    assert summary["warnings"] == []
    return summary


def share(count, total):
    return proportion(count, total).text(".1%")


def figure(team, name):
    return Interval(**team["intervals"][name]).text(".1%" if "rate" in name else ".2f")


def score_line(team):
    lost = share(team["games"] - team["wins"], team["games"])
    return f"score {figure(team, 'score')}, lost {lost}"
