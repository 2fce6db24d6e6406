"""Fit tuned constants on half of the boards, and print the gain on the other half."""

import argparse
import zlib
from statistics import fmean, stdev

from edamame.tuning import TUNED, Tuning
from tests.fitting.objectives import OBJECTIVES
from tests.fitting.turns import clues, games, read_rows

FIRST_SEED = 10_000  # the benchmarks play the seeds below it
STEP = 1.25


def scaled(tuning, constant, factor):
    """None where the constant would leave its range."""
    name, place = constant if isinstance(constant, tuple) else (constant, None)
    value = getattr(tuning, name)
    if place is None:
        value = round(value * factor, 3)
    else:
        value = [round(item * factor, 3) if at == place else item for at, item in enumerate(value)]
    try:
        return Tuning.changed({**tuning.changes(), name: value})
    except ValueError:
        return None


def fit(objective, boards, steps=3):
    """One constant at a time, a step up or down for as long as the score rises."""

    def score(tuning):
        return fmean(objective.score(tuning, board) for board in boards)

    best, best_score = TUNED, score(TUNED)
    for constant in objective.constants:
        start = best
        for factor in (STEP, 1 / STEP):
            for _ in range(steps):
                tried = scaled(best, constant, factor)
                if tried is None or (tried_score := score(tried)) <= best_score:
                    break
                best, best_score = tried, tried_score
            if best is not start:
                break
    return best


def halves(groups, by):
    """Games that share a board stay together, and so do the links of one clue."""
    sides = [[], []]
    for rows in groups:
        sides[zlib.crc32(str(rows[0][by]).encode()) % 2].append(rows)
    return sides


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.fitting", description=__doc__)
    parser.add_argument(
        "turns", nargs="*", metavar="TURNS", help="files of keyed turns, or of links"
    )
    parser.add_argument("--only", choices=OBJECTIVES, action="append", help="a group to fit")
    parser.add_argument("--games", type=int, default=400, help="how many games to generate")
    options = parser.parse_args(arguments)
    try:
        boards = {
            "games": halves(games(read_rows(options.turns)), "game"),
            "links": halves(clues(read_rows(options.turns, "card")), "clue"),
        }
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"the turns cannot be read: {error!r}")
    seeds = range(FIRST_SEED, FIRST_SEED + options.games)
    boards["seeds"] = seeds[::2], seeds[1::2]
    for name in options.only or OBJECTIVES:
        objective = OBJECTIVES[name]
        fitting, held_out = boards[objective.boards]
        if min(len(fitting), len(held_out)) < 2:
            print(f"{name}: skipped; it needs more {objective.boards}")
            continue
        best = fit(objective, fitting)
        gains = [objective.score(best, board) - objective.score(TUNED, board) for board in held_out]
        margin = 1.96 * stdev(gains) / len(gains) ** 0.5
        print(
            f"{name}: {best.changes() or 'no change'}; on {len(gains)} held-out games,"
            f" {fmean(gains):+.3f} ± {margin:.3f} {objective.unit}",
            flush=True,
        )


if __name__ == "__main__":
    main()
