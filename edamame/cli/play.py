"""`edamame play`: one judged game, to watch or to join."""

from pathlib import Path
from typing import Annotated, Optional

import typer

from ..agents.policies import OFFERED
from .options import (
    BanCoveredFlag,
    CacheFlag,
    CacheOnlyFlag,
    ForfeitFlag,
    NoCapFlag,
    RulesFlag,
    TokensFlag,
    option,
    switch,
)
from .word_file import COLUMN_HELP

_SEAT_HELP = "Join in: codemaster, guesser, blue-codemaster or blue-guesser. In Duet, A or B."


def play(
    context: typer.Context,
    game: Annotated[Optional[str], option("classic (default) or duet.", "NAME")] = None,
    track: Annotated[Optional[str], option("single-team (default) or two-team.", "NAME")] = None,
    seed: Annotated[Optional[str], option("Any text. Same seed, same board.", "TEXT")] = None,
    words: Annotated[Optional[Path], option("Your own word list.", "FILE")] = None,
    words_column: Annotated[Optional[str], option(COLUMN_HELP, "NAME")] = None,
    policy: Annotated[Optional[str], option(f"{', '.join(OFFERED)}.", "NAME")] = None,
    demo: Annotated[
        bool, switch("--demo", "Show the race and the gate against a stand-in. Needs no key.")
    ] = False,
    seat: Annotated[Optional[str], option(_SEAT_HELP, "NAME")] = None,
    save: Annotated[
        Optional[Path], option("Save the game as JSON, after each move.", "FILE")
    ] = None,
    resume: Annotated[Optional[Path], option("Go on with a saved game.", "FILE")] = None,
    rules: RulesFlag = None,
    time_limit: Annotated[
        Optional[float], option("For each AI callback: 60, or none with --seat.", "SECONDS")
    ] = None,
    forfeit: ForfeitFlag = None,
    cache: CacheFlag = None,
    cache_only: CacheOnlyFlag = False,
    tokens: TokensFlag = None,
    no_cap: NoCapFlag = False,
    ban_covered: BanCoveredFlag = False,
) -> None:
    """Watch one judged game of Codenames or Duet, or take a seat in it."""
    from .play_setup import Flags, play_game

    play_game(Flags(**context.params))
