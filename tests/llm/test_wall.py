"""No reply ever comes and each model may take a day, so only the wall can end these moves."""

import threading
from concurrent.futures import Future
from contextlib import asynccontextmanager

import pytest

from edamame.agents import CodemasterAgent, GuesserAgent
from edamame.competition import Codemaster, Guesser
from edamame.settings import load_settings
from edamame.testing import StandInServer
from tests.agents.table import VIEW, guess_view, proposal, settings

POLICIES = ["forecast", "simulate", "panel"]
ONLY_THE_WALL = {"wall": 0.15, "primary_timeout": 86_400, "backup_timeout": 86_400}
PATIENCE = 20  # far past the wall on any machine, and short of the default wall


def ends(move):
    outcome = Future()
    threading.Thread(target=lambda: outcome.set_result(move()), daemon=True).start()
    return outcome.result(PATIENCE)


@pytest.mark.parametrize("fault", ["hang", "drip"])
@pytest.mark.parametrize("policy", POLICIES)
def test_the_wall_ends_both_seats_moves(policy, fault):
    with StandInServer() as server:
        server.always(fault)
        chosen = settings(server, policy=policy, **ONLY_THE_WALL)
        codemaster, guesser = CodemasterAgent(chosen), GuesserAgent(chosen)
        assert ends(lambda: codemaster.give_clue(VIEW)).fallback
        assert ends(lambda: guesser.plan(guess_view())).fallback


def test_the_wall_ends_a_wait_for_listeners():
    with StandInServer() as server:
        server.always("hang")
        server.always(proposal("ocean"), model="big")
        codemaster = CodemasterAgent(settings(server, policy="simulate", **ONLY_THE_WALL))
        assert ends(lambda: codemaster.give_clue(VIEW)).clue


@pytest.mark.parametrize("stage", ["connecting", "asking", "closing"])
def test_the_wall_holds_when_the_work_cannot_be_cancelled(stage):
    released = threading.Event()

    def block_if(now):
        if now == stage:
            released.wait()

    async def model(request):
        block_if("asking")
        raise RuntimeError("no reply")

    @asynccontextmanager
    async def connect():
        block_if("connecting")
        try:
            yield model
        finally:
            block_if("closing")

    chosen = load_settings({"policy": "forecast", **ONLY_THE_WALL})
    codemaster = CodemasterAgent(chosen, connect=connect)
    try:
        assert ends(lambda: codemaster.give_clue(VIEW)).source == "lexicon"
    finally:
        released.set()


def test_the_competitions_callbacks_have_the_wall(monkeypatch):
    with StandInServer() as server:
        server.always("hang")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for name, seconds in ONLY_THE_WALL.items():
            monkeypatch.setenv(f"EDAMAME_{name.upper()}", str(seconds))
        codemaster, guesser = Codemaster("Red"), Guesser("Red")
        codemaster.set_game_state(["WHALE", "PIANO"], ["Red", "Assassin"])
        guesser.set_board(["WHALE", "PIANO"])
        guesser.set_clue(*ends(codemaster.get_clue))
        assert ends(guesser.get_answer) == "WHALE"
    assert codemaster.last_trace.fallback and guesser.last_trace.fallback
