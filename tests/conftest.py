import os
import sys

import pytest
from hypothesis import settings

from edamame.warn import warn_once

# The suite runs on every core, so numpy's own threads would only get in each other's way.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    """No test may pick up the developer's key, server or settings."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "EDAMAME_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def nothing_learnt():
    """A later test's server may get the same port, and must not inherit what this one taught."""
    yield
    for module, memory in (("dialect", "_learnt"), ("session", "_told")):
        if loaded := sys.modules.get(f"edamame.llm.{module}"):
            getattr(loaded, memory).clear()
    warn_once.cache_clear()


@pytest.fixture(autouse=True)
def no_function_left_running():
    yield
    if loaded := sys.modules.get("edamame.agents.custom.loaded"):
        loaded.close_functions()
