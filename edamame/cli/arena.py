"""`edamame arena`: a timed tournament of seeded games."""

from collections.abc import Mapping
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Optional

import typer

from fallback.errors import InputError

from ..game.duet import DuetRules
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
from .options import (
    BanCoveredFlag,
    CacheFlag,
    CacheOnlyFlag,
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
from .word_file import COLUMN_HELP, read_pool

if TYPE_CHECKING:
    from ..arena.contestants import PlayerParser
    from ..arena.lineup import Team, Tournament
    from ..llm.cache.folder import Cache

_PLAYERS = "Players: a policy, folder, partner or class, then :option=value,..."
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
    jobs: JobsFlag = None,
    faults: Annotated[
        Optional[str], option("Such as latency=0.2,hang=0.05,429=0.1,garbage=0.1", "RATES")
    ] = None,
    policy: Annotated[
        _Players, _seat("Both seats of an entry. Partners: wordllama, random, erratic, racer.")
    ] = None,
    codemaster: Annotated[_Players, _seat("Repeat for cross-play.", "--codemaster", "-c")] = None,
    guesser: Annotated[_Players, _seat("Repeat for cross-play.", "--guesser", "-g")] = None,
    versus: Annotated[
        _Players, _seat("Both seats of an entry to compare with. Repeat for more.")
    ] = None,
    versus_codemaster: Annotated[_Players, _seat("Its codemaster.")] = None,
    versus_guesser: Annotated[_Players, _seat("Its guesser.")] = None,
    stop_early: Annotated[
        bool, switch("--stop-early", "Stop once the comparison is settled.", _PLAYERS)
    ] = False,
    framework: Annotated[
        Optional[Path], option("A framework checkout to import classes from.", "DIR", _PLAYERS)
    ] = None,
    out: Annotated[
        Optional[Path], option("Keep each game; the same command resumes.", "FILE", "Output")
    ] = None,
    retry_fallbacks: RetryFallbacksFlag = False,
    as_json: JsonFlag = False,
    html: HtmlFlag = None,
    csv: CsvFlag = None,
    markdown: MarkdownFlag = None,
    latex: LatexFlag = None,
    plots: PlotsFlag = None,
    price: PriceFlag = None,
    max_tokens: MaxTokensFlag = None,
    max_cost: MaxCostFlag = None,
    concurrency: ConcurrencyFlag = None,
    cache: CacheFlag = None,
    cache_only: CacheOnlyFlag = False,
    partner: Annotated[
        _Player, option("Player B; else the entry itself.", "PLAYER", "Duet")
    ] = None,
    tokens: TokensFlag = None,
    no_cap: NoCapFlag = False,
    ban_covered: BanCoveredFlag = False,
) -> None:
    """Play a timed tournament, and tell whether a change really helped."""
    options = run_options(context.params)
    output = Output(as_json, html, csv, markdown, latex, plots)
    output.check([out] if out else [])
    tournament = _tournament(context.params, options.cache)
    seeds = range(seed, seed + games)
    with ExitStack() as cleanup:
        file = out
        if file is None and output.exports:
            file = Path(cleanup.enter_context(TemporaryDirectory()), "results.jsonl")
        try:
            summary = run_with_progress(tournament, seeds, options, file)
        except KeyboardInterrupt:
            kept = f"The finished games are in {out}, and the same command resumes."
            note(kept if out else "Nothing was kept. With --out FILE, a run can be resumed.")
            raise
        output.show(summary)
        if file:
            output.export(summary, [file], options.budget.prices, seeds)
    require_whole_cache(summary)


def _tournament(flags: Mapping[str, Any], cache: "Cache | None") -> "Tournament":
    from ..arena.contestants import PlayerParser
    from ..arena.faults import Faults
    from ..arena.lineup import Tournament
    from ..engine.judge import Judge

    mode = _mode(flags)
    rules = load_settings({"rules": flags["rules"]}).rules
    framework = flags["framework"] and Path(flags["framework"])
    seats = ("policy", "codemaster", "guesser", "versus", "versus_codemaster", "versus_guesser")
    named = (text for seat in seats for text in flags[seat] or ())
    parser = PlayerParser(mode == "duet", framework, rules, cache).beside(named)
    entries = _teams(parser, flags["policy"], flags["codemaster"], flags["guesser"])
    rivals = [flags[name] for name in ("versus", "versus_codemaster", "versus_guesser")]
    baselines = _teams(parser, *rivals, otherwise=entries[0]) if any(rivals) else []
    company = None
    if flags["partner"] or (mode == "two-team" and not baselines):
        [company] = _teams(parser, [flags["partner"]] if flags["partner"] else None, None, None)
    tokens = DuetRules.tokens if flags["tokens"] is None else flags["tokens"]
    tournament = Tournament(
        mode,
        entries,
        baselines,
        company,
        stop_early=flags["stop_early"],
        pool=read_pool(flags["words"], flags["words_column"]) or default_pool(),
        duet=DuetRules(tokens, not flags["no_cap"], flags["ban_covered"]),
        judge=Judge(flags["time_limit"], rules, forfeit_rule=forfeit_rule(flags["forfeit"])),
        faults=Faults.parse(flags["faults"]) if flags["faults"] else None,
    )
    if not tournament.models:
        for name in ("faults", "max_tokens", "max_cost", "cache"):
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


def _teams(
    parser: "PlayerParser",
    both: _Players,
    codemasters: _Players,
    guessers: _Players,
    *,
    otherwise: "Team | None" = None,
) -> "list[Team]":
    """Every pairing. A seat that is not named keeps `otherwise`'s player, so one thing changes."""
    from ..arena.lineup import Team

    def players(texts: _Players, usual: _Player, job: Any) -> list[Any]:
        if otherwise and not (texts or usual):
            return [getattr(otherwise, job)]
        named = [parser.parse(text, job) for text in texts or ()]
        return named or [parser.parse(usual, job, both_seats=True)]

    usuals: list[_Player] = [*both] if both and not (codemasters and guessers) else [None]
    return [
        Team(codemaster, guesser)
        for usual in usuals
        for codemaster, guesser in product(
            players(codemasters, usual, "codemaster"), players(guessers, usual, "guesser")
        )
    ]
