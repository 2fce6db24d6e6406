"""What a rehearsal's results files show, as one JSON object."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from fallback.errors import InputError

from ..budget import Prices
from ..lineup import Setup
from ..results import Results
from ..summary import Scoreboard, Summary
from .standings import Standings

FORMAT = "edamame-rehearsal"
VERSION = 1
TRACKS = ("single-team", "two-team")


def track_files(folder: Path) -> dict[str, Path]:
    return {track: folder / f"{track}.jsonl" for track in TRACKS}


def pair_tracks(runs: Sequence[Results]) -> list[list[Results]]:
    """Each run alone, unless round robins come with single-team runs: those are rehearsals."""
    solos = [run for run in runs if run.setup.mode == "single-team"]
    round_robins = [run for run in runs if run.setup.round_robin]
    if not (solos and round_robins):
        return [[run] for run in runs]
    pairs = []
    for duels in round_robins:
        gaps = [solo.setup.difference(_mixed_pairs(duels.setup)) for solo in solos]
        if all(gaps):
            raise InputError(
                f"{solos[0].paths[0]} is not from the same rehearsal as {duels.paths[0]}: "
                f"its {gaps[0]}."
            )
        pairs.append([solos[gaps.index("")], duels])
    return pairs + [[run] for run in runs if not any(run in pair for pair in pairs)]


def summarise(tracks: Sequence[Results], prices: Prices, seeds: range | None = None) -> Summary:
    standings = Standings([team.codemaster for team in tracks[-1].setup.teams])
    parts = {}
    for results in tracks:
        scoreboard = Scoreboard(results.setup)
        for played in results.games():
            if seeds is None or played.fixture.seed in seeds:
                scoreboard.add(played)
                standings.add(results.setup, played)
        parts[results.setup.mode] = scoreboard.summary(prices)
    table = standings.to_json()
    fouls = [foul["player"] for part in parts.values() for foul in part["fouls"]]
    on_stand_in = {team.codemaster for team in tracks[-1].setup.teams if team.on_stand_in}
    for entry in table["standings"]:
        entry["disqualifications"] = fouls.count(tracks[-1].setup.labelled(entry["name"]))
        entry["stand_in"] = entry["name"] in on_stand_in
    costs = [part["cost"] for part in parts.values()]
    sums = "games fallback_games disqualifications cached_moves requests tokens estimated_tokens"
    # A seat plays in many pairs, and one warning about it is enough.
    warnings = {w.partition(":")[0]: w for part in parts.values() for w in part["warnings"]}
    return {
        "format": FORMAT,
        "version": VERSION,
        "warnings": list(warnings.values()),
        "stopped": "",
        "stand_in": bool(on_stand_in),
        **{name: sum(part[name] for part in parts.values()) for name in sums.split()},
        "cost": None if None in costs else sum(costs),
        **table,
        "tracks": parts,
        "settings": parts["two-team"]["settings"],
    }


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = list(track_files(path).values())
    if missing := [file.name for file in files if not file.is_file()]:
        raise InputError(f"{path} is no folder of `edamame rehearse --out`: it lacks {missing[0]}.")
    return files


def _mixed_pairs(duels: Setup) -> Setup:
    """The single-team track that goes with this round robin."""
    teams = [
        first.model_copy(
            update={
                "guesser": second.guesser,
                "details": {**first.details, "guesser": second.details["guesser"]},
            }
        )
        for first in duels.teams
        for second in duels.teams
    ]
    return duels.model_copy(update={"mode": "single-team", "teams": teams, "round_robin": False})
