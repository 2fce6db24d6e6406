"""Words alone: which clues are legal, what a clue suggests, and which clue to give.

The names in `__all__` are public. Every submodule is private, and may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, LexiconError
from .legality import ClueCheck, check_clue

if TYPE_CHECKING:
    from .advisor import suggest
    from .classic import ClassicScorer
    from .lexicon import barely_known, familiarity, load_lexicon
    from .listener import listen
    from .search import Suggestion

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
    "ClassicScorer": ".classic",
    "Suggestion": ".search",
    "barely_known": ".lexicon",
    "familiarity": ".lexicon",
    "listen": ".listener",
    "load_lexicon": ".lexicon",
    "suggest": ".advisor",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
