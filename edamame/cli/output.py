"""Where a report goes: the terminal, and the files that the output flags name."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Optional, Union

import typer

from fallback.errors import InputError
from fallback.text import count_of

from ..files.atomic import FileKind, check_output, write_atomically
from .options import option, switch
from .terminal import console, error_console, plain

if TYPE_CHECKING:
    from ..arena.budget import Prices
    from ..arena.lineup import Setup
    from ..arena.results import Played

_File = Optional[Path]

JsonFlag = Annotated[bool, switch("--json", "Print the summary as one JSON object.", "Output")]
HtmlFlag = Annotated[_File, option("Write the report, with plots.", "FILE", "Output")]
CsvFlag = Annotated[_File, option("Write one row for each game.", "FILE", "Output")]
MarkdownFlag = Annotated[_File, option("Write the tables as Markdown.", "FILE", "Output")]
LatexFlag = Annotated[_File, option("Write the tables as LaTeX.", "FILE", "Output")]
PlotsFlag = Annotated[_File, option("Write each plot as SVG, PDF and PNG.", "DIR", "Output")]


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
        """Before any game is paid for, and before any file is replaced."""
        from ..arena.report import page, paper, sheet
        from ..arena.results import holds_results

        results = [_real(file) for file in results_files]
        kinds = [(self.html, page.KIND), (self.csv, sheet.KIND)]
        kinds += [(self.markdown, paper.MARKDOWN), (self.latex, paper.LATEX)]
        files = [(path, kind) for path, kind in kinds if path]
        named = [_real(path) for path, _ in files]
        if self.plots:
            folder = _real(self.plots)
            if folder.is_file() or folder in results:
                raise InputError(f"{self.plots} is a file. --plots needs a folder.")
            places = {*folder.glob("*"), *(p for p in (*named, *results) if p.parent == folder)}
            plots = sorted(path for path in places if paper.is_plot_name(path.name))
            files += [(path, _plot_kind(path)) for path in plots]
            named += [folder, *plots]
        for path, kind in files:
            if _real(path).is_dir():
                raise InputError(f"{path} is a folder. Name a file to write.")
            if _real(path) in results or holds_results(_real(path)):
                raise InputError(f"An export to {path} would overwrite results. Name another file.")
            if named.count(_real(path)) > 1:
                raise InputError(f"Two exports name {path}, and one would overwrite the other.")
            if _real(path).exists():
                check_output(path, kind)
        for place in (*(_real(path).parent for path, _ in files), *filter(None, [self.plots])):
            _real(place).mkdir(parents=True, exist_ok=True)

    def show(self, summary: dict[str, Any]) -> None:
        from ..arena.report.overview import outline_of
        from .summary import print_outline

        if not self.as_json:
            print_outline(console(), outline_of(summary))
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
        from ..arena.experiments import open_experiments
        from ..arena.report import page, paper, sheet
        from ..arena.report.overview import outline_of

        if not self.exports:
            return
        outline = outline_of(summary)
        # They have been read once, and whatever was wrong has been said.
        tracks = [t for each in open_experiments(files, lambda _: None) for t in each.tracks]

        def games() -> Iterator[tuple["Setup", "Played"]]:
            return ((t.setup, played) for t in tracks for played in t.games_by_seed(seeds))

        if self.html:
            page.write_page(text := StringIO(), outline, games(), summary["settings"])
            _write(self.html, page.KIND, text.getvalue())
        if self.csv:
            sheet.write_sheet(text := StringIO(), games(), [t.setup.mode for t in tracks], prices)
            _write(self.csv, sheet.KIND, text.getvalue().encode("utf-8-sig"))  # for Excel
        if self.markdown:
            _write(self.markdown, paper.MARKDOWN, paper.markdown(outline))
        if self.latex:
            _write(self.latex, paper.LATEX, paper.latex(outline))
        if self.plots:
            for name, plot in paper.plot_files(outline).items():
                path = self.plots / name
                write_atomically(check_output(path, _plot_kind(path)), plot.save(path.suffix[1:]))
            written = f"wrote {count_of(len(outline.charts), 'plot')} to {self.plots}"
            note(written if outline.charts else "There is nothing to plot: no game was finished.")


def _real(path: Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path's can raise)


def _plot_kind(path: Path) -> FileKind:
    from ..arena.report.plots import file_kind

    return file_kind(path.suffix[1:].lower())


def _write(path: Path, kind: FileKind, content: Union[str, bytes]) -> None:
    write_atomically(check_output(path, kind), content)
    note(f"wrote {path}")
