"""Callbacks as the official engine made them, so that tests can hold us to it with no checkout.

To record them again: CODENAMES_FRAMEWORK=CHECKOUT python -m tests.engine.transcripts

Each file is one game between the scripted players, on words from our own list. Its first line is
the game and its result. Each later line is one call: team, seat, callback and arguments.
"""

import ast
import shutil
import tempfile
from pathlib import Path

from edamame.game.pool import default_pool
from tests.engine.official import official_engine
from tests.engine.scripted import scripted_players

FOLDER = Path(__file__).with_name("recorded")
WAYS_TO_END = 7


def recordings():
    """The header and the calls of each recorded game, by its file's name."""
    games = {}
    for path in sorted(FOLDER.glob("*.txt")):
        header, *calls = map(ast.literal_eval, path.read_text("utf-8").splitlines())
        games[path.stem] = header, calls
    return games


def record():
    """The first game to end in each way."""
    pool = [word for word in default_pool() if len(word) <= 4][:30]
    games = {}
    with tempfile.TemporaryDirectory() as folder:
        words = Path(folder, "players", "cm_wordlist.txt")
        words.parent.mkdir()
        words.write_text("\n".join(pool))
        with official_engine(folder) as (_, play):
            for seed in range(300):
                single_team, calls = seed % 2 == 0, []
                game = play(*scripted_players(seed, calls), seed, single_team)
                track = "single-team" if single_team else "two-team"
                ending = "assassin" if "*Assassin*" in game.words_on_board else "cards"
                header = {"seed": seed, "single_team": single_team, "winner": game.game_winner}
                name = f"{track}-{game.game_winner}-by-{ending}".lower()
                games.setdefault(name, ({**header, "pool": pool}, calls))
    assert len(games) == WAYS_TO_END, sorted(games)
    return games


if __name__ == "__main__":
    recorded = record()
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    for name, (header, calls) in recorded.items():
        lines = "".join(f"{line!r}\n" for line in [header, *calls])
        (FOLDER / f"{name}.txt").write_bytes(lines.encode())
