"""The fixed text that a model is sent: a file for each task, and shared parts that begin with _."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...game.views import Mode

TASKS = ("clue", "plan", "clues", "ranking", "guess", "ruling")

_FILES = {path.stem: path.read_text("utf-8") for path in Path(__file__).parent.glob("*.txt")}


@dataclass(frozen=True)
class Instructions:
    texts: Mapping[str, str]  # by task

    def with_texts(self, texts: Mapping[str, str]) -> Instructions:
        """With these in place of their tasks' texts, and the parts that are alike in every game."""
        parts = {"message": _FILES["_message"], "codemaster": _FILES["_codemaster"]}
        return Instructions(
            {**self.texts, **{t: _fill(text, **parts) for t, text in texts.items()}}
        )

    def for_task(self, task: str, mode: Mode = "single-team") -> str:
        """With the rules of this game for $game, and in Duet the seat's advice for $duet_advice."""
        advice = _FILES["_duet_guesser" if task == "guess" else "_duet_codemaster"]
        game = _FILES["_" + mode.replace("-", "_")]
        return _fill(self.texts[task], game=game, duet_advice=advice if mode == "duet" else "")


def _fill(text: str, **parts: str) -> str:
    for name, part in parts.items():
        text = part.strip().join(re.split(rf"\${name}\b", text))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


STOCK = Instructions({}).with_texts({task: _FILES[task] for task in TASKS})
