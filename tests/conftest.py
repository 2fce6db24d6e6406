import gc
import os
import sys

import pytest

# These are read as a process starts, so they reach the suite's workers and all that they start.
THRIFT = {
    # The suite runs on every core, so numpy's own threads would only get in each other's way.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # glibc keeps freed memory for the next large array, rather than ask the system again.
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": str(2**29),
}
os.environ.update({**THRIFT, **os.environ})

# Many containers turn this off, and then each process that a test starts compiles every library.
sys.dont_write_bytecode = False


def pytest_configure():
    from hypothesis import settings

    settings.register_profile(
        "seeded", derandomize=True, deadline=None, database=None, max_examples=60
    )
    settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # the modules and the tests stay to the end, so no collection need visit them


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch):
    """No test may pick up the developer's key, server or settings."""
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "EDAMAME_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True, scope="session")
def no_address_serves_twice():
    """A process remembers what each address taught it, and the system reuses ports."""
    from edamame.testing import StandInServer

    start, used = StandInServer.__enter__, set()

    def start_at_a_new_address(server):
        while start(server).url in used:
            server.__exit__(None)
        used.add(server.url)
        return server

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StandInServer, "__enter__", start_at_a_new_address)
        yield


@pytest.fixture(autouse=True)
def no_function_left_running():
    yield
    if loaded := sys.modules.get("edamame.agents.custom.loaded"):
        loaded.close_functions()
