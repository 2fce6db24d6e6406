"""Word pools and seeds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fallback.errors import InputError

from .moves import BOARD_SIZE


@cache
def default_pool() -> tuple[str, ...]:
    return tuple(Path(__file__).with_name("words.txt").read_text("utf-8").splitlines())


def require_enough_words(pool: Sequence[str], name: str = "The word list") -> None:
    if len(set(pool)) != len(pool):
        raise InputError(f"{name} repeats a word.")
    if len(pool) < BOARD_SIZE:
        raise InputError(f"{name} has {len(pool)} different words; a board needs {BOARD_SIZE}.")


def normal_seed(seed: int | str) -> int | str:
    """One spelling for each seed, so that 7 and "7", or "Rhino" and "rhino", deal alike."""
    if isinstance(seed, int):
        return seed
    text = seed.strip().lower()
    return int(text) if re.fullmatch(r"-?[0-9]{1,100}", text) else text
