"""`edamame play`: one judged game, to watch or to join."""

from pathlib import Path
from typing import Annotated, Any, Optional

import typer

from ..settings import POLICIES

_SEAT_HELP = "Join in: codemaster, guesser, blue-codemaster or blue-guesser. In Duet, A or B."


def _option(text: str, metavar: str, panel: Optional[str] = None) -> Any:
    return typer.Option(help=text, metavar=metavar, show_default=False, rich_help_panel=panel)


def _switch(flag: str, text: str, panel: Optional[str] = None) -> Any:
    return typer.Option(flag, help=text, rich_help_panel=panel)


def play(
    context: typer.Context,
    game: Annotated[Optional[str], _option("classic (default) or duet.", "NAME")] = None,
    track: Annotated[Optional[str], _option("single-team (default) or two-team.", "NAME")] = None,
    seed: Annotated[Optional[str], _option("Any text. Same seed, same board.", "TEXT")] = None,
    words: Annotated[Optional[Path], _option("Your own word list.", "FILE")] = None,
    policy: Annotated[Optional[str], _option(f"{', '.join(POLICIES)}.", "NAME")] = None,
    demo: Annotated[
        bool, _switch("--demo", "Show the race and the gate against a stand-in. Needs no key.")
    ] = False,
    seat: Annotated[Optional[str], _option(_SEAT_HELP, "NAME")] = None,
    save: Annotated[
        Optional[Path], _option("Save the game as JSON, after each move.", "FILE")
    ] = None,
    resume: Annotated[Optional[Path], _option("Go on with a saved game.", "FILE")] = None,
    rules: Annotated[
        Optional[str], _option("Clue rules: strict (default) or table.", "NAME")
    ] = None,
    time_limit: Annotated[
        Optional[float], _option("For each AI callback: 60, or none with --seat.", "SECONDS")
    ] = None,
    tokens: Annotated[Optional[int], _option("Timer tokens; 9 by default.", "N", "Duet")] = None,
    no_cap: Annotated[bool, _switch("--no-cap", "Allow more than n + 1 guesses.", "Duet")] = False,
    ban_covered: Annotated[
        bool, _switch("--ban-covered", "Clues must avoid covered words too.", "Duet")
    ] = False,
) -> None:
    """Watch one judged game of Codenames or Duet, or take a seat in it."""
    from .sitting import Flags, sit_down

    sit_down(Flags(**context.params))
