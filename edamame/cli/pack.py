"""`edamame pack`: build the competition entry."""

import posixpath
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Optional

import typer
from rich.table import Table

from ..agents.policies import OFFERED
from ..settings import load_settings
from .options import option, switch
from .terminal import console, plain, say, say_aside

_MOST_LISTED = 20


def _setting(text: str, metavar: str) -> Any:
    return option(text, metavar, "Settings")


def _listing(names: list[str]) -> list[str]:
    """A line for each file, or one for a folder that holds many."""
    lines = []
    for folder, group in groupby(sorted(names, key=posixpath.split), posixpath.dirname):
        files = list(group)
        lines += files if len(files) <= _MOST_LISTED else [f"{folder}/ ({len(files):,} files)"]
    return lines


def pack(
    context: typer.Context,
    directory: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="A new folder, or the framework's codenames/ folder."),
    ],
    team: Annotated[str, typer.Option(metavar="NAME", help="Names the folder.")] = "Edamame",
    with_key: Annotated[bool, switch("--with-key", "Put your API keys in the entry.")] = False,
    policy: Annotated[Optional[str], _setting(f"One of {', '.join(OFFERED)}.", "NAME")] = None,
    primary_model: Annotated[Optional[str], _setting("The strong model.", "NAME")] = None,
    backup_model: Annotated[Optional[str], _setting("The quick model.", "NAME")] = None,
    primary_timeout: Annotated[
        Optional[float], _setting("Time for the primary.", "SECONDS")
    ] = None,
    backup_timeout: Annotated[Optional[float], _setting("Time for the backup.", "SECONDS")] = None,
    wall: Annotated[Optional[float], _setting("The longest a move may take.", "SECONDS")] = None,
    base_url: Annotated[Optional[str], _setting("An OpenAI-compatible server.", "URL")] = None,
    backup_base_url: Annotated[
        Optional[str], _setting("The backup's server, if it has its own.", "URL")
    ] = None,
    listener_model: Annotated[Optional[str], _setting("The key-blind model.", "NAME")] = None,
    listener_base_url: Annotated[
        Optional[str], _setting("The listener's server, if it has its own.", "URL")
    ] = None,
    track: Annotated[Optional[str], _setting("auto, single-team or two-team.", "NAME")] = None,
    lexicon: Annotated[Optional[str], _setting("A lexicon file of your own.", "FILE")] = None,
) -> None:
    """Build the competition entry: DIR/players/TEAM/ and DIR/TEAM.zip.

    A setting that no flag gives comes from the environment, then edamame.json, then the default.
    """
    from ..entry.pack import pack_entry

    others = ("directory", "team", "with_key")
    settings = load_settings({n: v for n, v in context.params.items() if n not in others})
    entry = pack_entry(directory.expanduser(), settings, team=team, with_key=with_key)

    say(f"Packed {entry.folder} and {entry.archive}", "bold")
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    table.add_row("Codemaster", plain(f"players.{team}.codemaster.AICodemaster"))
    table.add_row("Guesser", plain(f"players.{team}.guesser.AIGuesser"))
    for name, value in entry.summary.items():
        table.add_row(name, plain(value))
    for place, line in enumerate(_listing(entry.carried)):
        table.add_row("" if place else "Carried", plain(line))
    console().print("", table, "", sep="\n")
    say(f"Check it with: python {entry.folder / 'doctor.py'}")
    for warning in entry.warnings:
        say_aside(f"Warning: {warning}", "bold yellow")
