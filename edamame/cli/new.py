"""`edamame new`: start an entrant's project."""

from pathlib import Path
from typing import Annotated

import typer

from .terminal import console, plain


def new(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Start a competition entry of your own: a gate, its test, the prompts and the settings."""
    from ..entry.new import start_project

    names = start_project(directory.expanduser())
    out = console()
    out.print(plain(f"Started {directory}", "bold"), soft_wrap=True)
    for name in names:
        out.print(plain(f"  {name}"))
    out.print("Its README.md gives the four steps: edit, test, compare with stock, and pack.")
