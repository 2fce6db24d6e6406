"""Who can take a seat. A player is a plain description; each match builds its own agents."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Union

from fallback.errors import InputError

from ..game.base import Game
from ..llm.model import Connect
from ..settings import Settings
from ..warn import Warn, warn

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon

    from ..agents.base import OpenSession

Job = Literal["codemaster", "guesser"]

JOBS: tuple[Job, ...] = ("codemaster", "guesser")


def side_of(seat: str) -> str:
    return seat.partition(" ")[0]


def job_of(seat: str) -> Job:
    return "codemaster" if seat.endswith("codemaster") else "guesser"


@dataclass(frozen=True)
class Person:
    name: str = "person"


@dataclass(frozen=True)
class Edamame:
    """Edamame's own agent. It runs in this process, since it keeps its own deadline."""

    settings: Settings = field(default_factory=Settings)
    name: str = "edamame"
    connect: Connect | None = None
    lexicon: Lexicon | None = None
    warn: Warn = warn
    open_session: OpenSession | None = None

    def agent(self, job: Job) -> Any:
        from ..agents import CodemasterAgent, GuesserAgent

        build = CodemasterAgent if job == "codemaster" else GuesserAgent
        return build(self.settings, self.connect, self.lexicon, self.warn, self.open_session)

    def framework_agent(self, job: Job, team: str) -> Any:
        """The same agent behind the framework's callbacks, which tell it nothing of the track."""
        from ..competition import Codemaster, Guesser

        adapter = Codemaster if job == "codemaster" else Guesser
        return adapter._around(self.agent(job), team)


@dataclass(frozen=True)
class Outsider:
    """Any class written for the official framework. It runs in a process that can be stopped."""

    name: str  # the dotted path, such as players.guesser_GPT.AIGuesser
    framework: Path | None = None
    keywords: Mapping[str, Any] = field(default_factory=dict)
    folders: tuple[Path, ...] = ()  # more places to import from, such as a packed entry
    encoding: str = "utf-8"  # of the console that it prints to


@dataclass(frozen=True)
class ViewPlayer:
    """An object with `give_clue(view)` or `plan(view)`, like our agents. It plays either game."""

    agent: Any
    name: str


Player = Union[Person, Edamame, Outsider, ViewPlayer]


def seat_people(game: Game, taken: Collection[str], others: Player) -> dict[str, Player]:
    return {seat: Person() if seat in taken else others for seat in game.seats}


def fill_seats(game: Game, players: Mapping[str, Player]) -> dict[str, Player]:
    seats = game.seats
    # The framework constructs Blue on the single-team track too.
    stand_ins = {s: s.replace("Blue", "Red") for s in seats if not game.plays(side_of(s))}
    filled = {seat: players.get(seat) or players.get(stand_ins.get(seat, "")) for seat in seats}
    if None in filled.values() or not set(players) <= set(seats):
        raise InputError(f"The seats of this game are {', '.join(seats)}.")
    for player in filled.values():
        if game.cooperative and isinstance(player, Outsider):
            raise InputError(f"{player.name} is written for the framework, which has no Duet.")
    return {seat: player for seat, player in filled.items() if player}
