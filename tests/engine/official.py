"""The official engine, from the checkout that CODENAMES_FRAMEWORK names."""

import contextlib
import importlib.util
import io
import os
from pathlib import Path
from unittest import mock

from edamame.engine.isolation import framework_folder
from tests.entry.framework import FRAMEWORK


@contextlib.contextmanager
def official_engine(folder=None):
    """Yields its word pool, and `play(codemaster, guesser, seed, single_team)`.

    It reads its words from `folder`, by default its own.
    """
    home = framework_folder(Path(FRAMEWORK))
    spec = importlib.util.spec_from_file_location("official_game", home / "game.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    def play(codemaster, guesser, seed, single_team):
        seats = (codemaster, guesser, codemaster, guesser)
        with contextlib.redirect_stdout(io.StringIO()):
            game = module.Game(*seats, seed=seed, do_log=False, single_team=single_team)
            game.run()
        return game

    before = Path.cwd()
    os.chdir(folder or home)
    try:
        # Each call would wrap the streams once more, until the stack overflows.
        with mock.patch("colorama.init"):
            yield Path("players/cm_wordlist.txt").read_text().splitlines(), play
    finally:
        os.chdir(before)
