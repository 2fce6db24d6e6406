"""The risks that the browser's "Test it" states, against how the turns then went."""

import time

from tests.benchmarks.figures import share
from tests.web.generated_turns import turns_of

GAMES = {"solo": 50, "teams": 50, "duet": 100}
BANDS = [0, 0.01, 0.1, 0.3, 0.7, 1.01]


def main():
    for table, games in GAMES.items():
        start = time.process_time()
        turns = [turn for seed in range(games) for turn in turns_of(table, seed)]
        each = (time.process_time() - start) / len(turns)
        bonus, unlimited = sum(t.bonus for t in turns), sum(t.number == 0 for t in turns)
        print(f"{table}: {len(turns)} turns, {bonus} with extra guesses, {unlimited} unlimited;")
        print(f"  {each:.2f} s of processor time for each, its play included")
        likeliest = [turn.predicted["turns"][0] for turn in turns]
        right = sum(course["words"] == turn.guessed for course, turn in zip(likeliest, turns))
        stated = sum(course["chance"] for course in likeliest) / len(turns)
        print(f"  the likeliest course: stated {stated:.1%}, played {share(right, len(turns))}")
        for low, high in zip(BANDS, BANDS[1:]):
            if band := [t for t in turns if low <= t.predicted["assassin_chance"] < high]:
                stated = sum(turn.predicted["assassin_chance"] for turn in band) / len(band)
                fatal = share(sum(turn.fatal for turn in band), len(band))
                print(f"  risk from {low:.1%}: {len(band)} turns, stated {stated:.1%}, hit {fatal}")
