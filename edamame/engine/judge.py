"""What the competition's judges enforce, and the official engine does not."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from fallback.errors import InputError
from fallback.legality import check_clue

from .record import FoulKind, Move

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SECRET_TEXT = re.compile(r"\bsk-[\w*-]{6,}")
_SHORTEST_SECRET = 6
_LONGEST_REASON = 400
_LONGEST_LIMIT = 86_400


class Breach(Exception):
    """The seat being asked has fouled. `move` is a legal move that it made first."""

    def __init__(self, kind: FoulKind, reason: str, move: Move | None = None) -> None:
        super().__init__(reason)
        self.kind = kind
        self.move = move


@dataclass(frozen=True)
class Judge:
    time_limit: float | None = 60.0  # for each callback; None for no clock
    rules: str = "strict"
    setup_limit: float = 300.0  # for an import or a constructor, which the rules do not time

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= _LONGEST_LIMIT:
            allowed = f"above 0 and at most {_LONGEST_LIMIT} seconds"
            raise InputError(f"The time limit must be {allowed}, not {self.time_limit:g}.")

    def require_in_time(self, callback: str, seconds: float) -> None:
        if self.time_limit is not None and seconds > self.time_limit:
            limit = f"the limit is {self.time_limit:g} s"
            raise Breach("timeout", f"{callback} took {seconds:.2f} s; {limit}.")

    def doubt_about(self, clue: str, visible: Sequence[str]) -> str:
        """Why an AI's clue is doubtful, if it is. Only a surely illegal one is a breach."""
        check = check_clue(clue, visible, self.rules)
        if check.certain and not check.legal:
            raise Breach("illegal clue", f"{clue!r:.60}: {check.reason}")
        return "" if check.certain else check.reason


def without_secrets(text: str) -> str:
    """An agent's error may quote its key, and a record gets passed around."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value.strip()) >= _SHORTEST_SECRET:
            text = text.replace(value.strip(), "[hidden]")
    return _SECRET_TEXT.sub("[hidden]", text)[:_LONGEST_REASON]
