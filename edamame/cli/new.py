"""`edamame new`: start an entrant's project."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import say


def new(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start a competition entry of your own: your functions, their tests, prompts and settings."""
    from ..entry.new import start_project

    names = start_project(directory.expanduser())
    say(f"Started {directory}", "bold")
    for name in names:
        say(f"  {name}")
    say("Its README.md gives the four steps: edit, test, compare with stock, and pack.")
