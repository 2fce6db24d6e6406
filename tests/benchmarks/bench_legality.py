"""Both error rates of check_clue, the share of recorded clues that it refuses, and its speed."""

import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from edamame.game.pool import default_pool
from edamame.stats import proportion
from fallback.legality import RULES, check_clue
from fallback.legality.wordforms import load_wordforms

ROOT = Path(__file__).parents[2]
# Drawn by spelling alone, then model-labelled before the checker saw them. Never tune on these.
PAIRS = Path(__file__).with_name("legality_pairs.csv")
FIRST_CALL = (
    "import time; start = time.perf_counter(); from fallback.legality import check_clue; "
    "check_clue('ocean', ['WHALE']); print(time.perf_counter() - start)"
)


def share(outcomes):
    hits = sum(outcomes)
    return f"{hits}/{len(outcomes)} = {proportion(hits, len(outcomes)).text('.1%')}"


def error_rates():
    with PAIRS.open(encoding="utf-8", newline="") as file:
        pairs = list(csv.DictReader(file))
    for rules in RULES:
        illegal, legal = [], []
        for pair in pairs:
            card, clue = pair["card"], pair["clue"]
            overlaps = clue.upper() in card or card in clue.upper()
            banned = pair["label"] == "related" or (rules == "strict" and overlaps)
            (illegal if banned else legal).append(check_clue(clue, [card], rules))
        print(f"{rules}:")
        print("  illegal, but allowed      ", share([c.legal for c in illegal]))
        print("    ...and with no doubt    ", share([c.legal and c.certain for c in illegal]))
        print("  legal, but refused        ", share([not c.legal for c in legal]))
        print("    ...and as a sure foul   ", share([not c.legal and c.certain for c in legal]))


def recorded_clues():
    folder = os.environ.get("EDAMAME_TURNS")
    if not folder:
        print("recorded clues: skipped; set EDAMAME_TURNS to a folder of recorded turns")
        return
    for path in sorted(Path(folder).glob("*.jsonl")):
        turns = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
        clues = {(turn["clue"], tuple(turn["words"])) for turn in turns}
        checks = [check_clue(clue, words) for clue, words in clues]
        print(f"{path.name}, distinct clues under strict rules:")
        print("  sure fouls                ", share([not c.legal and c.certain for c in checks]))
        print("  refused as doubts         ", share([not c.certain for c in checks]))


def speed():
    run = subprocess.run(
        [sys.executable, "-c", FIRST_CALL], cwd=ROOT, capture_output=True, text=True, check=True
    )
    print(f"import and first call: {float(run.stdout):.3f} s (target under 0.2)")
    rng = random.Random(0)
    board = rng.sample(default_pool(), 25)
    clues = rng.sample(list(load_wordforms().everyday_words()), 5000)
    for state in ("a new clue", "a clue seen before"):
        start = time.process_time()
        for clue in clues:
            check_clue(clue, board)
        each = (time.process_time() - start) / len(clues) * 1000
        print(f"{state}, 25 cards: {each:.3f} ms (target under 0.3)")


def main() -> None:
    error_rates()
    recorded_clues()
    speed()
