"""A bad day, rehearsed: faults injected between our agents and their models."""

from __future__ import annotations

import math
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

import anyio

from fallback.errors import InputError

from ..llm.model import Connect, Fault, Model, Reply, Request
from .options import split_options

_FIELDS = {
    "latency": "latency",
    "hang": "hang",
    "429": "busy",
    "garbage": "garbage",
    "delay": "delay",
}
_GARBAGE = ("", "null", "[]", '{"clue": 7, "guesses": "none"}', '{"reasoning": "Cut o', "<html>")


@dataclass(frozen=True)
class Faults:
    """The share of requests that meets each fault. A request meets one at most."""

    latency: float = 0.0
    hang: float = 0.0
    busy: float = 0.0
    garbage: float = 0.0
    delay: float = 10.0  # seconds that a request with latency is held up

    @classmethod
    def parse(cls, text: str) -> Faults:
        faults = cls()
        for name, value in split_options(text, "--faults").items():
            if name not in _FIELDS:
                raise InputError(f"--faults takes {', '.join(_FIELDS)}, not {name!r}.")
            try:
                number = float(value[:-1]) / 100 if value.endswith("%") else float(value)
            except ValueError:
                number = math.nan
            if not 0 <= number <= (3600 if name == "delay" else 1):
                wanted = "0 to 3600 seconds" if name == "delay" else "a rate such as 0.1 or 10%"
                raise InputError(f"--faults: {name} must be {wanted}, not {value!r}.")
            faults = replace(faults, **{_FIELDS[name]: number})
        if faults.rate > 1 + 1e-9:
            raise InputError("--faults: the rates add up to more than 1.")
        return faults

    @property
    def rate(self) -> float:
        return self.latency + self.hang + self.busy + self.garbage

    def around(self, connect: Connect, dice: random.Random) -> Connect:
        @asynccontextmanager
        async def faulty() -> AsyncIterator[Model]:
            async with connect() as model:
                yield lambda request: self._ask(model, request, dice)

        return faulty

    async def _ask(self, model: Model, request: Request, dice: random.Random) -> Reply:
        rates = {name: getattr(self, name) for name in ("latency", "hang", "busy", "garbage")}
        [fault] = dice.choices([*rates, None], [*rates.values(), max(0, 1 - self.rate)])
        if fault == "busy":
            raise Fault("busy", "HTTP 429 (injected)")
        if fault == "garbage":
            return Reply(dice.choice(_GARBAGE))
        if fault is not None:
            await anyio.sleep(self.delay if fault == "latency" else math.inf)
        return await model(request)
