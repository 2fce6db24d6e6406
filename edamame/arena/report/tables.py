"""A summary in words and tables of plain text, for the terminal and the page alike."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fallback.text import count_of

from ...game.classic import LOSS_SCORE
from ...stats import Interval, proportion
from ..summary import Summary
from ..tally import PERCENTILES
from .text import duration

MODES = {"single-team": "Single-team track", "two-team": "Two-team track", "duet": "Duet"}
NOTHING = "-"


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    merits: Sequence[Sequence[float | None]] = ()  # for a heat map: each figure's, from 0 to 1


class Conclusion(NamedTuple):
    verdict: str  # better, worse or noise
    sentence: str
    figures: str
    changes: str  # all that differs between the two


def split_figure(text: str) -> tuple[str, str]:
    """A cell's figure and what follows it in brackets, or else the cell and nothing."""
    match = re.fullmatch(r"([-+~$\d.,%]+|no price) \((.+)\)", text)
    return (match[1], match[2]) if match else (text, "")


def is_figure(cells: Sequence[str]) -> bool:
    return all(cell[:1] in "0123456789<$+~-" and len(cell) < 30 for cell in cells)


def title(summary: Summary) -> str:
    return f"{MODES[summary['mode']]}, {boards(summary)}"


def boards(summary: Summary) -> str:
    spans = [f"{low} to {high}" if high > low else str(low) for low, high in summary["seeds"]]
    seeds = ", ".join(spans[:4]) + (f" and {len(spans) - 4} more ranges" if spans[4:] else "")
    single = len(spans) == 1 and " " not in seeds
    return f"seed{'' if single else 's'} {seeds}" if spans else "no games"


def remarks(summary: Summary) -> Iterator[str]:
    """What a reader should know before the figures."""
    if summary["stopped"]:
        yield summary["stopped"]
    if cached := summary["cached_moves"]:
        yield (
            f"{count_of(cached, 'move')} used the cache. Such moves are left out of the latency"
            " figures, and their cached replies out of the tokens and cost."
        )
    if faults := summary["settings"]["faults"]:
        names = {"busy": "429", "latency": f"latency of {faults.get('delay', 0):g} s"}
        rates = [f"{names.get(n, n)} {r:.0%}" for n, r in faults.items() if r and n != "delay"]
        yield f"Faults were injected into model requests: {', '.join(rates) or 'none'}."


def verdicts(comparisons: Sequence[Mapping[str, Any]]) -> list[Conclusion]:
    return list(map(_conclusion, comparisons))


def differences(comparisons: Sequence[Mapping[str, Any]]) -> list[Table]:
    if not comparisons:
        return []
    measures = list(dict.fromkeys(name for c in comparisons for name in c["differences"]))
    rows = [
        [c["entry"], c["baseline"], f"{c['boards']:,}"]
        + [_differences(c).get(name, NOTHING) for name in measures]
        + [c["verdict"], ", ".join(dict.fromkeys(one["what"] for one in c["changes"])) or "nothing"]
        for c in comparisons
    ]
    note = "The entry minus the baseline on the same boards, with 95% intervals in brackets."
    if any(c["sequential"] for c in comparisons):
        note += " They allow for early stopping."
    if any(_things(c) > 1 for c in comparisons):
        note += " Where more than one thing differs, the result cannot be put down to any one."
    columns = [
        "Entry",
        "Baseline",
        "Boards",
        *map(str.capitalize, measures),
        "Verdict",
        "Differ in",
    ]
    return [Table("Paired differences", columns, rows, note)]


def _conclusion(comparison: Mapping[str, Any]) -> Conclusion:
    entry, baseline, boards = (comparison[name] for name in ("entry", "baseline", "boards"))
    sentence = f"{entry} is {comparison['verdict']} than {baseline}."
    if comparison["verdict"] == "noise":
        sentence = f"No clear difference between {entry} and {baseline}: the result is noise."
    gaps = "; ".join(f"{name} {text}" for name, text in _differences(comparison).items())
    kind = "95% intervals that allow for early stopping" if comparison["sequential"] else "95%"
    figures = (
        f"{entry} minus {baseline} on {count_of(boards, 'board')}, "
        f"{comparison['tied_boards']} of them tied ({kind}): {gaps}."
    )
    return Conclusion(comparison["verdict"], sentence, figures, _changes(comparison))


def _changes(comparison: Mapping[str, Any]) -> str:
    def text(change: Mapping[str, Any]) -> str:
        seat = f" of the {change['seats'][0]}" if len(change["seats"]) == 1 else ""
        values = (change[s].removeprefix(f"{change['what']} ") for s in ("entry", "baseline"))
        return f"{change['what']}{seat} ({' against '.join(values)})"

    listed, things = "; ".join(map(text, comparison["changes"])), _things(comparison)
    if things > 1:
        return (
            f"More than one thing differs, so the result cannot be put down to any one of these "
            f"{things}: {listed}."
        )
    return f"They differ in one thing: {listed}." if things else "Nothing differs between them."


