"""A game's clues as evidence for the guesser, with the odd habits of other teams made sense of."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from fallback.lexicon.listener import CAREFUL
from fallback.text import fold

from ..game.views import GuessView, PastTurn, Role
from .listening import Heard, Listeners

_MOST_CARDS = 9
_SWAPPED: dict[Role, Role] = {"own": "opponent", "opponent": "own"}


@dataclass(frozen=True)
class Hint:
    """A clue as evidence: it points at `number` cards of this role. For 0, at none."""

    role: Role
    number: int
    heard: Heard  # among the cards that were visible
    knowledge: float = 1.0  # of the clue, from 0 to 1
    card_knowledge: Mapping[str, float] = field(default_factory=dict)  # where it is under 1
    guesses: tuple[tuple[str, Role], ...] = ()
    odd: bool = False  # a careful codemaster would hardly have given it
    replaced: bool = False  # it was given again, and is not to count twice


def read_clues(view: GuessView, listeners: Listeners) -> tuple[list[Hint], dict[str, Role]]:
    """Every clue on this key, the latest first, and the roles that the key has revealed."""
    present = PastTurn(True, view.clue, view.number, none_of_ours=view.none_of_ours)
    turns = [*view.history, present]
    hints: list[Hint] = []
    known: dict[str, Role] = {}
    visible = list(view.words)
    ours = view.left("own")
    for place, turn in reversed(list(enumerate(turns))):
        same_key = turn.ours or view.timer is None
        if same_key:
            seen = _as_we_see(turn)
            known.update(seen)
            ours += sum(role == "own" for role in seen.values())
        covered = [word for word, role in turn.guesses if same_key or role == "own"]
        visible = list(dict.fromkeys([*visible, *covered]))
        if same_key and turn.clue and visible:
            hint = _hint(turn, turn.clue, visible, ours if turn.ours else _MOST_CARDS, listeners)
            earlier, later = turns[:place], turns[place + 1 :]
            stale = _is_among(turn, earlier) or _names_a_covered_card(turn.clue, earlier)
            hints.append(replace(hint, odd=hint.odd or stale, replaced=_is_among(turn, later)))
    return hints, known


def _hint(turn: PastTurn, clue: str, cards: Sequence[str], most: int, listeners: Listeners) -> Hint:
    heard, number = listeners.hear(clue, cards), turn.number
    if turn.none_of_ours:
        number = 0
    elif not 1 <= number <= most:  # unlimited or impossible: as many as it clearly points at
        clear = int((heard.links[CAREFUL] >= listeners.tuning.clear_link).sum())
        number = max(1, min(clear, most))
    return Hint(
        "own" if turn.ours else "opponent",
        number,
        heard,
        listeners.knowledge(clue),
        {card: known for card in cards if (known := listeners.knowledge(card)) < 1},
        turn.guesses,
        odd=most < turn.number <= _MOST_CARDS,
    )


def _is_among(turn: PastTurn, others: Sequence[PastTurn]) -> bool:
    clue = fold(turn.clue or "")
    return any(other.ours == turn.ours and fold(other.clue or "") == clue for other in others)


def _names_a_covered_card(clue: str, earlier: Sequence[PastTurn]) -> bool:
    return fold(clue) in {fold(word) for turn in earlier for word, _ in turn.guesses}


def _as_we_see(turn: PastTurn) -> dict[str, Role]:
    return {word: role if turn.ours else _SWAPPED.get(role, role) for word, role in turn.guesses}
