import pytest

from edamame.testing import StandInServer


@pytest.fixture
def server():
    with StandInServer() as running:
        yield running
