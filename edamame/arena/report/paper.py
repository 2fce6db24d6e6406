"""A report's tables as Markdown and as LaTeX, and its plots as files. Names stay text in all."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ...files.atomic import FileKind
from .charts import TITLES
from .outline import Outline
from .plots import FORMATS, Plot
from .tables import Table, is_figure, split_figure
from .text import printable

MARKDOWN = FileKind(
    "an Edamame report in Markdown",
    rb"\A# (((Single|Two)-team track|Duet|A rehearsal of \d+ entries), (seeds? \d|no games)"
    rb"|\d+ experiments compared: )",
)
LATEX = FileKind("Edamame's LaTeX tables", rb"\A% These tables need \\usepackage\{booktabs,")

_LATEX = str.maketrans(
    {char: "\\" + char for char in "{}$&#_%"}
    | {char: f"{{{char}}}" for char in "[]*-`"}  # or they would join what comes before them
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"}
)
_LONGEST_UNWRAPPED = 48


def markdown(outline: Outline) -> str:
    blocks = [f"# {_markdown(outline.title)}"]
    blocks += [f"**Warning:** {_markdown(warning)}" for warning in outline.warnings]
    blocks += map(_markdown, outline.remarks)
    blocks += [_markdown(f"Verdict: {each.sentence} {each.changes}") for each in outline.verdicts]
    for table in (*outline.results, *outline.differences, *outline.details, *outline.rulings):
        rule = ["---:" if is_figure(column) else "---" for column in zip(*table.rows)]
        head, *rows = ([_markdown(cell) for cell in row] for row in (table.columns, *table.rows))
        grid = "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
        blocks += [f"## {_markdown(table.title)}", grid, _markdown(table.note)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def latex(outline: Outline) -> str:
    """Floats to paste or to `\\input`. The lists of single incidents would not fit in one."""
    fouls = outline.tiles["Disqualifications"]
    caveats = [*outline.warnings, *outline.remarks]
    caveats += [f"Disqualifications: {fouls}."] if fouls != "0" else []
    lines = [r"% These tables need \usepackage{booktabs,graphicx}."]
    tables = [*outline.results, *outline.differences, *outline.details]
    for table, label in zip(tables, _distinct_names(table.title for table in tables)):
        # A table travels alone, so whatever qualifies its figures goes into its caption.
        caption = [f"{table.title}. {outline.title}.", table.note]
        caption += caveats if table not in outline.details else []
        lines += ["", *_latex_table(table, " ".join(filter(None, caption)), label)]
    return "\n".join(lines) + "\n"


def plot_files(outline: Outline) -> dict[str, Plot]:
    names = _distinct_names(chart.title for chart in outline.charts)
    return {
        f"{n}.{form}": chart.plot for n, chart in zip(names, outline.charts) for form in FORMATS
    }


def is_plot_name(name: str) -> bool:
    """Could `plot_files` give this name? Some systems ignore its case."""
    stems, forms = "|".join(_distinct_names(TITLES)), "|".join(FORMATS)
    return bool(re.fullmatch(rf"({stems})(-\d+)?\.({forms})", name.lower()))


def _latex_table(table: Table, caption: str, label: str) -> Iterator[str]:
    yield from (r"\begin{table}[tbp]", r"\centering", rf"\caption{{{_latex(caption)}}}")
    yield rf"\label{{tab:{label}}}"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{''.join(map(_alignment, zip(*table.rows)))}}}"
    yield from (r"\toprule", " & ".join(map(_latex, table.columns)) + r" \\", r"\midrule")
    for name, *cells in table.rows:
        yield " & ".join([_latex(name), *map(_latex_cell, cells)]) + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}}", r"\end{table}")


def _alignment(cells: Sequence[str]) -> str:
    if is_figure(cells):
        return "r"
    return "l" if max(map(len, cells)) <= _LONGEST_UNWRAPPED else r"p{0.4\linewidth}"


def _latex_cell(text: str) -> str:
    value, interval = split_figure(text)
    if not interval:
        return "--" if text == "-" else _latex(text)
    ends = _latex(interval).replace(" to ", ", ")
    return rf"{_latex(value)} {{\footnotesize[{ends}]}}".replace("{-}", "$-$")


def _latex(text: str) -> str:
    return re.sub(r"(?<=\w)\{-\}(?=\w)", "-", _one_line(text).translate(_LATEX))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(text))


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _distinct_names(titles: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for title in titles:
        name = "-".join(re.findall("[a-z]+", title.lower()))
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}-{seen[name]}"
