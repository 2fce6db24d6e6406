"""`choose_clue` and `choose_guesses`: whatever they do, the move is legal and in time."""

import os
import sys
from dataclasses import replace

import pytest

from edamame.agents.custom import LastWord, fingerprints, require_usable
from edamame.agents.custom.loaded import close_functions
from edamame.deadline import Deadline
from edamame.game.views import Timer
from edamame.gates import Candidate, ClueLimits, ClueView, GuessView, Pick, Proposal
from edamame.settings import Settings, SettingsError
from tests.engine.test_processes import alive, soon

CLUE_VIEW = ClueView.of("WHALE SHIP WAVE", "BEACH", "PIANO", "KNIFE")
CANDIDATES = [Candidate(Proposal("ocean", 2, ("WHALE", "SHIP"))), Candidate(Proposal("surf", 1))]
GUESS_VIEW = GuessView.of("ocean", 1, "WHALE SHIP WAVE PIANO")
PICKS = [Pick("WHALE", 0.9, chosen=True), Pick("SHIP", 0.5), Pick("WAVE", 0.4), Pick("PIANO", 0)]
KEY = "sk-test-0123456789abcdef"

# One function for a whole table: it returns the value of the code that a file holds.
OBEDIENT = """
import os, re, subprocess, sys, time
from edamame.gates import *

def choose(view, options):
    return eval(open("told.txt").read(), {**globals(), **locals()})
"""


class Seats:
    def __init__(self, folder, top=""):
        self.folder, self.warnings = folder, []
        (folder / "mine.py").write_text(top + OBEDIENT)
        mine = f"{folder / 'mine.py'}:choose"
        self.settings = Settings(
            choose_clue=mine, choose_guesses=mine, api_key=KEY, base_url="http://127.0.0.1:1/v1"
        )

    def seat(self, name, code):
        (self.folder / "told.txt").write_text(code)
        return LastWord(self.settings, self.warnings.append, name)

    def clue(self, code, seconds=60, **limits):
        seat = self.seat("codemaster", code)
        return seat.clue(CLUE_VIEW, CANDIDATES, ClueLimits(**limits), Deadline.after(seconds))

    def guesses(self, code, view=GUESS_VIEW):
        return self.seat("guesser", code).guesses(view, PICKS, Deadline.after(60))


@pytest.fixture
def seats(tmp_path):
    return Seats(tmp_path)


def test_a_clue_is_played_within_the_bounds(seats):
    assert seats.clue("options[0].proposal") == CANDIDATES[0].proposal
    assert seats.clue("options[1].proposal", failed=("surf",)) == CANDIDATES[1].proposal
    own = seats.clue("Proposal(' sailor ', 2, ['ship', 'KNIFE', 'SQUID'])")
    assert own == Proposal("sailor", 2, ("SHIP",)) and not seats.warnings
    assert seats.clue("Proposal('sailor', 10**50)").number == 3
    assert seats.clue("Proposal('OCEAN', 3)", max_number=2).number == 2
    assert len(seats.warnings) == 2 and "lowered to 2" in seats.warnings[1]


def test_a_clue_that_cannot_be_played_leaves_the_move_to_stock(seats):
    faults = {
        "Proposal('whales', 1)": "Not a legal clue",
        "Proposal('two words', 1)": "Not a legal clue",
        "Proposal('', 1)": "Not a legal clue",
        "Proposal('sailor', 1)": "banned list",
        "Proposal('ocean', 0)": "gave the number 0",
        "Proposal('ocean', 1.5)": "gave the number 1.5",
        "Proposal(None, 1)": "gave the clue None",
        "options[0]": "should return its .proposal",
        "view.key.clear()": "returned None",
        "1 / 0": "raised ZeroDivisionError: division by zero (mine.py, line 6)",
        f"int('{KEY}')": "[key]",
        "sys.exit(3)": "called exit(3)",
        "os._exit(3)": "ended its process",
    }
    for code, said in faults.items():
        assert seats.clue(code, banned=("sailor",)) is None
        warning = seats.warnings.pop()
        assert said in warning and "mine.py:choose" in warning and "stock's move" in warning
    assert seats.clue("Proposal('ocean', 1)", least_number=2) is None  # Duet's last clue


