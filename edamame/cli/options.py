"""Ways to declare and check a flag."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Optional

import typer

from fallback.errors import InputError

if TYPE_CHECKING:
    from ..llm.cache.folder import Cache


def option(text: str, metavar: str, panel: str | None = None, *names: str) -> Any:
    return typer.Option(
        *names, help=text, metavar=metavar, show_default=False, rich_help_panel=panel
    )


def switch(flag: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(flag, help=text, rich_help_panel=panel)


TokensFlag = Annotated[Optional[int], option("Timer tokens; 9 by default.", "N", "Duet")]
NoCapFlag = Annotated[bool, switch("--no-cap", "Allow more than n + 1 guesses.", "Duet")]
BanCoveredFlag = Annotated[
    bool, switch("--ban-covered", "Clues must avoid covered words too.", "Duet")
]
RulesFlag = Annotated[Optional[str], option("Clue rules: strict (default) or table.", "NAME")]
ForfeitFlag = Annotated[
    Optional[str],
    option("What loses a game: the first (default) or a repeated late or illegal move.", "RULE"),
]
CacheFlag = Annotated[
    Optional[Path], option("Keep the models' replies, and reuse them.", "DIR", "Spending")
]
CacheOnlyFlag = Annotated[
    bool, switch("--cache-only", "Send nothing, and say what the cache lacks.", "Spending")
]


def open_cache(folder: str | Path | None, only: bool) -> Cache | None:
    if folder is None:
        if only:
            raise InputError("--cache-only needs --cache DIR, the folder to play from.")
        return None
    from ..llm.cache.folder import Cache

    return Cache.open(Path(folder).expanduser(), only=only)


def forfeit_rule(given: str | None) -> Literal["first", "repeated"]:
    chosen = choice("--forfeit", "first" if given is None else given, ("first", "repeated"))
    return "repeated" if chosen == "repeated" else "first"


def choice(flag: str, given: str, choices: Sequence[str]) -> str:
    """The choice that the text names, in any case."""
    spellings = {name.lower(): name for name in choices}
    if given.strip().lower() not in spellings:
        raise InputError(f"{flag} must be one of {', '.join(choices)}, not {given!r:.60}.")
    return spellings[given.strip().lower()]
