"""`edamame arena`: a timed tournament of seeded games."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Optional

import typer

from fallback.errors import InputError

from ..game.duet import DuetRules
from ..game.pool import default_pool
from ..settings import load_settings
from ..warn import Warn
from .options import (
    BanCoveredFlag,
    ForfeitFlag,
    NoCapFlag,
    TokensFlag,
    choice,
    forfeit_rule,
    option,
    switch,
)
from .output import CsvFlag, HtmlFlag, JsonFlag, LatexFlag, MarkdownFlag, Output, PlotsFlag, note
from .report import PriceFlag
from .terminal import error_console, plain
from .word_file import COLUMN_HELP, read_pool

if TYPE_CHECKING:
    from ..arena.contestants import PlayerParser
    from ..arena.lineup import Team, Tournament

_PLAYERS = "Players: a policy, wordllama, random, erratic or a dotted class, then :option=value,..."
_Player = Optional[str]
_Players = Optional[list[str]]


def _seat(text: str, *names: str) -> Any:
    return option(text, "PLAYER", _PLAYERS, *names)


def arena(
    context: typer.Context,
    games: Annotated[int, option("Boards to play; 100 by default.", "N")] = 100,
    seed: Annotated[int, option("The first board's seed; 0 by default.", "N")] = 0,
    game: Annotated[str, option("classic (default) or duet.", "NAME")] = "classic",
    track: Annotated[Optional[str], option("single-team (default) or two-team.", "NAME")] = None,
    words: Annotated[Optional[Path], option("Your own word list.", "FILE")] = None,
    words_column: Annotated[Optional[str], option(COLUMN_HELP, "NAME")] = None,
    rules: Annotated[
        Optional[str], option("Clue rules: strict (default) or table.", "NAME")
    ] = None,
    forfeit: ForfeitFlag = None,
    time_limit: Annotated[float, option("For each callback; 60 by default.", "SECONDS")] = 60,
    jobs: Annotated[Optional[int], option("Games at once; one per core by default.", "N")] = None,
    faults: Annotated[
        Optional[str], option("Such as latency=0.2,hang=0.05,429=0.1,garbage=0.1", "RATES")
    ] = None,
    policy: Annotated[_Player, _seat("Both seats of the entry.")] = None,
    codemaster: Annotated[_Players, _seat("Repeat for cross-play.", "--codemaster", "-c")] = None,
    guesser: Annotated[_Players, _seat("Repeat for cross-play.", "--guesser", "-g")] = None,
    versus: Annotated[_Player, _seat("Both seats of an entry to compare with.")] = None,
    versus_codemaster: Annotated[_Player, _seat("Its codemaster.")] = None,
    versus_guesser: Annotated[_Player, _seat("Its guesser.")] = None,
    stop_early: Annotated[
        bool, switch("--stop-early", "Stop once the comparison is settled.", _PLAYERS)
    ] = False,
    framework: Annotated[
        Optional[Path], option("A framework checkout to import classes from.", "DIR", _PLAYERS)
    ] = None,
    out: Annotated[
        Optional[Path], option("Keep each game; the same command resumes.", "FILE", "Output")
    ] = None,
    as_json: JsonFlag = False,
    html: HtmlFlag = None,
    csv: CsvFlag = None,
    markdown: MarkdownFlag = None,
    latex: LatexFlag = None,
    plots: PlotsFlag = None,
    price: PriceFlag = None,
    max_tokens: Annotated[Optional[int], option("Stop at this many.", "N", "Spending")] = None,
    max_cost: Annotated[
        Optional[float], option("Stop at this cost.", "DOLLARS", "Spending")
    ] = None,
    concurrency: Annotated[
        Optional[int], option("Requests out at once, in all.", "N", "Spending")
    ] = None,
    partner: Annotated[
        _Player, option("Player B; else the entry itself.", "PLAYER", "Duet")
    ] = None,
    tokens: TokensFlag = None,
    no_cap: NoCapFlag = False,
    ban_covered: BanCoveredFlag = False,
) -> None:
    """Play a timed tournament, and tell whether a change really helped."""
    from ..arena.budget import Budget, parse_prices
    from ..arena.run import RunOptions, run_tournament

    _require_within("--games", games, 1, 10**9)
    _require_within("--seed", seed, 0, 10**18)  # seeds n and -n would deal the same board
    _require_within("--jobs", jobs, 1, 60 if sys.platform == "win32" else 256)
    _require_within("--concurrency", concurrency, 1, 10**6)
    caps = (math.inf if cap is None else cap for cap in (max_tokens, max_cost))
    budget = Budget(parse_prices(price or ()), next(caps), next(caps), concurrency)
    output = Output(as_json, html, csv, markdown, latex, plots)
    output.check([out] if out else [])
    tournament = _tournament(context.params)
    seeds = range(seed, seed + games)
    with ExitStack() as cleanup:
        file = out
        if file is None and output.exports:
            file = Path(cleanup.enter_context(TemporaryDirectory()), "results.jsonl")
        try:
            with _progress_bar() as (progress, warn):
                options = RunOptions(file, jobs or _cores(), budget, progress, warn)
                summary = run_tournament(tournament, seeds, options)
        except KeyboardInterrupt:
            kept = f"The finished games are in {out}, and the same command resumes."
            note(kept if out else "Nothing was kept. With --out FILE, a run can be resumed.")
            raise
        output.show(summary)
        if file:
            output.export(summary, [file], budget.prices, seeds)


def _tournament(flags: Mapping[str, Any]) -> "Tournament":
    from ..arena.contestants import PlayerParser
    from ..arena.faults import Faults
    from ..arena.lineup import Team, Tournament
    from ..engine.judge import Judge

    mode = _mode(flags)
    rules = load_settings({"rules": flags["rules"]}).rules
    parser = PlayerParser(mode == "duet", flags["framework"] and Path(flags["framework"]), rules)
    codemasters, guessers = (
        [parser.parse(text, job) for text in flags[job] or [flags["policy"]]]
        for job in ("codemaster", "guesser")
    )
    entries = [Team(codemaster, guesser) for codemaster in codemasters for guesser in guessers]
    baseline = _baseline(flags, parser, entries[0])
    company = None
    if flags["partner"] or (mode == "two-team" and baseline is None):
        company = Team(*(parser.parse(flags["partner"], j) for j in ("codemaster", "guesser")))
    tokens = DuetRules.tokens if flags["tokens"] is None else flags["tokens"]
    tournament = Tournament(
        mode,
        entries,
        baseline,
        company,
        stop_early=flags["stop_early"],
        pool=read_pool(flags["words"], flags["words_column"]) or default_pool(),
        duet=DuetRules(tokens, not flags["no_cap"], flags["ban_covered"]),
        judge=Judge(flags["time_limit"], rules, forfeit_rule=forfeit_rule(flags["forfeit"])),
        faults=Faults.parse(flags["faults"]) if flags["faults"] else None,
    )
    if not tournament.models:
        for name in ("faults", "max_tokens", "max_cost"):
            if flags[name]:
                note(
                    f"--{name.replace('_', '-')} does nothing here: it acts on the requests of "
                    "our own policies, and none of these players makes any."
                )
    return tournament


def _mode(flags: Mapping[str, Any]) -> Any:
    duet = choice("--game", flags["game"], ("classic", "duet")) == "duet"
    for name in ("track",) if duet else ("partner", "tokens", "no_cap", "ban_covered"):
        if flags[name] is not None and flags[name] is not False:
            game = "the classic game" if duet else "--game duet"
            raise InputError(f"--{name.replace('_', '-')} is for {game}.")
    tracks = ("single-team", "two-team")
    return "duet" if duet else choice("--track", flags["track"] or tracks[0], tracks)


def _baseline(flags: Mapping[str, Any], parser: "PlayerParser", first: "Team") -> "Team | None":
    """A seat that is not named keeps the first entry's player, so that one thing changes."""
    from ..arena.lineup import Team

    codemaster, guesser = (
        flags[name] or flags["versus"] for name in ("versus_codemaster", "versus_guesser")
    )
    if not (codemaster or guesser):
        return None
    return Team(
        parser.parse(codemaster, "codemaster") if codemaster else first.codemaster,
        parser.parse(guesser, "guesser") if guesser else first.guesser,
    )


def _require_within(name: str, value: Optional[int], least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        limit = f"at most {most:,}" if value > most else f"at least {least}"
        raise InputError(f"{name} must be {limit}, not {value}.")


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return min(60, len(usable(0)) if usable else os.cpu_count() or 1)


@contextmanager
def _progress_bar() -> Iterator[tuple[Callable[[int, int], None], Warn]]:
    """Yields how to report progress, and how to say something above the bar."""
    from rich import progress as bars

    out = error_console()
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), "games,", bars.TimeRemainingColumn())
    bar = bars.Progress(
        *columns,
        "left",
        console=out,
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not out.is_terminal,
    )
    tenths: list[int] = []

    def progress(done: int, total: int) -> None:
        if not bar.task_ids:
            bar.add_task("", total=total, completed=done)
            if done:
                say(f"{done:,} of {total:,} games are in the file already.")
        elif not out.is_terminal and total >= 100 and 10 * done // total != tenths[-1]:
            say(f"{done:,} of {total:,} games")  # a log has no use for a bar
        bar.update(bar.task_ids[0], completed=done)
        tenths[:] = [10 * done // total]

    def say(message: str) -> None:
        out.print(plain(f"edamame: {message}"), soft_wrap=True)

    with bar:
        yield progress, say
