"""`edamame comply`: list what would disqualify an entry."""

from pathlib import Path
from typing import Annotated, Optional

import typer
from rich.text import Text

from fallback.text import count_of

from .options import option
from .terminal import console, plain


def comply(
    folder: Annotated[
        Optional[Path],
        typer.Argument(metavar="[DIR]", help="A packed entry, or a folder to import from."),
    ] = None,
    codemaster: Annotated[Optional[str], option("A class, by dotted path.", "CLASS")] = None,
    guesser: Annotated[Optional[str], option("A class, by dotted path.", "CLASS")] = None,
    framework: Annotated[Optional[Path], option("A checkout of the framework.", "DIR")] = None,
    time_limit: Annotated[float, option("For each callback; 60 by default.", "SECONDS")] = 60.0,
) -> None:
    """Put anyone's entry through awkward situations, and list what would disqualify it."""
    from ..engine.judge import Judge
    from ..entry.compliance import Finding, check_entry, find_entry
    from .narrator import Page

    judge = Judge(time_limit)
    entry = find_entry(folder, {"codemaster": codemaster, "guesser": guesser}, framework)
    page = Page(console())
    findings: list[Finding] = []
    for finding in check_entry(entry, judge):
        if not findings or findings[-1].subject != finding.subject:
            if findings:
                page.say()
            page.say(finding.subject, "bold")
        findings.append(finding)
        if finding.foul:
            page.row("FAIL", finding.situation, style="bold red")
            page.row("", plain(finding.foul, "red"))
        else:
            page.row("pass", finding.situation, style="green")
        for note in finding.notes:
            page.row("", Text("note: ", "yellow"), note)

    page.say()
    checked = count_of(len(findings), "situation")
    if failed := sum(bool(finding.foul) for finding in findings):
        page.say(f"{failed} of {checked} would disqualify this entry.", "bold red")
        raise typer.Exit(1)
    page.say(f"Nothing in {checked} would disqualify this entry.", "bold green")
