"""Prices, caps, and the meter that holds every worker's requests to them."""

from __future__ import annotations

import math
import re
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import anyio

from fallback.errors import InputError

from ..llm.bill import Bill
from ..llm.model import Connect, Fault, Model, Reply, Request
from ..trace import Usage
from .workers import SPAWN

ANY_MODEL = "*"

# For each model, the price of a million prompt tokens and of a million completion tokens.
Prices = Mapping[str, tuple[float, float]]

_AMOUNT = r"\s*\$?(\d{1,9}\.?\d*|\.\d+)\s*"
_QUEUE_POLL = 0.01
_LONGEST_LOCK = 2.0


def parse_prices(texts: Iterable[str]) -> Prices:
    prices = {}
    for text in texts:
        model, _, amounts = text.rpartition("=")
        match = re.fullmatch(f"{_AMOUNT}/{_AMOUNT}", amounts)
        if match is None:
            raise InputError(
                f"{text!r} is not a price. Write MODEL=IN/OUT in dollars per million tokens, "
                "such as gpt-5.6-sol=1.25/10, or IN/OUT for every model."
            )
        prices[model.strip() or ANY_MODEL] = (float(match[1]), float(match[2]))
    return prices


def cost_of(usage: Usage, prices: Prices) -> float | None:
    """None when the model has no price."""
    price = prices.get(usage.model) or prices.get(ANY_MODEL)
    if price is None:
        return None
    return (usage.prompt_tokens * price[0] + usage.completion_tokens * price[1]) / 1e6


class Spend(NamedTuple):
    tokens: float = 0
    cost: float = 0.0

    def plus(self, usage: Usage, prices: Prices) -> Spend:
        tokens = usage.prompt_tokens + usage.completion_tokens
        return Spend(self.tokens + tokens, self.cost + (cost_of(usage, prices) or 0))


@dataclass(frozen=True)
class Budget:
    prices: Prices = field(default_factory=dict)
    tokens: float = math.inf
    cost: float = math.inf
    concurrency: int | None = None

    def __post_init__(self) -> None:
        if not (self.tokens > 0 and self.cost > 0):
            raise InputError("A cap on tokens or cost must be a number above 0.")

    def cap_reached(self, spend: Spend) -> str:
        """The cap that this spend reaches, in words; empty if there is none."""
        if spend.tokens >= self.tokens:
            return f"the cap of {self.tokens:,.0f} tokens"
        return f"the cap of ${self.cost:g}" if spend.cost >= self.cost else ""


class Meter:
    """Shared by all workers. Each writes only its own slot, so a dead one is easily cleared."""

    def __init__(self, budget: Budget, slots: int, earlier: Spend) -> None:
        self._budget = budget
        self._earlier = earlier
        self._tokens, self._cost, self._in_flight = (SPAWN.RawArray("d", slots) for _ in range(3))
        # Only when needed: a killed run would have its lock reported as a leak.
        self._lock = SPAWN.Lock() if budget.concurrency else None
        self.refusals = 0  # in this process

    @property
    def spend(self) -> Spend:
        tokens, cost = self._earlier
        return Spend(tokens + sum(self._tokens), cost + sum(self._cost))

    def clear(self, slot: int) -> None:
        self._in_flight[slot] = 0

    def around(self, connect: Connect, slot: int) -> Connect:
        @asynccontextmanager
        async def metered() -> AsyncIterator[Model]:
            async with connect() as model:
                yield lambda request: self._ask(model, request, slot)

        return metered

    async def _ask(self, model: Model, request: Request, slot: int) -> Reply:
        while not self._take_place(slot):
            await anyio.sleep(_QUEUE_POLL)
        try:
            if cap := self._budget.cap_reached(self.spend):
                self.refusals += 1
                raise Fault("lasting", f"the run reached {cap}")
            bill = Bill(request)
            try:
                return await bill.ask(model)
            finally:
                so_far = Spend(self._tokens[slot], self._cost[slot])
                self._tokens[slot], self._cost[slot] = so_far.plus(bill.usage, self._budget.prices)
        finally:
            with self._locked():
                self._in_flight[slot] -= 1

    def _take_place(self, slot: int) -> bool:
        with self._locked():
            free = bool(sum(self._in_flight) < (self._budget.concurrency or math.inf))
            self._in_flight[slot] += free
        return free

    @contextmanager
    def _locked(self) -> Iterator[None]:
        if self._lock is None:
            yield
            return
        # It is held for microseconds. After so long its holder is dead, and we take it over.
        self._lock.acquire(timeout=_LONGEST_LOCK)
        try:
            yield
        finally:
            with suppress(ValueError):
                self._lock.release()