def _things(comparison: Mapping[str, Any]) -> int:
    return len({change["what"] for change in comparison["changes"]})


def _differences(comparison: Mapping[str, Any]) -> dict[str, str]:
    return {
        name: Interval(**figure).text("+.1%" if name == "win rate" else "+.2f")
        for name, figure in comparison["differences"].items()
    }


def dollars(cost: float | None) -> str:
    return "no price" if cost is None else f"${cost:,.{4 if 0 < cost < 1 else 2}f}"


def cost(summary: Mapping[str, Any]) -> str:
    mark = "~" if summary["estimated_tokens"] and summary["cost"] is not None else ""
    return mark + dollars(summary["cost"])


def tokens(summary: Mapping[str, Any]) -> str:
    return f"{'~' if summary['estimated_tokens'] else ''}{summary['tokens']:,}"


def spending_note(summary: Mapping[str, Any]) -> str:
    note = f"{tokens(summary)} tokens in all, for {cost(summary)}."
    if summary["cost"] is None:
        note = f"{tokens(summary)} tokens in all. For the cost, add --price MODEL=IN/OUT."
    if summary["estimated_tokens"]:
        note += (
            f" A ~ marks an estimate: the server did not count {summary['estimated_tokens']:,} of"
            " the tokens, as when a request is cancelled."
        )
    return note


def interval(team: Mapping[str, Any], name: str) -> str:
    figure = team.get("intervals", {}).get(name)
    return Interval(**figure).text(".1%" if "rate" in name else ".2f") if figure else NOTHING


def scored_teams(summary: Summary) -> list[dict[str, Any]]:
    return [team for team in summary["teams"] if team["games"]]


def results(summary: Summary) -> list[Table]:
    teams = scored_teams(summary)
    columns = {
        "single-team": {"Mean score": "score", "Win rate": "win_rate"},
        "two-team": {"Win rate": "win_rate", "Clues to win": "clues_to_win"},
        "duet": {"Win rate": "win_rate", "Agents found": "agents_found"},
    }[summary["mode"]]
    note = "95% intervals in brackets."
    if summary["mode"] == "single-team":
        note += " The score is clues given, or 25 for a loss: lower is better."
    for team in summary["teams"]:
        if team["role"] == "company":
            note += f" {'Player B' if summary['mode'] == 'duet' else 'Blue'} is {team['name']}."
    rows = [
        [
            t["name"],
            f"{t['games']:,}",
            f"{t['wins']:,}",
            *(interval(t, n) for n in columns.values()),
        ]
        for t in teams
    ]
    tables = [Table("Results", ["Team", "Games", "Wins", *columns], rows, note)]
    if summary["mode"] == "duet":
        tables.append(_duet(teams))
    return _filled(tables)


def cross_play(summary: Summary) -> list[Table]:
    """Each codemaster with each guesser. Empty for a single entry."""
    entries = [team for team in summary["teams"] if team["role"] == "entry"]
    pairs = {(team["codemaster"], team["guesser"]): team for team in entries}
    codemasters, guessers = (list(dict.fromkeys(names)) for names in zip(*pairs))
    if "experiments" in summary or not 1 < len(pairs) == len(codemasters) * len(guessers):
        return []
    measure = "score" if summary["mode"] == "single-team" else "win_rate"
    grid = {row: [pairs[row, guesser] for guesser in guessers] for row in codemasters}
    cells = [[name, *(interval(team, measure) for team in teams)] for name, teams in grid.items()]
    merits = [[_merit(team, measure) for team in teams] for teams in grid.values()]
    note = f"{'Mean score' if measure == 'score' else 'Win rate'}, with a guesser in each column."
    return [Table("Cross-play", ["Codemaster", *guessers], cells, note, merits)]


def _merit(team: Mapping[str, Any], measure: str) -> float | None:
    if not team["games"]:
        return None
    value: float = team["intervals"][measure]["estimate"]
    return min(1, (LOSS_SCORE - value) / (LOSS_SCORE - 5)) if measure == "score" else value


def details(summary: Summary) -> list[Table]:
    teams = summary["teams"]
    tables = [
        _counts("Losses by cause", scored_teams(summary), "losses_by_cause"),
        _accuracy(teams),
        _counts("Gate verdicts", teams, "gate_verdicts"),
        _moves(teams),
        _troubles(teams),
        _usage(summary),
        _cost_per_game(teams),
    ]
    return _filled(tables)


def rulings(summary: Summary) -> list[Table]:
    fouls = [
        [str(foul["seed"]), f"{foul['player']} ({foul['seat']})", foul["kind"], foul["reason"]]
        for foul in summary["fouls"]
    ]
    doubts = [
        [str(doubt[name]) for name in ("first_seed", "player", "clue", "times", "reason")]
        for doubt in summary["doubtful_clues"]
    ]
    columns = ["Seed", "Player", "Clue", "Times", "Doubt"]
    return _filled(
        [
            Table("Disqualifications", ["Seed", "Player", "Foul", "What happened"], fouls),
            Table("Doubtful clues", columns, doubts, "These were allowed, and are not counted."),
        ]
    )


