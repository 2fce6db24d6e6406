"""Read the official framework's lists into views. Other teams' raw values are in them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from .base import past_turns, role_for
from .classic import CARD_COUNTS, count_cards
from .moves import Guess, Turn, with_guess
from .views import ClueView, GuessView, Mode

_LARGEST_NUMBER = 99


def clue_view(
    team: str, words: Sequence[str], key: Sequence[str], history: Any, track: str
) -> ClueView:
    kinds = [read_kind(label) for label in key]
    if len(kinds) != len(words) or None in kinds:
        raise ValueError("the key does not give each card one of Red, Blue, Civilian and Assassin")
    roles = {w: role_for(team, kind) for w, kind in zip(words, kinds) if kind and is_visible(w)}
    turns = read_history(history)
    mode, unknown = _mode(team, turns, track), _is_track_unknown(team, turns, track)
    return ClueView(mode, roles, past_turns(team, turns), track_unknown=unknown)


def guess_view(
    team: str, words: Sequence[str], clue: tuple[Any, Any], history: Any, track: str
) -> GuessView:
    turns = read_history(history)
    if turns and turns[-1].side == team and not turns[-1].guesses:
        turns = turns[:-1]  # the row of the clue that is being answered
    visible = visible_cards(words)
    covered = [kind for word in words if not is_visible(word) and (kind := read_kind(word))]
    return GuessView(
        _mode(team, turns, track),
        visible,
        read_clue(clue[0]),
        read_number(clue[1]),
        (count_cards(team, visible, covered),),
        past_turns(team, turns),
        track_unknown=_is_track_unknown(team, turns, track),
    )


def is_visible(word: object) -> bool:
    return isinstance(word, str) and not (word.startswith("*") and word.endswith("*"))


def visible_cards(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(is_visible, words)))


def read_kind(label: object) -> str | None:
    kind = str(label).strip().strip("*").capitalize()
    return kind if kind in CARD_COUNTS else None


def read_clue(clue: object) -> str:
    return "" if clue is None else str(clue).strip()[:80]


def read_number(number: Any) -> int:
    """As the framework reads it, 2.9 being 2; what it could not read counts as unlimited."""
    try:
        value = float(number)
    except (TypeError, ValueError, OverflowError):
        return 0
    return int(max(-1, min(value, _LARGEST_NUMBER))) if math.isfinite(value) else 0


def read_history(rows: Any) -> tuple[Turn, ...]:
    turns: tuple[Turn, ...] = ()
    for row in rows or ():
        if not isinstance(row, (list, tuple)) or len(row) < 3:
            continue
        team, _, seat = str(row[0]).partition("_")
        if seat == "Codemaster":
            turns = (*turns, Turn(team, read_clue(row[1]), read_number(row[2])))
        elif seat == "Guesser" and turns and (kind := read_kind(row[2])):
            turns = with_guess(turns, Guess(str(row[1]).upper().strip(), kind))
    return turns


def _is_track_unknown(team: str, turns: Sequence[Turn], track: str) -> bool:
    return track == "auto" and team == "Red" and not turns


def _mode(team: str, turns: Sequence[Turn], track: str) -> Mode:
    """Nothing names the track. Red's first turn looks the same in both, and counts as solo."""
    if track == "auto":
        two_teams = team == "Blue" or any(turn.side == "Blue" for turn in turns)
        return "two-team" if two_teams else "single-team"
    return "two-team" if track == "two-team" else "single-team"
