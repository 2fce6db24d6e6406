"""`edamame replay`: tell a stored game again."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Optional

import typer

from fallback.errors import InputError

from ..game.pool import normal_seed
from .options import option, switch
from .terminal import console

if TYPE_CHECKING:
    from ..engine.record import Record

_MOST_LISTED = 12


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game, or arena results.")],
    game: Annotated[
        Optional[int], typer.Option(metavar="N", help="The Nth game of the file, from 1.", min=1)
    ] = None,
    seed: Annotated[Optional[str], option("The game with this seed.", "TEXT")] = None,
    step: Annotated[bool, switch("--step", "Wait for Enter before each move.")] = False,
    reveal: Annotated[
        bool, switch("--reveal", "Show the key of a person's unfinished game.")
    ] = False,
) -> None:
    """Replay a stored game, with every proposal and verdict."""
    from ..engine.record_file import load_record
    from .narrator import Narrator

    if game is not None and seed is not None:
        raise InputError("Give --game or --seed, not both.")
    number, remark = (game, "") if game else _choose(file, seed)
    record = load_record(file, number)
    narrator = Narrator(console(), record, () if record.over or reveal else record.people)
    narrator.introduce(record)
    if remark:
        narrator.say(remark, "yellow")
    for side, names in _line_up(record).items():
        narrator.row(side, names)
    narrator.show_board()
    for index, move in enumerate(record.moves if step else ()):
        if index and move.kind == "clue":
            narrator.catch_up(record, until=index)
            narrator.show_board()
        if move.kind in ("clue", "guess", "pass"):
            narrator.catch_up(record, until=index)
            if not _enter_pressed():
                break
    narrator.conclude(record)


def _choose(file: Path, seed: Optional[str]) -> tuple[int, str]:
    """The first game that fits, and a remark if others fit too."""
    from ..engine.record_file import stored_games

    seeds = [data.get("seed") for data in stored_games(file)]
    if seed is None:
        more = f"Game 1 of {len(seeds)}. Choose another with --game or --seed."
        return 1, more if len(seeds) > 1 else ""
    numbers = [number for number, its in enumerate(seeds, 1) if its == normal_seed(seed)]
    if not numbers:
        raise InputError(f"{file} has no game with the seed {seed!r}.")
    others = ", ".join(map(str, numbers[1:_MOST_LISTED]))
    return numbers[0], f"Game {numbers[0]}. Also with this seed: --game {others}" if others else ""


def _line_up(record: "Record") -> dict[str, str]:
    sides: dict[str, list[str]] = {}
    for seat, seated in record.seats.items():
        side, _, job = seat.partition(" ")
        policy = f" ({seated.policy})" if seated.policy not in ("", seated.name) else ""
        if record.game.plays(side):
            sides.setdefault(side, []).append(f"{job} {seated.name}{policy}")
    return {side: ", ".join(names) for side, names in sides.items()}


def _enter_pressed() -> bool:
    out = console()
    out.print("Enter: next move ", style="dim", end="")
    pressed = bool(sys.stdin and sys.stdin.buffer.readline())
    if pressed and out.is_terminal and sys.stdin.isatty():
        out.file.write("\x1b[1A\x1b[2K")  # take the prompt's line back
    else:
        out.print()
    return pressed