def seats(teams: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for team in teams:
        for job, seat in team["seats"].items():
            yield f"{team['name']}, {job}" if len(teams) > 1 else job, seat


def _duet(teams: Sequence[Mapping[str, Any]]) -> Table:
    shares = {
        "Won in normal time": "wins_in_normal_time",
        "Won in sudden death": "wins_in_sudden_death",
        "Sudden death came": "sudden_deaths",
        "Assassin hits": "assassin_hits",
    }
    rows = [
        [label, *(proportion(team[name], team["games"]).text(".1%") for team in teams)]
        for label, name in shares.items()
    ]
    for label, name in (("Turns", "turns"), ("Agents never clued", "agents_never_clued")):
        rows.append([label, *(interval(team, name) for team in teams)])
    rows.append(["Rejected clues", *(f"{team['gate_verdicts']['reject']:,}" for team in teams)])
    columns = ["", *(team["name"] for team in teams)]
    if len(teams) > len(rows) // 2:  # many teams read better downwards
        columns, *rows = map(list, zip(columns, *rows))
    return Table("How the games went", columns, rows if teams else [])


def _counts(name: str, teams: Sequence[Mapping[str, Any]], field: str) -> Table:
    kinds = list(dict.fromkeys(kind for team in teams for kind, n in team[field].items() if n))
    rows = [[t["name"], *(f"{t[field].get(kind, 0):,}" for kind in kinds)] for t in teams]
    return Table(name, ["Team", *map(str.capitalize, kinds)], rows if kinds else [])


def _accuracy(teams: Sequence[Mapping[str, Any]]) -> Table:
    def cell(counts: Mapping[str, int] | None) -> str:
        if counts is None:
            return NOTHING
        return f"{counts['hits'] / counts['guesses']:.0%} of {counts['guesses']:,}"

    positions = sorted({position for team in teams for position in team["guess_accuracy"]})
    rows = [[t["name"], *(cell(t["guess_accuracy"].get(p)) for p in positions)] for t in teams]
    columns = ["Team", *map(str.capitalize, positions)]
    return Table("Guess accuracy by position in the turn", columns, rows if positions else [])


def _moves(teams: Sequence[Mapping[str, Any]]) -> Table:
    rows = [
        [
            name,
            ", ".join(f"{source} {n:,}" for source, n in seat["sources"].items()) or "its own",
            *([*map(duration, seat["seconds"].values())] or ["cached"] * len(PERCENTILES)),
        ]
        for name, seat in seats(teams)
        if seat["seconds"] or seat["cached_moves"]
    ]
    return Table("Sources and latency", ["Seat", "Played from", *PERCENTILES], rows)


def _troubles(teams: Sequence[Mapping[str, Any]]) -> Table:
    rows = [
        [name, kind, f"{seat[total]:,}", "{} ({:,})".format(*next(iter(seat[reasons].items())))]
        for name, seat in seats(teams)
        for kind, total, reasons in (
            ("fallbacks", "fallbacks", "fallback_reasons"),
            ("failed requests", "failed_requests", "failure_reasons"),
        )
        if seat[total]
    ]
    return Table("Trouble with models", ["Seat", "What", "Times", "Commonest cause"], rows)


def _usage(summary: Summary) -> Table:
    def cells(used: Mapping[str, Any]) -> list[str]:
        guessed = {way: used[f"estimated_{way}_tokens"] for way in ("prompt", "completion")}
        counts = [f"{'~' if guessed[way] else ''}{used[f'{way}_tokens']:,}" for way in guessed]
        paid = cost({"cost": used["cost"], "estimated_tokens": sum(guessed.values())})
        model = f"stand-in for {used['model']}" if used["stand_in"] else used["model"]
        return [model, f"{used['requests']:,}", *counts, paid]

    rows = [[team["name"], *cells(used)] for team in summary["teams"] for used in team["usage"]]
    columns = ["Team", "Model", "Requests", "Tokens in", "Tokens out", "Cost"]
    return Table("Tokens and cost", columns, rows, spending_note(summary))


def _cost_per_game(teams: Sequence[Mapping[str, Any]]) -> Table:
    def cells(team: Mapping[str, Any]) -> list[str]:
        mean = team["per_game"]
        guessed = sum(used["estimated_prompt_tokens"] for used in team["usage"])
        paid = cost({"cost": mean["cost"], "estimated_tokens": guessed})
        return [f"{mean['requests']:,.1f}", f"{'~' if guessed else ''}{mean['tokens']:,.0f}", paid]

    rows = [[team["name"], *cells(team)] for team in teams if team["usage"]]
    note = "The mean of each team's games. --csv has every game's own cost."
    if any(seat["cached_moves"] for team in teams for seat in team["seats"].values()):
        note += " A cached reply costs nothing, so teams that share replies cannot be compared."
    return Table("Cost per game", ["Team", "Requests", "Tokens", "Cost"], rows, note)


def _filled(tables: list[Table]) -> list[Table]:
    return [table for table in tables if table.rows]
