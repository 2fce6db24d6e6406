"""The codemaster that the framework loads."""

from pathlib import Path

from players.codemaster import Codemaster as FrameworkCodemaster

from edamame.competition import Codemaster


class AICodemaster(Codemaster, FrameworkCodemaster):
    _settings_file = Path(__file__).resolve().with_name("edamame.json")
