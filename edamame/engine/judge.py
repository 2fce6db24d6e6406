"""What the competition's judges enforce, and the official engine does not."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass

from fallback.errors import InputError
from fallback.legality import check_clue

from .record import ForfeitRule, FoulKind, Move

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_SECRET_TEXT = re.compile(r"\bsk-[\w*-]{6,}")
_SHORTEST_SECRET = 6
_LONGEST_REASON = 400
_LONGEST_LIMIT = 86_400
_GROSSLY_LATE = 2  # times the limit. The official rules name no figure.


class Breach(Exception):
    """The seat being asked has fouled. `move` is a legal move that it made first.

    After a `minor` foul the official engine would play on, and only a judge would object.
    """

    def __init__(
        self, kind: FoulKind, reason: str, move: Move | None = None, *, minor: bool = False
    ) -> None:
        super().__init__(reason)
        self.kind = kind
        self.move = move
        self.minor = minor


def refuse(seat: str, breach: Breach) -> None:
    raise breach


@dataclass(frozen=True)
class Judge:
    time_limit: float | None = 60.0  # for each callback; None for no clock
    rules: str = "strict"
    setup_limit: float = 300.0  # for an import or a constructor, which the rules do not time
    forfeit_rule: ForfeitRule = "first"  # "repeated" lets each seat's first minor foul pass

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= _LONGEST_LIMIT:
            allowed = f"above 0 and at most {_LONGEST_LIMIT} seconds"
            raise InputError(f"The time limit must be {allowed}, not {self.time_limit:g}.")

    @property
    def patience(self) -> float | None:
        """The seconds after which an answer is of no use, and its process is stopped."""
        if self.time_limit is None or self.forfeit_rule == "first":
            return self.time_limit
        return self.time_limit * _GROSSLY_LATE

    def lets_pass(self, breach: Breach, earlier_fouls: int) -> bool:
        return self.forfeit_rule == "repeated" and breach.minor and not earlier_fouls

    def lateness(self, callback: str, seconds: float) -> Breach | None:
        if self.time_limit is None or seconds <= self.time_limit:
            return None
        reason = f"{callback} took {seconds:.2f} s; the limit is {self.time_limit:g} s."
        return Breach("timeout", reason, minor=seconds <= self.time_limit * _GROSSLY_LATE)

    def review_clue(self, clue: str, visible: Sequence[str]) -> tuple[Breach | None, str]:
        """The foul in an AI's clue that is surely illegal, or else any doubt about it."""
        check = check_clue(clue, visible, self.rules)
        if check.certain and not check.legal:
            return Breach("illegal clue", f"{clue!r:.60}: {check.reason}", minor=True), ""
        return None, "" if check.certain else check.reason


def without_secrets(text: str) -> str:
    """An agent's error may quote its key, and a record gets passed around."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value.strip()) >= _SHORTEST_SECRET:
            text = text.replace(value.strip(), "[hidden]")
    return _SECRET_TEXT.sub("[hidden]", text)[:_LONGEST_REASON]
