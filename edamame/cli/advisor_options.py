"""The flags that `suggest` and `backtest` share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Optional

from fallback.errors import InputError

from ..settings import load_settings
from .options import option, switch

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon
    from fallback.search.classic import ClassicScorer


class Scorer(str, Enum):
    expected = "expected"
    classic = "classic"


_CLASSIC_HELP = (
    "Set the classic scorer's own, opponent, neutral, assassin, threshold, "
    "coefficient-scaling or threshold-scaling. Repeatable."
)
ClassicFlag = Annotated[Optional[list[str]], option(_CLASSIC_HELP, "NAME=VALUE", None, "--classic")]
LexiconFlag = Annotated[Optional[str], option("A lexicon of your own.", "FILE", None, "--lexicon")]
JsonFlag = Annotated[bool, switch("--json", "Print one JSON object.")]


def refuse_a_clash(scorer: Scorer | None, classic: list[str] | None) -> None:
    if classic and scorer is Scorer.expected:
        raise InputError(
            "--classic sets the classic scorer, so it cannot go with --scorer expected"
        )


def classic_scorer(assignments: Iterable[str]) -> ClassicScorer:
    from fallback.search.classic import ClassicScorer

    names = [field.name for field in fields(ClassicScorer)]
    values = {}
    for assignment in (part for text in assignments for part in text.split(",")):
        name, _, value = assignment.partition("=")
        name = name.strip().lower().replace("-", "_")
        if name not in names:
            known = ", ".join(names).replace("_", "-")
            raise InputError(f"--classic has no setting {assignment!r}; it has {known}")
        try:
            values[name] = float(value)
        except ValueError:
            raise InputError(f"--classic needs NAME=NUMBER, not {assignment!r}") from None
    return ClassicScorer(**values)


def chosen_lexicon(path: str | None) -> Lexicon:
    """The flag's lexicon, else the one that the agents are set to use."""
    from ..agents.custom import lexicon_of

    return lexicon_of(load_settings(), path)
