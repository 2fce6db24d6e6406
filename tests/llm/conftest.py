import pytest


@pytest.fixture(autouse=True)
def no_pause_between_tries(monkeypatch):
    """A wait that the server asks for is still kept."""
    monkeypatch.setattr("edamame.llm.conversation._FIRST_PAUSE", 0)
