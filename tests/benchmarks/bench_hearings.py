"""Which of `panel`'s listener requests change its choice. Stand-ins, not language models.

The seats are those of `policies`. Each budget chooses a clue in the same positions, and is
compared with twelve requests, which let both listeners hear every clue.
"""

import random
from statistics import fmean, stdev

from edamame.agents import CodemasterAgent
from edamame.game.classic import ClassicGame
from edamame.game.views import ClueView
from edamame.settings import load_settings
from fallback import listen
from tests.benchmarks.bench_policies import connect, lexicons
from tests.benchmarks.figures import forget_the_environment


def position(seed):
    """A board with 2 to 9 own cards left."""
    key = dict(ClassicGame.deal(seed).clue_view().key)
    own = [card for card in key if key[card] == "own"]
    for card in random.Random(seed).sample(own, seed % 8):
        del key[card]
    return ClueView("single-team", key)


def worth(trace, key):
    """In clues saved. A miss costs its average, since assassins are too rare to count."""
    saved = 0.0
    for card in list(listen(trace.clue, key, lexicon=lexicons()[-1]))[: trace.number]:
        if key[card] != "own":
            return saved - 1.3
        saved += 0.85
    return saved


def main(positions=1000, budgets=(3, 4, 6)):
    forget_the_environment()
    agents = {
        budget: CodemasterAgent(
            load_settings({"policy": "panel", "tuning": {"panel_hearings": budget}}),
            connect=connect,
            lexicon=lexicons()[0],
        )
        for budget in (12, *budgets)
    }
    rows = {budget: [] for budget in agents}
    for view in map(position, range(positions)):
        for budget, agent in agents.items():
            trace = agent.give_clue(view)
            requests = sum(usage.requests for usage in trace.usage)
            rows[budget].append((trace.clue, worth(trace, view.key), requests))
    for budget, chosen in rows.items():
        changed = fmean(ours[0] != full[0] for ours, full in zip(chosen, rows[12]))
        gains = [ours[1] - full[1] for ours, full in zip(chosen, rows[12])]
        print(
            f"{budget} hearings, {fmean(row[2] for row in chosen):.1f} requests: another clue"
            f" in {changed:.0%} of {positions} positions, worth {fmean(gains):+.3f}"
            f" ± {1.96 * stdev(gains) / positions**0.5:.3f} clues more"
        )
