"""`edamame backtest`: measure the listener, the scorers and the screen on recorded turns."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Optional

import typer

from fallback.errors import InputError

from ..files.atomic import check_output, write_atomically
from .advisor_options import (
    ClassicFlag,
    JsonFlag,
    LexiconFlag,
    Scorer,
    chosen_lexicon,
    classic_scorer,
    refuse_a_clash,
)
from .options import option, switch
from .terminal import console, error_console, plain, say_aside


def backtest(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            show_default=False,
            help="Saved games, results, the framework's logs, or turns as JSON Lines or CSV.",
        ),
    ],
    words: Annotated[
        Optional[Path], option("The word list that a framework's move log was played with.", "FILE")
    ] = None,
    worked: Annotated[
        bool, switch("--worked", "Judge the scorers only by clues that worked.")
    ] = False,
    scorer: Annotated[
        Optional[Scorer], typer.Option(show_default=False, help="Judge one scorer, not both.")
    ] = None,
    classic: ClassicFlag = None,
    positions: Annotated[
        int, typer.Option(metavar="N", min=0, help="Positions to rank for each source; 0 is all.")
    ] = 200,
    plot: Annotated[
        Optional[Path], option("Plot the assassin screen: .svg, .pdf or .png.", "FILE")
    ] = None,
    skip_bad_rows: Annotated[
        bool, switch("--skip-bad-rows", "Name each bad row, and go on without it.")
    ] = False,
    lexicon_path: LexiconFlag = None,
    as_json: JsonFlag = False,
) -> None:
    """Replay recorded turns: does the lexicon guess and clue as the players did?"""
    from ..arena.report.plots import FORMATS, file_kind
    from ..backtest.files import recorded_turns
    from ..backtest.report import Options, run_backtest, to_json
    from .backtest_view import render, screen_plot

    form = plot.suffix[1:].lower() if plot else ""
    if plot and form not in FORMATS:
        raise InputError(f"--plot needs a name that ends in .svg, .pdf or .png, not {plot}.")
    target = plot and check_output(plot, file_kind(form))
    refuse_a_clash(scorer, classic)
    scorers = {
        kind.value: classic_scorer(classic or ()) if kind is Scorer.classic else kind.value
        for kind in ([scorer] if scorer else Scorer)
    }
    options = Options(scorers, worked, positions)
    turns = list(recorded_turns(files, say_aside, word_list=words, skip_bad_rows=skip_bad_rows))
    if ours := sum(turn.by_lexicon for turn in turns):
        say_aside(
            f"Note: Edamame's own lexicon guessed in {ours:,} of the {len(turns):,} turns. "
            "It agrees with itself, so those turns flatter it."
        )
    lexicon = chosen_lexicon(lexicon_path)

    reports = run_backtest(turns, lexicon, options, _with_progress)

    if as_json:
        typer.echo(json.dumps(to_json(reports, options), indent=2))
    else:
        console().print(render(reports, options))
    if target:
        write_atomically(target, screen_plot(reports).save(form))
        say_aside(f"Wrote {plot}")


def _with_progress(items: Sequence[Any], doing: str) -> Iterable[Any]:
    from rich.progress import track

    stderr = error_console()
    if not stderr.is_terminal:
        return items
    return track(items, plain(doing).markup, console=stderr, transient=True)
