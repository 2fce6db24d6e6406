import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    """No test may pick up the developer's key, server or settings."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "EDAMAME_")):
            monkeypatch.delenv(name)
