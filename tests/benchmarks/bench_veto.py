"""What the assassin veto catches and costs at each threshold, on recorded turns.

Name the files with EDAMAME_TURNS, a folder; or run
`python -m tests.benchmarks.bench_veto PATH...`.
"""

import json
import os
import sys
from collections import defaultdict
from pathlib import Path

from edamame.backtest.resampling import Bootstrap
from edamame.backtest.turns import parse_turn
from edamame.game.views import ClueView
from edamame.settings import Settings
from edamame.strategy.lexical import LexicalPlayer
from fallback import load_lexicon

THRESHOLDS = (0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)


def turns_by_file(paths):
    """The turns with a key and an assassin, less those in which we were the guesser."""
    files = [file for path in paths for file in sorted(path.glob("*.jsonl")) or [path]]
    turns = defaultdict(list)
    for file in files:
        for row in map(json.loads, file.read_text("utf-8").splitlines()):
            if "assassin" in (row.get("labels") or ()) and row.get("player") != "edamame":
                turns[file.stem].append(parse_turn(row, file.stem, lambda _: None))
    return turns


def report(name, turns, player):
    def chance(turn):
        view = ClueView("single-team", dict(zip(turn.words, turn.labels)))
        return (player.assassin_chance(turn.clue, view) or ("", 0.0))[1]

    rated = [(turn, chance(turn)) for turn in turns]
    fatal = [(t, c) for t, c in rated if set(t.guesses) & set(t.board.assassin)]
    groups = {
        "all clues": rated,
        "assassin turns": fatal,
        "of them on the first guess": [
            (t, c) for t, c in fatal if t.guesses[0] in t.board.assassin
        ],
        "good clues": [(t, c) for t, c in rated if t.worked and (t, c) not in fatal],
    }
    print(f"\n{name}: the share that is vetoed")
    print("| Threshold |", *(f"{label} ({len(rows)}) |" for label, rows in groups.items()))
    for threshold in THRESHOLDS:
        print(f"| {threshold} |", *(f"{vetoed(rows, threshold)} |" for rows in groups.values()))


def vetoed(rows, threshold):
    if not rows:
        return "none"
    flagged = [chance >= threshold for _, chance in rows]
    return Bootstrap([turn.game for turn, _ in rows]).mean(flagged).text(".1%")


def main(paths=()):
    paths = paths or os.environ.get("EDAMAME_TURNS", "").split(os.pathsep)
    if not all(paths):
        print("skipped; set EDAMAME_TURNS to a folder of recorded turns")
        return
    player = LexicalPlayer(Settings(), load_lexicon())
    for name, turns in turns_by_file([Path(path) for path in paths]).items():
        report(name, [turn for turn in turns if turn.board], player)


if __name__ == "__main__":
    main(sys.argv[1:])
