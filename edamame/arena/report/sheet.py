"""The CSV export: one row for each game."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from ...engine.players import side_of
from ...files.atomic import FileKind
from ..budget import Prices, cost_of
from ..lineup import Setup
from ..results import Played
from ..tally import clues_given, outcome

KIND = FileKind(
    "Edamame's sheet of games",
    rb"\A(\xef\xbb\xbf)?(track,)?seed,team,codemaster,guesser,side,other_side,won,outcome,",
)

_COLUMNS = ("seed", "team", "codemaster", "guesser", "side", "other_side", "won", "outcome")
_BY_MODE = {
    "single-team": ("score", "clues"),
    "two-team": ("clues",),
    "duet": ("agents_found", "turns", "sudden_death", "agents_never_clued"),
}
_LAST_COLUMNS = (
    *("fouls", "doubtful_clues", "fallbacks", "slowest_seconds"),
    *("tokens", "cost", "estimated_tokens", "cached_moves", "stand_in"),
)


def write_sheet(
    out: TextIO, games: Iterable[tuple[Setup, Played]], modes: Sequence[str], prices: Prices
) -> None:
    modes = list(dict.fromkeys(modes))
    figures = dict.fromkeys(column for mode in modes for column in _BY_MODE[mode])
    columns = (*(["track"] if modes[1:] else []), *_COLUMNS, *figures, *_LAST_COLUMNS)
    writer = csv.writer(out)
    writer.writerow(columns)
    for setup, played in games:
        row = _row(played, setup, prices)
        writer.writerow(_inert(row[column]) for column in columns)


def _row(played: Played, setup: Setup, prices: Prices) -> dict[str, Any]:
    fixture, record = played
    result, team = record.result, setup.teams[fixture.team]
    won, how = outcome(record, result, fixture.side)
    others = [place for side, place in setup.seating(fixture).items() if side != fixture.side]
    traces = [move.trace for move in record.moves if move.trace]
    usage = [used for trace in traces for used in trace.usage]
    costs = [cost_of(used, prices) for used in usage]
    return {
        "track": setup.mode,
        "seed": fixture.seed,
        "team": setup.name(fixture.team),
        "codemaster": team.codemaster,
        "guesser": team.guesser,
        "side": fixture.side,
        "other_side": "".join(map(setup.name, others)),
        "won": int(won),
        "outcome": how,
        "score": result.score,
        "clues": clues_given(record, fixture.side),
        "agents_found": result.agents_found,
        "turns": result.turns,
        "sudden_death": int(result.sudden_death),
        "agents_never_clued": len(result.never_clued),
        "fouls": "; ".join(f"{f.player} ({side_of(f.seat)}): {f.kind}" for f in record.fouls),
        "doubtful_clues": "; ".join(move.word for move in record.doubts),
        "fallbacks": sum(bool(trace.fallback) for trace in traces),
        "slowest_seconds": round(
            max((m.seconds for m in record.moves if not m.cached), default=0), 3
        ),
        "cached_moves": sum(move.cached for move in record.moves),
        "stand_in": "; ".join(
            f"{setup.name(place)} played on the stand-in"
            for place in dict.fromkeys(setup.seating(fixture).values())
            if setup.teams[place].on_stand_in
        ),
        "tokens": sum(used.prompt_tokens + used.completion_tokens for used in usage),
        "estimated_tokens": sum(
            used.estimated_prompt_tokens + used.estimated_completion_tokens for used in usage
        ),
        "cost": None if None in costs else f"{sum(filter(None, costs)):.6f}",
    }


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(cell, str):
        return cell
    text = "".join(char if char.isprintable() else " " for char in cell).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
