"""Where a report goes: the terminal, and the files that the output flags name."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Optional, TextIO

import typer

from fallback.errors import InputError

from .options import option, switch
from .terminal import console, error_console, plain

if TYPE_CHECKING:
    from ..arena.budget import Prices
    from ..arena.lineup import Setup
    from ..arena.report.outline import Outline
    from ..arena.results import Played

_File = Optional[Path]

JsonFlag = Annotated[bool, switch("--json", "Print the summary as one JSON object.", "Output")]
HtmlFlag = Annotated[_File, option("Write the report, with plots.", "FILE", "Output")]
CsvFlag = Annotated[_File, option("Write one row for each game.", "FILE", "Output")]
MarkdownFlag = Annotated[_File, option("Write the tables as Markdown.", "FILE", "Output")]
LatexFlag = Annotated[_File, option("Write the tables as LaTeX.", "FILE", "Output")]
PlotsFlag = Annotated[_File, option("Write each plot as an SVG file.", "DIR", "Output")]


def note(message: str) -> None:
    error_console().print(plain(f"edamame: {message}"), soft_wrap=True)


@dataclass(frozen=True)
class Output:
    as_json: bool
    html: _File
    csv: _File
    markdown: _File
    latex: _File
    plots: _File

    @property
    def exports(self) -> bool:
        return any((self.html, self.csv, self.markdown, self.latex, self.plots))

    def check(self, results_files: Sequence[Path]) -> None:
        """Before any game is paid for, and before any is overwritten."""
        from ..arena.results import holds_results

        results = [file.resolve() for file in results_files]
        files = list(filter(None, (self.html, self.csv, self.markdown, self.latex)))
        named = [path.resolve() for path in filter(None, (*files, self.plots))]
        for path in [*files, *(self.plots.glob("*.svg") if self.plots else ())]:
            if path.is_dir():
                raise InputError(f"{path} is a folder. Name a file to write.")
            if path.resolve() in results or holds_results(path):
                raise InputError(f"An export to {path} would overwrite results. Name another file.")
            if named.count(path.resolve()) > 1:
                raise InputError(f"Two exports name {path}, and one would overwrite the other.")
        if self.plots and (self.plots.is_file() or self.plots.resolve() in results):
            raise InputError(f"{self.plots} is a file. --plots needs a folder.")
        for folder in filter(None, (*(path.parent for path in files), self.plots)):
            folder.mkdir(parents=True, exist_ok=True)

    def show(self, summary: dict[str, Any]) -> None:
        from .summary import print_outline

        if not self.as_json:
            print_outline(console(), _outline(summary))
            return
        for message in filter(None, (*summary["warnings"], summary["stopped"])):
            note(message)
        typer.echo(json.dumps(summary))

    def export(
        self,
        summary: dict[str, Any],
        files: Sequence[Path],
        prices: "Prices",
        seeds: Optional[range] = None,
    ) -> None:
        from ..arena.rehearsal.summary import open_tracks
        from ..arena.report import page, paper, sheet

        if not self.exports:
            return
        outline = _outline(summary)
        # They have been read once, and whatever was wrong has been said.
        tracks = open_tracks(files, lambda message: None)

        def games() -> Iterator[tuple["Setup", "Played"]]:
            return ((t.setup, played) for t in tracks for played in t.games_by_seed(seeds))

        if self.html:
            with _writing(self.html) as out:
                page.write_page(out, outline, games(), summary["settings"])
        if self.csv:
            with _writing(self.csv, "utf-8-sig") as out:  # Excel needs the mark to read UTF-8
                sheet.write_sheet(out, games(), [track.setup.mode for track in tracks], prices)
        texts = {self.markdown: paper.markdown(outline), self.latex: paper.latex(outline)}
        if self.plots:
            texts |= {self.plots / name: svg for name, svg in paper.plot_files(outline).items()}
            if not outline.charts:
                note("There is nothing to plot, since no game was finished.")
        for path, text in texts.items():
            if path:
                with _writing(path) as out:
                    out.write(text)


def _outline(summary: dict[str, Any]) -> "Outline":
    from ..arena.report.outline import tournament_outline
    from ..arena.report.standings import rehearsal_outline

    return (rehearsal_outline if "standings" in summary else tournament_outline)(summary)


@contextmanager
def _writing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    try:
        with path.open("w", encoding=encoding, newline="") as out:
            yield out
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    note(f"wrote {path}")
