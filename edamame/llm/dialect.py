"""Get round a server's refusals, and remember only those that last.

A change is learnt when a request failed without it and worked with it. It holds for the rest of
that move. It is kept for good once a later move, with another prompt, has learnt the same.
"""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from .model import Request
from .phrasing import Change, Phrasing
from .refusals import Refusal

_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class _Lesson:
    refusal: str  # its gist; empty for what a reply showed
    note: str
    prompt: Mapping[str, Any]
    move: int
    kept: bool


class Dialect:
    """What is known of one model on one server, in one role. Moves on other threads share it."""

    def __init__(self) -> None:
        self._lessons: dict[Change, _Lesson] = {}
        self._incurable = ""  # the last refusal that no change got round

    def phrasing(self, request: Request) -> Phrasing:
        return Phrasing(request, frozenset(self._in_force(request)))

    def notes(self, request: Request) -> list[str]:
        return [lesson.note for lesson in self._in_force(request).values()]

    async def negotiate(
        self, request: Request, send: Callable[[Phrasing], Awaitable[_Answer | Refusal]]
    ) -> _Answer | Refusal:
        """Add one change after another, until an answer comes or none is left to try."""
        phrasing, helped = self.phrasing(request), dict[Change, Refusal]()
        answer = await send(phrasing)
        if isinstance(answer, Refusal) and self._suspects(answer) - phrasing.changes:
            answer = await send(phrasing)  # or two passing faults in a row would look lasting
        while isinstance(refusal := answer, Refusal):
            if (change := phrasing.after_refusal(refusal)) is None:
                if phrasing != self.phrasing(request):
                    self._incurable = refusal.gist
                return refusal
            step = self._suspects(refusal) - phrasing.changes or {change}
            phrasing = Phrasing(request, phrasing.changes | step)
            incurable = refusal.gist == self._incurable
            if incurable and phrasing.after_refusal(refusal):
                continue  # only the plainest request is worth another try
            answer = await send(phrasing)
            if not isinstance(answer, Refusal) or answer.gist != refusal.gist:
                if incurable:  # it can be cured after all, but by which change is not known
                    self._incurable = ""
                else:
                    helped.update(dict.fromkeys(step, refusal))

        for change, lesson in self._lessons.copy().items():
            if lesson.refusal and not lesson.kept and change not in phrasing.changes:
                self._lessons.pop(change, None)  # this request did without it
        for change, refusal in helped.items():
            self.learn(request, change, refusal)
        return answer

    def learn(self, request: Request, change: Change, refusal: Refusal | None = None) -> None:
        gist, note = refusal.gist if refusal else "", Phrasing(request).describe(change)
        note += f' The server said: "{refusal.message[:160]}"' if refusal else ""
        old = self._lessons.get(change)
        again = old and old.refusal == gist and old.move != request.move
        kept = bool(old and (old.kept or (again and old.prompt != request.facts)))
        self._lessons[change] = _Lesson(gist, note, request.facts, request.move, kept)

    def _in_force(self, request: Request) -> dict[Change, _Lesson]:
        lessons = self._lessons.copy().items()
        return {change: one for change, one in lessons if one.kept or one.move == request.move}

    def _suspects(self, refusal: Refusal) -> set[Change]:
        """The changes that got round this refusal before."""
        return {
            change for change, one in self._lessons.copy().items() if one.refusal == refusal.gist
        }


# For as long as the process lives.
_learnt: dict[tuple[str, ...], Dialect] = {}


def dialect_of(request: Request) -> Dialect:
    """A model that listens in another's place teaches nothing about its own requests."""
    way = (request.role, request.effort, json.dumps(request.options))
    return _learnt.setdefault((request.server.url, request.model, *way), Dialect())
