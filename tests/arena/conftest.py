from itertools import count

import pytest

from edamame.testing import StandInPlayer, StandInServer


@pytest.fixture(autouse=True)
def no_workers(monkeypatch):
    """Commands play in this process unless --jobs is given, since workers are slow to start."""
    monkeypatch.setattr("edamame.cli.arena_run._cores", lambda: 0)


@pytest.fixture
def server(monkeypatch):
    with StandInServer() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        yield running


@pytest.fixture
def varying_server(server):
    """Like a real model, it answers one question in more than one way."""
    asked = count()

    def reply(request):
        usual = StandInPlayer()(request.task, request.facts)
        return {**usual, "reasoning": f"Thought {next(asked)}."}

    server.always(reply)
    return server
