"""No gate, forecast, simulate and panel on the same 200 boards. Stand-ins, not language models.

The proposer reads by spaCy, the literal listener by WordNet and the broad one by SmolLM2. The
partner reads by mpnet, which nobody else has, and takes exactly as many cards as the number.
"""

import json
from contextlib import asynccontextmanager
from functools import cache, lru_cache, partial

from edamame.arena.contestants import Contestant
from edamame.arena.lineup import Team, Tournament
from edamame.engine.players import Edamame
from edamame.llm.model import Reply
from edamame.settings import Settings
from edamame.stats import Interval
from edamame.testing import StandInPlayer
from fallback import load_lexicon
from tests.benchmarks.figures import forget_the_environment, play, score_line


@cache
def lexicons():
    whole = load_lexicon()
    return whole.without("mpnet"), *map(whole.only, ("spacy", "wordnet", "smollm", "mpnet"))


@lru_cache(maxsize=64)  # the primary and the backup ask the same
def answer(task, facts):
    return json.dumps(StandInPlayer(*lexicons()[1:])(task, json.loads(facts)))


@asynccontextmanager
async def connect():
    async def model(request):
        return Reply(answer(request.task, json.dumps(request.facts)))

    yield model


def seat(policy, job, dice):
    lexicon = lexicons()[0 if job == "codemaster" else -1]
    return Edamame(Settings(policy=policy), policy, connect, lexicon)


def gated(policy):
    partner = Contestant("partner", partial(seat, "forecast"))
    return Team(Contestant(policy, partial(seat, policy)), partner)


def main():
    forget_the_environment()
    entries = [gated(policy) for policy in ("ungated", "simulate", "panel", "offline")]
    summary = play(Tournament("single-team", entries, gated("forecast")))
    print("stand-in results; target: panel a clue better than forecast, with no more losses")
    differences = {row["entry"]: row["differences"]["score"] for row in summary["comparisons"]}
    for team in summary["teams"]:
        difference = differences.get(team["name"])
        versus = f", minus forecast {Interval(**difference).text('+.2f')}" if difference else ""
        requests = sum(used["requests"] for used in team["usage"]) / team["games"]
        print(f"{team['codemaster']}: {score_line(team)}{versus}; {requests:.0f} requests a game")
