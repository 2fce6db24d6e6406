"""Helpers for playing a packed entry in a copy of the official framework."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edamame.entry.pack import pack_entry
from edamame.settings import load_settings

FRAMEWORK = os.environ.get("CODENAMES_FRAMEWORK")
PYTHON = os.environ.get("CODENAMES_PYTHON") or sys.executable
TINY_LEXICON = Path(__file__).parents[1] / "formats" / "v1" / "own.lexicon"

needs_framework = pytest.mark.skipif(
    not FRAMEWORK, reason="CODENAMES_FRAMEWORK does not name a checkout of stepmat/Codenames_GPT"
)


def pack(directory, team="Edamame", with_key=False, **settings):
    return pack_entry(directory, load_settings(settings, environ={}), team=team, with_key=with_key)


def pack_lightly(directory, *arguments, **settings):
    """With a tiny lexicon, for an entry that is never played."""
    return pack(directory, *arguments, lexicon=TINY_LEXICON, **settings)


def copy_framework(directory):
    root = Path(FRAMEWORK)
    source = root if (root / "game.py").is_file() else root / "codenames"
    return shutil.copytree(source, directory / "codenames")


def run_games(home, games, *, absent=(), environ=None, seconds=60):
    """Play and judge the games. The report's "stderr" holds the warnings."""
    report_file = home.parent / "report.json"
    job = {"games": games, "absent": absent, "report": str(report_file)}
    done = subprocess.run(
        [PYTHON, str(Path(__file__).with_name("referee.py"))],
        input=json.dumps(job).encode(),
        cwd=home,
        env={**os.environ, "PYTHONPATH": "", **(environ or {})},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        timeout=60 * seconds,
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-3000:]
    report = json.loads(report_file.read_text())
    report["stderr"] = done.stderr.decode("ascii")
    assert all(line.startswith("edamame: ") for line in report["stderr"].splitlines()), done.stderr
    for plan, game in zip(games, report["games"]):
        assert game["winner"] or plan.get("turns"), plan
        assert fouls(game["moves"], seconds) == [], plan
    return report


def fouls(moves, seconds=60):
    """The rules of the judges, stated apart from the legality check that is under test."""
    found, guesses_left = [], 0
    for move in moves:
        visible = [word for word in move["board"] if not word.startswith("*")]
        if "clue" in move:
            word, number = move["clue"]
            overlaps = any(word.upper() in card or card in word.upper() for card in visible)
            legal = word.isalpha() and not overlaps and type(number) is int and number >= 1
            guesses_left = number + 1
        else:
            guesses_left -= 1
            legal = move["guess"].upper().strip() in visible and guesses_left >= 0
        if not legal or move["meddled"] or move["seconds"] >= seconds:
            found.append(move)
    return found


def traces(*games):
    return [move["trace"] for game in games for move in game["moves"] if "clue" in move]


def sources(*games):
    return {trace["source"] for trace in traces(*games)}
