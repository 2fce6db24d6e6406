"""Who plays what: a tournament, and the description of it that heads its results file."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import permutations, product
from typing import Any, Literal, NamedTuple, Optional

from pydantic import BaseModel, Field

from fallback.errors import InputError

from .. import __version__
from ..engine.judge import Judge
from ..game.base import Game
from ..game.classic import ClassicGame, other_team
from ..game.duet import DuetGame, DuetRules
from ..game.pool import default_pool
from ..game.views import Mode
from ..settings import ADDRESS_SETTINGS, ROLES
from .changes import differences
from .contestants import Contestant
from .faults import Faults
from .key_claims import require_no_guess

# An entry is under test, and a baseline is what it is compared with. Company is only there to
# play: Blue when two teams have no baseline, or Duet's other player.
TeamRole = Literal["entry", "baseline", "company"]


class Fixture(NamedTuple):
    """One game: a team, by its place in the list, on one side of one board."""

    seed: int
    team: int
    side: str
    rival: int | None = None  # the other side's team, where there are several to meet

    def __str__(self) -> str:
        return f"seed {self.seed}"


class TeamSetup(BaseModel):
    role: TeamRole
    codemaster: str
    guesser: str
    details: dict[str, dict[str, Any]]

    @property
    def stand_in_models(self) -> set[str]:
        """The names under which it asks the stand-in."""
        from ..testing.server import is_stand_in

        return {
            str(seat.get(f"{role}_model", seat.get("backup_model")))
            for seat in self.details.values()
            for role, address in zip(ROLES, ADDRESS_SETTINGS)
            if is_stand_in(str(seat.get(address, "")))
        }

    @property
    def on_stand_in(self) -> bool:
        return bool(self.stand_in_models)


class Setup(BaseModel):
    """Everything that changes a result, and no key. Games mix only when all of it is equal."""

    edamame: str
    mode: Mode
    teams: list[TeamSetup] = Field(min_length=1)
    pool: str
    rules: str
    time_limit: Optional[float] = Field(gt=0, allow_inf_nan=False)
    duet: Optional[dict[str, Any]]
    faults: Optional[dict[str, float]]
    stop_early: bool
    forfeit_rule: str = "first"
    round_robin: bool = False
    label: str = Field(default="", exclude=True)  # tells its teams from those of other experiments

    def places(self, role: TeamRole) -> list[int]:
        return [place for place, team in enumerate(self.teams) if team.role == role]

    def name(self, place: int) -> str:
        """Distinct even when an entry meets itself."""
        names = [
            team.codemaster
            if team.codemaster == team.guesser
            else f"{team.codemaster} + {team.guesser}"
            for team in self.teams
        ]
        twins = names[:place].count(names[place])
        return self.labelled(f"{names[place]} #{twins + 1}" if twins else names[place])

    def labelled(self, name: str) -> str:
        return f"{name} ({self.label})" if self.label else name

    def fixtures(self, seed: int) -> list[Fixture]:
        """The games on one board."""
        entries, baselines = self.places("entry"), self.places("baseline")
        if self.mode == "two-team" and self.round_robin:
            return [Fixture(seed, red, "Red", blue) for red, blue in permutations(entries, 2)]
        if self.mode == "two-team":
            sides = ("Red", "Blue") if baselines else ("Red",)
            rivals: Sequence[int | None] = baselines if baselines[1:] else [None]
            games = product(entries, rivals, sides)
            return [Fixture(seed, team, side, rival) for team, rival, side in games]
        side = "A" if self.mode == "duet" else "Red"
        return [Fixture(seed, team, side) for team in (*entries, *baselines)]

    def seating(self, fixture: Fixture) -> dict[str, int]:
        """The team on each side."""
        if self.mode == "duet":
            return {"A": fixture.team, "B": [*self.places("company"), fixture.team][0]}
        if self.mode == "single-team":
            return {"Red": fixture.team}
        rival = fixture.rival
        if rival is None:
            rival = [*self.places("baseline"), *self.places("company"), fixture.team][0]
        return {fixture.side: fixture.team, other_team(fixture.side): rival}

    def difference(self, other: Setup) -> str:
        """The settings in which they differ, with both values; empty if there are none."""
        return differences(self.model_dump(mode="json"), other.model_dump(mode="json"))


@dataclass(frozen=True)
class Team:
    codemaster: Contestant
    guesser: Contestant


@dataclass(frozen=True)
class Tournament:
    """Every entry plays every board. Each is compared with each baseline."""

    mode: Mode
    entries: Sequence[Team]
    baseline: Team | Sequence[Team] | None = None
    company: Team | None = None  # without any, an entry takes the other side too
    stop_early: bool = False
    pool: Sequence[str] = field(default_factory=default_pool)
    duet: DuetRules = field(default_factory=DuetRules)
    judge: Judge = field(default_factory=Judge)
    faults: Faults | None = None
    round_robin: bool = False  # on the two-team track, each entry meets each other one

    def __post_init__(self) -> None:
        if self.stop_early and not self.baseline:
            raise InputError("--stop-early needs a comparison; name the other entry with --versus.")
        require_no_guess((seat.name, seat.key_claims) for seat in self._seats)

    @property
    def teams(self) -> list[tuple[TeamRole, Team]]:
        teams: list[tuple[TeamRole, Team | None]] = [("entry", team) for team in self.entries]
        baselines = [self.baseline] if isinstance(self.baseline, Team) else self.baseline or ()
        teams += [("baseline", team) for team in baselines]
        teams.append(("company", self.company))
        return [(role, team) for role, team in teams if team]

    @property
    def models(self) -> list[str]:
        return sorted({model for seat in self._seats for model in seat.models})

    @property
    def _seats(self) -> list[Contestant]:
        return [seat for _, team in self.teams for seat in (team.codemaster, team.guesser)]

    def deal(self, seed: int) -> Game:
        if self.mode == "duet":
            return DuetGame.deal(seed, self.pool, rules=self.duet)
        return ClassicGame.deal(seed, self.pool, single_team=self.mode == "single-team")

    def setup(self) -> Setup:
        digest = hashlib.sha256("\n".join(self.pool).encode()).hexdigest()[:12]
        return Setup(
            edamame=__version__,
            mode=self.mode,
            teams=[
                TeamSetup(
                    role=role,
                    codemaster=team.codemaster.name,
                    guesser=team.guesser.name,
                    details={
                        "codemaster": dict(team.codemaster.details),
                        "guesser": dict(team.guesser.details),
                    },
                )
                for role, team in self.teams
            ],
            pool=f"{len(self.pool)} words ({digest})",
            rules=self.judge.rules,
            time_limit=self.judge.time_limit,
            duet=asdict(self.duet) if self.mode == "duet" else None,
            faults=asdict(self.faults) if self.faults else None,
            stop_early=self.stop_early,
            forfeit_rule=self.judge.forfeit_rule,
            round_robin=self.round_robin,
        )
