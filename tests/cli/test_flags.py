import pytest

from edamame.cli.app import app
from tests.cli.command import edamame

COMMANDS = [command.name or command.callback.__name__ for command in app.registered_commands]


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_no_value_after_a_flag(command):
    text = edamame(*command.split(), "--help").out
    assert "Usage" in text and "<bool>" not in text and "BOOLEAN" not in text


@pytest.mark.parametrize("flag", ["--team", "--wall", "--primary-model", "--lexicon"])
def test_a_key_after_the_wrong_flag_is_not_echoed_or_saved(tmp_path, flag):
    key = "sk-proj-" + "Ab1" * 30
    assert "Ab1" not in edamame("pack", tmp_path, flag, key, code=2).err
    assert not list(tmp_path.iterdir())
