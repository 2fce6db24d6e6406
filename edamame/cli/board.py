"""The board in a terminal. A mark and the letter case say all that the colours say."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from ..engine.wording import key_title
from ..game.base import Game
from .terminal import plain

WIDTH = 80

_COLUMNS = 5
_MARK_WIDTH = 3


class Look(NamedTuple):
    mark: str
    tile: str
    ink: str


LOOKS = {
    "Red": Look("R", "bold color(231) on color(124)", "bold color(167)"),
    "Blue": Look("B", "bold color(231) on color(25)", "bold color(33)"),
    "Agent": Look("+", "bold color(231) on color(28)", "bold color(35)"),
    "Civilian": Look("-", "color(16) on color(187)", "color(137)"),
    "Bystander": Look("-", "color(16) on color(187)", "color(137)"),
    "Assassin": Look("X", "bold color(226) on color(90)", "bold color(170)"),
}
_FACE_DOWN = Look(" ", "color(16) on color(252)", "")


def board_lines(out: Console, game: Game, keys: Mapping[str, Sequence[str]]) -> Iterator[Text]:
    """A grid for each key in sight, or one that lies face down."""
    covered = game.covered
    grids: dict[str, Sequence[str | None]] = {
        key_title(game, side): key for side, key in keys.items()
    }
    for title, key in (grids or {"": [covered.get(word) for word in game.words]}).items():
        if game.cooperative:
            yield Text(f"{title}\n", "bold")
        yield from _grid(out, game, key)
    yield _legend(game.kinds)
    if game.fatal_card:
        yield plain(f" !  the fatal card: {game.fatal_card}", "bold")
    for side in game.sides:
        if marked := [word for word in game.visible if word in game.bystanders(side)]:
            closed = f"Bystanders on {side}'s side, closed to {game.teammate(side)}: "
            yield Text.assemble((closed, "dim"), plain(", ".join(marked)))


def _grid(out: Console, game: Game, key: Sequence[str | None]) -> Iterator[Text]:
    """A card whose kind is None lies face down."""
    tiles = [(word, kind, game.covered.get(word)) for word, kind in zip(game.words, key)]
    room = max(4, (min(out.width, WIDTH) + 1) // _COLUMNS - 1 - _MARK_WIDTH)
    for first in range(0, len(tiles), _COLUMNS):
        row = tiles[first : first + _COLUMNS]
        words = [plain(w.lower() if covered else w).wrap(out, room) for w, _, covered in row]
        for depth in range(max(map(len, words))):
            parts = []
            for lines, (word, kind, covered) in zip(words, row):
                look, fatal = LOOKS[kind] if kind else _FACE_DOWN, word == game.fatal_card
                line = lines[depth] if depth < len(lines) else Text()
                line.align("left", room)
                mark = look.mark if depth == 0 else " "
                style = f"{LOOKS[covered].ink} not bold" if covered else look.tile
                flag = "!" if fatal and depth == 0 else " "
                parts.append(
                    Text.assemble(f"{flag}{mark} ", line, style=look.tile if fatal else style)
                )
            yield Text(" ").join(parts)
        yield Text()


def _legend(kinds: Sequence[str]) -> Text:
    entries = [
        Text.assemble((f" {LOOKS[kind].mark} ", LOOKS[kind].tile), (f" {kind.lower()}", "dim"))
        for kind in kinds
    ]
    return Text("  ").join([*entries, Text(" lower case: covered", "dim")])
