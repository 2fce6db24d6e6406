"""Put anyone's entry through awkward situations, under the judge that the arena uses."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fallback.errors import InputError

from ..agents.policies import KEYLESS
from ..engine.callbacks import Callbacks
from ..engine.isolation import require_loadable
from ..engine.judge import Breach, Judge, without_secrets
from ..engine.match import Match
from ..engine.players import JOBS, Edamame, Job, Outsider, Player, job_of, side_of
from ..engine.record import FoulKind, Move
from ..game.classic import ClassicGame
from ..settings import Settings
from .situations import SITUATIONS, Situation

EntryClasses = Mapping[Job, Outsider]

_SEED = 0
_SLOW_SHARE = 0.9  # of the time limit; a slower machine or network would break it

_AT_ONCE = "Certain: one such fault disqualifies."
_IF_REPEATED: dict[FoulKind, str] = {
    "illegal clue": "A certain foul. It disqualifies if it is repeated.",
    "timeout": "A certain foul. It disqualifies if it is repeated or gross.",
    "too many guesses": "A certain foul. The engine allows it, so the judges decide what it costs.",
}
_CAUTIONS: dict[FoulKind, str] = {
    "print flood": "Not certain: no rule limits printing, but this much would slow the games.",
    "changed the board": "Not certain: no rule names this, but it can corrupt the game.",
}


@dataclass(frozen=True)
class Checked:
    subject: str
    situation: str
    foul: str = ""  # what it did wrong
    kind: FoulKind | None = None
    doubts: tuple[str, ...] = ()  # clues that a judge might or might not allow
    notes: tuple[str, ...] = ()

    @property
    def certain(self) -> bool:
        """The official rules name this foul. The others are our own cautions."""
        return self.kind is not None and self.kind not in _CAUTIONS

    @property
    def consequence(self) -> str:
        if self.kind is None:
            return ""
        return _CAUTIONS.get(self.kind) or _IF_REPEATED.get(self.kind, _AT_ONCE)


def find_entry(
    folder: Path | None, classes: Mapping[Job, str | None], framework: Path | None
) -> EntryClasses:
    """The named classes, or else those of a folder that is laid out as `edamame pack` does it."""
    if folder and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. If it is a zip, unpack it first.")
    names = {job: name for job, name in classes.items() if name}
    if folder and not names:
        team = _team_folder(folder)
        folder = team.parent.parent
        names = {job: f"players.{team.name}.{job}.AI{job.title()}" for job in JOBS}
    if not names:
        raise InputError("Name a packed folder, or give --codemaster or --guesser.")
    folders = (folder,) if folder else ()
    entry = {job: Outsider(name, framework, folders=folders) for job, name in names.items()}
    for player in entry.values():
        require_loadable(player)
    return entry


def check_entry(entry: EntryClasses, judge: Judge) -> Iterator[Checked]:
    for job, player in entry.items():
        for situation in SITUATIONS:
            if job in situation.jobs:
                yield _try(situation, job, player, judge)
    yield _whole_game("Red on the single-team track", entry, "Red", judge)
    yield _whole_game("Blue on the two-team track", entry, "Blue", judge)


def _team_folder(folder: Path) -> Path:
    folder = folder.resolve()
    places = (folder, *folder.glob("*"), *folder.glob("players/*"), *folder.glob("*/players/*"))
    teams = [
        place
        for place in places
        if place.parent.name == "players" and all((place / f"{job}.py").is_file() for job in JOBS)
    ]
    if len(teams) > 1:
        names = ", ".join(sorted(team.name for team in teams))
        raise InputError(f"{folder} holds several entries ({names}). Name the folder of one.")
    if not teams:
        raise InputError(
            f"{folder} has no players/TEAM/ with codemaster.py and guesser.py."
            " Name its classes with --codemaster and --guesser."
        )
    return teams[0]


def _try(situation: Situation, job: Job, player: Outsider, judge: Judge) -> Checked:
    """One turn from a set position. No match, since the partner's moves may be illegal ones."""
    seat, subject = f"{situation.team} {job}", f"{job.title()} {player.name}"
    game, moves = situation.position(job)
    earlier = len(moves)
    callbacks = Callbacks(game, judge)
    try:
        callbacks.construct(seat, replace(player, encoding=situation.encoding), _SEED)
        callbacks.show_board(seat)
        callbacks.follow(game, moves)
        if job == "codemaster":
            move = callbacks.clue(seat)
            illegal, doubt = judge.review_clue(move.word, game.visible)
            if illegal:
                raise illegal
            moves.append(replace(move, doubt=doubt))
        while job == "guesser" and (len(moves) == earlier or moves[-1].go_on):
            moves.append(callbacks.guess(seat))
            game = game.guess(moves[-1].word)
            callbacks.follow(game, moves)
    except Breach as breach:
        return Checked(
            subject, situation.name, without_secrets(f"{breach.kind}: {breach}"), breach.kind
        )
    except InputError as error:  # it loaded before, but not on this console
        return Checked(subject, situation.name, f"crash: {error}", "crash")
    finally:
        callbacks.close()
    return Checked(subject, situation.name, "", None, *_remarks(moves[earlier:], judge))


def _whole_game(name: str, entry: EntryClasses, team: str, judge: Judge) -> Checked:
    others = Edamame(Settings(policy=KEYLESS.name))
    game = ClassicGame.deal(_SEED, single_team=team == "Red")
    # The single-team track constructs Blue too, and an entry may well be named for both.
    sides = ("Red", "Blue") if team == "Red" else ("Blue",)
    players: dict[str, Player] = {
        seat: entry.get(job_of(seat), others) if side_of(seat) in sides else others
        for seat in game.seats
    }
    record = Match(game, players, seed=_SEED, judge=judge).run()
    fouls = [f for f in record.fouls if players[f.seat] is not others]
    moves = [move for move in record.moves if players[move.seat] is not others]
    reasons = "; ".join(f"{foul.seat}, {foul.kind}: {foul.reason}" for foul in fouls)
    kind = fouls[-1].kind if fouls else None
    return Checked("Whole games", name, reasons, kind, *_remarks(moves, judge))


def _remarks(moves: Sequence[Move], judge: Judge) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The doubts about its clues, and other notes."""
    notes = []
    for move in moves:
        if move.trace and move.trace.fallback:
            notes.append(without_secrets(f"It played its fallback: {move.trace.fallback}"))
        if judge.time_limit and move.seconds > _SLOW_SHARE * judge.time_limit:
            notes.append(f"A move took {move.seconds:.1f} s of the {judge.time_limit:g} allowed.")
    doubts = (move.doubt for move in moves if move.doubt)
    return tuple(dict.fromkeys(doubts)), tuple(dict.fromkeys(notes))
