"""`edamame rehearse`: the competition's two tracks among any number of entries."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Optional

import typer

from fallback.errors import InputError
from fallback.text import count_of

from ..game.pool import default_pool
from ..settings import load_settings
from .arena_run import (
    ConcurrencyFlag,
    JobsFlag,
    MaxCostFlag,
    MaxTokensFlag,
    RetryFallbacksFlag,
    require_whole_cache,
    run_options,
    run_with_progress,
)
from .options import CacheFlag, CacheOnlyFlag, ForfeitFlag, RulesFlag, forfeit_rule, option
from .output import CsvFlag, HtmlFlag, JsonFlag, LatexFlag, MarkdownFlag, Output, PlotsFlag, note
from .report import PriceFlag
from .word_file import COLUMN_HELP, read_pool

if TYPE_CHECKING:
    from ..arena.lineup import Tournament
    from ..arena.run import RunOptions

_ENTRY_HELP = (
    "A policy, a settings file, a folder of `edamame new`, erratic, racer, or CODEMASTER+GUESSER, "
    "such as two framework classes. NAME= in front names it. A lone entry meets erratic and racer."
)


def rehearse(
    context: typer.Context,
    entries: Annotated[
        Optional[list[str]],
        typer.Argument(help=_ENTRY_HELP, metavar="ENTRY...", show_default=False),
    ] = None,
    games: Annotated[int, option("Boards to play on each track; 30 by default.", "N")] = 30,
    seed: Annotated[int, option("The first board's seed; 0 by default.", "N")] = 0,
    words: Annotated[Optional[Path], option("Your own word list.", "FILE")] = None,
    words_column: Annotated[Optional[str], option(COLUMN_HELP, "NAME")] = None,
    rules: RulesFlag = None,
    forfeit: ForfeitFlag = None,
    time_limit: Annotated[float, option("For each callback; 60 by default.", "SECONDS")] = 60,
    jobs: JobsFlag = None,
    framework: Annotated[
        Optional[Path], option("A framework checkout to import classes from.", "DIR")
    ] = None,
    out: Annotated[
        Optional[Path], option("Keep each game here; the same command resumes.", "DIR", "Output")
    ] = None,
    retry_fallbacks: RetryFallbacksFlag = False,
    as_json: JsonFlag = False,
    html: HtmlFlag = None,
    csv: CsvFlag = None,
    markdown: MarkdownFlag = None,
    latex: LatexFlag = None,
    plots: PlotsFlag = None,
    cache: CacheFlag = None,
    cache_only: CacheOnlyFlag = False,
    price: PriceFlag = None,
    max_tokens: MaxTokensFlag = None,
    max_cost: MaxCostFlag = None,
    concurrency: ConcurrencyFlag = None,
) -> None:
    """Play the competition's two tracks among several entries, and rank them."""
    from ..arena.contestants import PlayerParser
    from ..arena.rehearsal.entries import parse_entries
    from ..arena.rehearsal.run import Rehearsal, run_rehearsal
    from ..arena.rehearsal.summary import track_files
    from ..engine.judge import Judge

    options = replace(run_options(context.params), warn=note, estimate=note)
    if out and (out.is_file() or out.suffix == ".jsonl"):
        raise InputError(f"--out needs a folder, for a results file of each track, not {out}.")
    output = Output(as_json, html, csv, markdown, latex, plots)
    output.check(list(track_files(out).values()) if out else [])
    rules = load_settings({"rules": rules}).rules
    named: list[Optional[str]] = [*entries] if entries else [None]
    parser = PlayerParser(False, framework, rules, options.cache)
    rehearsal = Rehearsal(
        parse_entries(named if named[1:] else [*named, "erratic", "racer"], parser),
        read_pool(words, words_column) or default_pool(),
        Judge(time_limit, rules, forfeit_rule=forfeit_rule(forfeit)),
    )
    if (max_tokens or max_cost) and not rehearsal.tracks[0].models:
        note("The cap does nothing here: it acts on our own policies, and none makes a request.")
    seeds = range(seed, seed + games)
    with ExitStack() as cleanup:
        folder = out or Path(cleanup.enter_context(TemporaryDirectory()))
        try:
            summary = run_rehearsal(rehearsal, seeds, folder, options, _play_track)
        except KeyboardInterrupt:
            kept = f"The finished games are in {out}, and the same command resumes."
            note(kept if out else "Nothing was kept. With --out DIR, a run can be resumed.")
            raise
        output.show(summary)
        output.export(summary, [folder], options.budget.prices, seeds)
    require_whole_cache(summary)


def _play_track(track: "Tournament", seeds: range, options: "RunOptions") -> dict[str, Any]:
    games = len(seeds) * len(track.setup().fixtures(0))
    note(f"The {track.mode} track has {count_of(games, 'game')}.")
    return run_with_progress(track, seeds, options, options.out, estimate=False)
