"""The names that people give to the kinds of card."""

from __future__ import annotations

from difflib import get_close_matches

from .table import header_name

ROLES = ("own", "opponent", "neutral", "assassin")
TEAMS = ("red", "blue")

_SURE_NAMES = {
    "own": "own ours",
    "opponent": "opponent opposing theirs enemy enemies",
    "neutral": "neutral civilian bystander",
    "assassin": "assassin",
}
# These are also ordinary cards, or parts of them.
_OTHER_NAMES = {
    "own": "our us we my mine friendly ally allies green",
    "opponent": "their them they rival opposition",
    "neutral": "innocent white beige tan yellow grey gray",
    "assassin": "black avoid",
    "red": "red",
    "blue": "blue",
}
_SURE, _OTHER = (
    {name: role for role, names in table.items() for name in names.split()}
    for table in (_SURE_NAMES, _OTHER_NAMES)
)
_FILLER = {"the", "team", "s", "card", "cards", "word", "words", "agent", "agents", "to"}


def role_named(text: str, *, sure: bool = False) -> str | None:
    """One of ROLES or TEAMS, for a heading such as `Ours:`, `Red team (9)` or `bystanders`.

    With `sure`, not for a name that could as well be a card, such as MINE or RED.
    """
    name = header_name(text).replace("other team", "opponent")
    if name.removeprefix("the ") in ("team", "agents") and not sure:
        return "own"
    known = _SURE if sure else _SURE | _OTHER
    words = (word for word in name.split() if word not in _FILLER)
    roles = {known.get(word) or known.get(word.removesuffix("s")) for word in words}
    return roles.pop() if len(roles) == 1 else None


def role_misspelt(text: str) -> str | None:
    """The role that `assasin` or `oponents` was meant to be."""
    close = get_close_matches(header_name(text).removesuffix("s"), ROLES[1:], 1, 0.85)
    return close[0] if close else None
