"""Words alone: which clues are legal, what a clue suggests, and which clue to give.

The names in `__all__` are public. Every submodule is private, and may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, LexiconError
from .legality import ClueCheck, check_clue

if TYPE_CHECKING:
    from .lexicon import barely_known, familiarity, load_lexicon
    from .lexicon.listener import listen
    from .search.advisor import suggest
    from .search.classic import ClassicScorer
    from .search.position import Suggestion

__all__ = [
    "ClassicScorer",
    "ClueCheck",
    "InputError",
    "LexiconError",
    "Suggestion",
    "barely_known",
    "check_clue",
    "familiarity",
    "listen",
    "load_lexicon",
    "suggest",
]

# These need numpy, so each is imported when it is first used.
_MODULES = {
    "ClassicScorer": ".search.classic",
    "Suggestion": ".search.position",
    "barely_known": ".lexicon",
    "familiarity": ".lexicon",
    "listen": ".lexicon.listener",
    "load_lexicon": ".lexicon",
    "suggest": ".search.advisor",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
