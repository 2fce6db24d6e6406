"""The guesser that the framework loads."""

from pathlib import Path

from players.guesser import Guesser as FrameworkGuesser

from edamame.competition import Guesser


class AIGuesser(Guesser, FrameworkGuesser):
    _settings_file = Path(__file__).resolve().with_name("edamame.json")
