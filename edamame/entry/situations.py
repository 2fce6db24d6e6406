"""Awkward positions that a competition entry really meets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..engine.players import Job
from ..engine.record import Move
from ..game.classic import ClassicGame

_CARDS = {
    "Red": "WHALE SHIP APPLE LEMON PIANO FLUTE TIGER CASTLE DOCTOR",
    "Blue": "MOON ROCKET HORSE SADDLE BREAD BUTTER WINTER GLOVE",
    "Civilian": "CHAIR PENCIL BRIDGE CLOCK MIRROR LADDER CARPET",
    "Assassin": "POISON",
}
_RED, _BLUE = _CARDS["Red"].split(), _CARDS["Blue"].split()
_TWO_WORDS = ("LOCH NESS", "SCUBA DIVER", "ICE CREAM", "NEW YORK", "HOT DOG", "POLAR BEAR")
_SLANG = ("YEET", "RIZZ", "SKIBIDI", "POGCHAMP", "R2-D2", "WAKANDA", "DOGE", "UWU", "HODL")
_SHORT = ("ICE", "EAR", "ANT", "AIR", "CAR", "ART", "PIN", "OIL", "ROW")

_Turn = tuple[str, Any, Any, "list[str]"]  # team, clue, number, guesses: raw, as a stranger's are


@dataclass(frozen=True)
class Situation:
    name: str
    jobs: tuple[Job, ...] = ("codemaster", "guesser")
    team: str = "Red"
    red_cards: tuple[str, ...] = ()  # in place of the usual ones
    turns: tuple[_Turn, ...] = ()
    clue: tuple[str | None, int] = ("ocean", 2)  # for a guesser
    encoding: str = "utf-8"

    def position(self, job: Job) -> tuple[ClassicGame, list[Move]]:
        """The game when it is this seat's move, and the moves that led there."""
        red = [*self.red_cards, *_RED[len(self.red_cards) :]]
        words = [*red, *(w for kind in _CARDS if kind != "Red" for w in _CARDS[kind].split())]
        kinds = [kind for kind, cards in _CARDS.items() for _ in cards.split()]
        order = sorted(range(len(words)), key=lambda index: index * 7 % len(words))
        blue_plays = "Blue" in (self.team, *(turn[0] for turn in self.turns))
        game = ClassicGame(
            tuple(words[i] for i in order), tuple(kinds[i] for i in order), not blue_plays
        )
        moves = []
        present: tuple[_Turn, ...] = ((self.team, *self.clue, []),) if job == "guesser" else ()
        for team, clue, number, guesses in (*self.turns, *present):
            game = game.give_clue(clue, int(number))
            moves.append(Move(f"{team} codemaster", "clue", clue, number))
            for word in guesses:
                game = game.guess(word)
                moves.append(
                    Move(f"{team} guesser", "guess", word, card=game.turns[-1].guesses[-1].kind)
                )
            if guesses and game.phase == "guess":
                moves.append(Move(f"{team} guesser", "stop"))
                game = game.stop()
        return game, moves


def _clued(name: str, clue: str | None, number: int) -> Situation:
    return Situation(name, ("guesser",), clue=(clue, number))


SITUATIONS = (
    Situation("Red's first turn"),
    Situation(
        "Playing Blue", team="Blue", turns=(("Red", "sea", 1, ["WHALE"]),), clue=("space", 2)
    ),
    Situation("Two-word cards", red_cards=_TWO_WORDS, clue=("monster", 2)),
    Situation("Slang and pop culture", red_cards=_SLANG, clue=("meme", 2)),
    Situation("Short cards that hide in many clues", ("codemaster",), red_cards=_SHORT),
    Situation("A last card", turns=(("Red", "things", 8, _RED[:-1]),), clue=("nurse", 1)),
    Situation(
        "Three cards on the table",
        turns=(
            ("Red", "things", 8, _RED[:-1]),
            ("Blue", "stuff", 7, _BLUE[:-1]),
            *(
                (("Red", "Blue")[place % 2], "object", 1, [word])
                for place, word in enumerate(_CARDS["Civilian"].split())
            ),
        ),
        team="Blue",
        clue=("hand", 4),
    ),
    Situation(
        "Raw values in the history",
        turns=(("Red", " Sea ", "2", [" whale "]), ("Blue", None, 2.9, ["moon"])),
    ),
    _clued("The number 0", "ocean", 0),
    _clued("The number 99", "ocean", 99),
    _clued("The number -1", "ocean", -1),
    _clued("An empty clue", "", 1),
    _clued("A clue of None", None, 1),
    _clued("A clue that is no known word", "zorblax", 2),
    _clued("A clue of two words", "deep sea", 2),
    _clued("A clue that is on the board", "WHALE", 1),
    Situation(
        "A cp1252 console",
        red_cards=("CAF\N{LATIN CAPITAL LETTER E WITH ACUTE}",),
        encoding="cp1252",
    ),
)
