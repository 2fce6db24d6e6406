import pytest

from edamame.cli.app import app
from tests.cli.command import edamame

COMMANDS = [command.name or command.callback.__name__ for command in app.registered_commands]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_no_value_after_a_flag(command):
    text = edamame(*command.split(), "--help").out
    assert "Usage" in text and "<bool>" not in text and "BOOLEAN" not in text
