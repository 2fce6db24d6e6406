"""Under every policy, a primary that hangs, drips or fails leaves the move to the backup.

Each model may take a day, so a backup that is asked only after the primary's timeout never plays.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import product

import pytest

from edamame.agents.policies import POLICIES
from edamame.game.views import ClueView
from edamame.testing import StandInServer
from tests.agents.table import codemaster, guess_view, guesser, guesses, proposal

FAULTS = {"hang": "hang", "drip": "drip", "fail": "server_error"}
CASES = [
    (name, fault, seat, mode)
    for name, policy in POLICIES.items()
    for fault, seat, mode in product(FAULTS, ["codemaster", "guesser"], ["single-team", "duet"])
    if policy.uses_models and (policy.plays_duet or mode != "duet")
]
TIMES = {"primary_timeout": 86_400, "backup_timeout": 86_400}
WALLS = {"panel": 12}  # its moves work hardest, and share one core that may be busy
PATIENCE = 45  # far past this wall on any machine

OURS = ("GUITAR", "PIANO")
KEY = {**dict.fromkeys(OURS, "own"), "CARPET": "neutral", "TIGER": "neutral", "MOON": "assassin"}


def healthy(task, facts):
    """The listeners follow only the backup's clue, so that a panel prefers it to the lexicon's."""
    idea, followed = proposal("tune", cards=OURS), facts.get("clue", "").lower() == "tune"
    order = {
        "ranking": list(KEY if followed else reversed(KEY)),
        "linked": OURS if followed else [],
    }
    return {"clues": {"clues": [idea]}, "ranking": order, "guess": guesses("WHALE")}.get(task, idea)


@cache
def moves(policy):
    """All of a policy's moves, made at once, since most of them wait for the wall."""
    cases = [case[1:] for case in CASES if case[0] == policy]
    wall = WALLS.get(policy, 4)
    with StandInServer(healthy) as server, ThreadPoolExecutor(len(cases)) as pool:
        for name, fault in FAULTS.items():
            server.always(fault, model=name)

        def move(fault, seat, mode):
            chosen = {"policy": policy, "primary_model": fault, "wall": wall, **TIMES}
            if seat == "codemaster":
                return partial(codemaster(server, **chosen).give_clue, ClueView(mode, KEY))
            return partial(guesser(server, **chosen).plan, replace(guess_view(), mode=mode))

        # What is slow to load is loaded first, so that it takes none of the moves' time.
        for seat in ("codemaster", "guesser"):
            move("healthy", seat, "single-team")()
        ready = {case: move(*case) for case in cases}
        started = {case: pool.submit(make) for case, make in ready.items()}
        return {case: future.result(PATIENCE) for case, future in started.items()}


@pytest.mark.parametrize("case", CASES, ids="-".join)
def test_the_backups_move_is_played(case):
    trace = moves(case[0])[case[1:]]
    assert (trace.source, trace.fallback) == ("backup", "")
    if trace.seat == "guesser":
        assert trace.guesses[0] == "WHALE"
        return
    [played] = (a for a in trace.attempts if a.proposal and a.source == "backup")
    assert trace.clue == "tune"
    assert bool(played.rankings) == POLICIES[trace.policy].has_listeners
