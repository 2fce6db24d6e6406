"""The flags that say how a tournament is run, and running one with its estimate and progress."""

import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Optional

from fallback.errors import InputError

from ..warn import Warn
from .options import open_cache, option, switch
from .terminal import error_console, plain

if TYPE_CHECKING:
    from ..arena.lineup import Tournament
    from ..arena.run import RunOptions

JobsFlag = Annotated[Optional[int], option("Games at once; one per core by default.", "N")]
MaxTokensFlag = Annotated[Optional[int], option("Stop at this many.", "N", "Spending")]
MaxCostFlag = Annotated[Optional[float], option("Stop at this cost.", "DOLLARS", "Spending")]
ConcurrencyFlag = Annotated[Optional[int], option("Requests out at once, in all.", "N", "Spending")]
RetryFallbacksFlag = Annotated[
    bool,
    switch("--retry-fallbacks", "Play again the games in --out that had no model.", "Output"),
]


def run_options(flags: Mapping[str, Any]) -> "RunOptions":
    """From the flags above, and `games`, `seed`, `out`, `price`, `cache` and `cache_only`."""
    from ..arena.budget import Budget, parse_prices
    from ..arena.run import RunOptions

    _require_within("--games", flags["games"], 1, 10**9)
    _require_within("--seed", flags["seed"], 0, 10**18)  # seeds n and -n would deal the same board
    _require_within("--jobs", flags["jobs"], 1, 60 if sys.platform == "win32" else 256)
    _require_within("--concurrency", flags["concurrency"], 1, 10**6)
    if flags["retry_fallbacks"] and not flags["out"]:
        raise InputError("--retry-fallbacks needs --out, to name the games that were played.")
    tokens, cost = (math.inf if flags[n] is None else flags[n] for n in ("max_tokens", "max_cost"))
    return RunOptions(
        jobs=flags["jobs"] or _cores(),
        budget=Budget(parse_prices(flags["price"] or ()), tokens, cost, flags["concurrency"]),
        cache=open_cache(flags["cache"], flags["cache_only"]),
        retry_fallbacks=flags["retry_fallbacks"],
    )


def run_with_progress(
    tournament: "Tournament",
    seeds: range,
    options: "RunOptions",
    out: Optional[Path],
    *,
    estimate: bool = True,
) -> dict[str, Any]:
    from ..arena.run import run_tournament

    with _progress_bar() as (progress, say):
        told = replace(
            options, out=out, progress=progress, warn=say, estimate=say if estimate else None
        )
        return run_tournament(tournament, seeds, told)


def require_whole_cache(summary: Mapping[str, Any]) -> None:
    """For after the summary is shown: a script must not take a part of a run for the whole."""
    if summary.get("missing_replies"):
        raise InputError("The cache lacks replies. Without --cache-only, those are sent.")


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
