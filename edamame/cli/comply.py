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
    from ..entry.compliance import Checked, check_entry, find_entry
    from .narrator import Page

    judge = Judge(time_limit)
    entry = find_entry(folder, {"codemaster": codemaster, "guesser": guesser}, framework)
    page = Page(console())
    findings: list[Checked] = []
    for finding in check_entry(entry, judge):
        if not findings or findings[-1].subject != finding.subject:
            if findings:
                page.say()
            page.say(finding.subject, "bold")
        findings.append(finding)
        if finding.foul:
            label, colour = ("FAIL", "red") if finding.certain else ("RISK", "yellow")
            page.row(label, finding.situation, style=f"bold {colour}")
            page.row("", plain(finding.foul, colour))
            page.row("", finding.consequence)
        elif finding.doubts:
            page.row("doubt", finding.situation, style="yellow")
        else:
            page.row("pass", finding.situation, style="green")
        for doubt in finding.doubts:
            page.row("", "Not a certain foul: ", doubt)
        for note in finding.notes:
            page.row("", Text("note: ", "yellow"), note)

    page.say()
    checked = count_of(len(findings), "situation")
    certain = sum(finding.certain for finding in findings)
    unsure = sum(bool(f.foul or f.doubts) and not f.certain for f in findings)
    if certain:
        page.say(
            f"{certain} of {checked} would disqualify this entry, or count toward it.", "bold red"
        )
    else:
        hedge = " for certain" if unsure else ""
        page.say(f"Nothing in {checked} would disqualify this entry{hedge}.", "bold green")
    if unsure:
        page.say(f"In {count_of(unsure, 'situation')} a judge might object.", "yellow")
    if any(finding.foul for finding in findings):
        raise typer.Exit(1)