def test_guesses_are_real_distinct_and_within_the_rules(seats):
    everything = "(pick.word.lower() for pick in options)"
    assert seats.guesses("[p.word for p in options if p.chosen]") == ("WHALE",)
    uncapped = Timer(5, 9, False, capped=False)
    for free in (replace(GUESS_VIEW, number=0), replace(GUESS_VIEW, timer=uncapped)):
        assert seats.guesses(everything, free) == GUESS_VIEW.words and not seats.warnings
    assert seats.guesses(everything) == ("WHALE", "SHIP")
    assert "allow the first 2" in seats.warnings.pop()
    faults = {
        "[]": "chose no card",
        "['SQUID']": "not a card that can be guessed",
        "['SHIP', 'ship']": "twice",
        "iter(lambda: 'SHIP', 0)": "twice",
        "'SHIP'": "not a list of words",
        "{'SHIP', 'WAVE'}": "not a list of words",
        "options": "should give its .word",
    }
    for code, said in faults.items():
        assert seats.guesses(code) is None and said in seats.warnings.pop()


def test_the_guesser_is_never_in_the_process_that_saw_the_key(seats):
    seats.clue("os.environ.update(SEEN='PIANO') or options[0].proposal")
    assert seats.guesses("[os.environ.get('SEEN', 'WAVE')]") == ("WAVE",)


@pytest.mark.parametrize("hang", ["time.sleep(999)", "re.match('(a+)+b', 'a' * 99)"])
def test_a_hang_costs_one_move(seats, hang):
    assert seats.clue(hang, seconds=0.4) is None and "gave no answer" in seats.warnings[0]
    assert seats.clue("options[1].proposal").clue == "surf"


def test_a_slow_loader_gets_its_loading_time_again_after_a_restart(tmp_path):
    count = "import os, time\nopen('loads', 'a').write('x')\n"
    seats = Seats(tmp_path, top=f"{count}while os.path.exists('slow'): time.sleep(0.01)")
    seats.clue("options[0].proposal")
    (tmp_path / "slow").touch()
    for code in ("os._exit(1)", "options[0].proposal", "options[0].proposal"):
        assert seats.clue(code, seconds=60 if "exit" in code else 0.1) is None
    assert "is still loading" in seats.warnings[-1]
    (tmp_path / "slow").unlink()
    assert seats.clue("options[1].proposal").clue == "surf"
    assert (tmp_path / "loads").read_text() == "xx"


@pytest.mark.parametrize("ending", ["the run ends", "it hangs"])
def test_no_process_that_it_starts_stays(seats, ending):
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    daemon = f"subprocess.Popen({sleeper!r}, start_new_session={sys.platform == 'linux'})"
    told = seats.clue(f"Proposal('sailor', 1, reasoning=f'{{os.getpid()}} ' + str({daemon}.pid))")
    pids = list(map(int, told.reasoning.split()))
    assert all(map(alive, pids)) and os.getpid() not in pids
    if ending == "it hangs":
        seats.clue("time.sleep(999)", seconds=0.2)
    else:
        close_functions()
    assert soon(lambda: not any(map(alive, pids)))


def test_a_function_that_cannot_be_used_stops_a_command_but_not_a_game(tmp_path):
    (tmp_path / "mine.py").write_text("def choose(view): pass")
    settings, warnings = Settings(choose_guesses=f"{tmp_path / 'mine.py'}:choose"), []
    with pytest.raises(SettingsError, match=r"takes \(view\), but .* \(view, picks\)"):
        require_usable(settings, gives_clues=False)
    seat = LastWord(settings, warnings.append, "guesser")
    assert not seat.is_set and seat.guesses(GUESS_VIEW, PICKS, Deadline.after(1)) is None
    assert len(warnings) == 1


def test_the_fingerprint_is_of_all_that_runs_and_of_nothing_else(tmp_path):
    def fingerprint(folder="one", **changes):
        files = {
            "mine.py": "def choose(view, picks):\n    from helpers.deep import late\n",
            "helpers/deep/late.py": "from . import later",
            "helpers/deep/later.py": "",
            "data/sets/weights.json": "[1]",
            **changes,
        }
        for name, text in files.items():
            (tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / folder / name).write_bytes(text.encode())
        settings = Settings(choose_guesses=f"{tmp_path / folder / 'mine.py'}:choose")
        require_usable(settings)
        return fingerprints(settings)["choose_guesses"]

    first = fingerprint()
    idle = ("test_mine.py", "run.jsonl", "data/.DS_Store", "data/LICENSE.txt", "helpers/other.py")
    assert fingerprint("two", **dict.fromkeys(idle, "1")) == first
    for name in ("helpers/deep/later.py", "data/sets/weights.json", "data/more.csv"):
        assert fingerprint(**{name: "[2]"}) != first
