"""The outline of any summary: a tournament, a rehearsal, or several experiments side by side."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..summary import Summary
from . import charts, tables
from .outline import Outline, totals, tournament_outline
from .standings import rehearsal_outline


def outline_of(summary: Summary) -> Outline:
    outline = _comparison_outline(summary) if "experiments" in summary else _plain(summary)
    names = list(dict.fromkeys(_on_stand_in(summary)))
    if not names:
        return outline
    # A table or a plot travels alone, so each one says it.
    mark = f"On the stand-in, which is no language model: {', '.join(names)}."
    marked = {
        part: [replace(t, note=f"{t.note} {mark}".strip()) for t in getattr(outline, part)]
        for part in ("results", "differences", "details", "rulings")
    }
    return replace(
        outline,
        title=f"{outline.title}, with the stand-in",
        charts=[c._replace(plot=c.plot._replace(footnote=mark)) for c in outline.charts],
        **marked,  # type: ignore[arg-type]
    )


def _plain(summary: Summary) -> Outline:
    return (rehearsal_outline if "standings" in summary else tournament_outline)(summary)


def _on_stand_in(summary: Summary) -> Iterator[str]:
    if "experiments" in summary:
        for part in summary["experiments"].values():
            yield from _on_stand_in(part)
    else:
        teams = summary["tracks"]["two-team"]["teams"] if "tracks" in summary else summary["teams"]
        yield from (team["name"] for team in teams if team["stand_in"])


def _comparison_outline(summary: Summary) -> Outline:
    """Tournaments of one kind share their tables, with rows apart. Others keep their own."""
    parts: dict[str, Summary] = summary["experiments"]
    title = f"{len(parts)} experiments compared"
    shown = _plain(_side_by_side(summary)) if _of_one_kind(summary) else _one_by_one(parts)
    own = [c for part in parts.values() for c in part.get("comparisons", ())]
    comparisons = [*summary["comparisons"], *own]
    return replace(
        shown,
        title=f"{title}: {', '.join(parts)}",
        warnings=summary["warnings"],
        remarks=[f"{n}: {text}" for n, part in parts.items() for text in _remarks(part)],
        verdicts=tables.verdicts(comparisons),
        tiles={"Experiments": str(len(parts)), "Games": f"{summary['games']:,}", **totals(summary)},
        differences=tables.differences(comparisons),
        charts=[*charts.differences(comparisons), *shown.charts],
    )


def _remarks(summary: Summary) -> list[str]:
    outline = _plain(summary)
    return [f"{outline.title}.", *outline.remarks]


def _of_one_kind(summary: Summary) -> bool:
    parts = summary["experiments"].values()
    kinds = {(part.get("mode"), part["settings"]["time_limit"]) for part in parts}
    return len(kinds) == 1 and not any("standings" in part for part in parts)


def _side_by_side(summary: Summary) -> Summary:
    parts = list(summary["experiments"].values())
    lists = {name: [row for p in parts for row in p[name]] for name in ("fouls", "doubtful_clues")}
    return {**parts[0], **summary, **lists, "settings": parts[0]["settings"], "comparisons": []}


def _one_by_one(parts: dict[str, Summary]) -> Outline:
    outlines = {name: _plain({**part, "comparisons": []}) for name, part in parts.items()}
    joined = {
        part: [
            replace(table, title=f"{table.title} ({name})")
            for name, outline in outlines.items()
            for table in getattr(outline, part)
        ]
        for part in ("results", "details", "rulings")
    }
    plots = [
        chart._replace(note=f"{name}. {chart.note}")
        for name, outline in outlines.items()
        for chart in outline.charts
    ]
    return replace(next(iter(outlines.values())), charts=plots, **joined)  # type: ignore[arg-type]
