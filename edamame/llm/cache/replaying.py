"""A move's requests, answered from the cache as they were answered the first time.

Only replies that could be read are kept, so whatever failed is sent again. The order in which
replies came decides moves too, and so does the time that was then left. So they are handed out in
their first order, and the move's clock skips ahead to each.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from dataclasses import replace
from itertools import count, islice

import anyio
import anyio.lowlevel

from ...deadline import Deadline
from ...settings import Settings
from ...warn import Warn
from ..bill import Bill
from ..conversation import TRIES
from ..model import Fault, Model, Reply, Request
from ..replies import Shape, parse
from ..session import Notes, Session, Speaker
from .folder import Cache, KeptReply

_POLL = 0.02
# Turns of the event loop in which whatever follows from one reply gets to ask its questions.
_SETTLING_TURNS = 10
# A reply that first came later than it can now, by more seconds than this, followed a failure.
_SLACK = 1.0


class GameCache:
    """One player's use of the cache in one game. Give it to an agent as `open_session`."""

    def __init__(self, cache: Cache, warn: Warn) -> None:
        self.cache = cache
        self.missing: list[str] = []  # what a cache that sends nothing could not answer
        self._warn = warn
        self._asked: Counter[str] = Counter()
        self._had: set[str] = set()

    def __call__(
        self, model: Model, settings: Settings, deadline: Deadline, notes: Notes
    ) -> Session:
        return _CachedSession(self, model, settings, deadline, notes)

    def names(self, speaker: Speaker, request: Request, settings: Settings) -> list[str]:
        """Where this request's reply is kept, and then where those of its retries are.

        A question that is asked again has a name for each time. A try that failed left a gap.
        """
        # How far the cap on a reply shrinks depends on which requests happen to be out.
        steady = replace(request, max_tokens=settings.move_tokens)
        question = _hash(steady.fingerprint(), speaker.source, "")  # the format has a spare part
        self._asked[question] += 1
        names = (_hash(question, time) for time in count(self._asked[question]))
        return list(islice((name for name in names if name not in self._had), TRIES))

    def take(self, names: list[str]) -> KeptReply | None:
        """The first of these replies that this game has not had."""
        for name in names:
            if name not in self._had and (kept := self.cache.read(name, self._warn)):
                self._had.add(name)
                return kept
        return None

    def keep(self, name: str, kept: KeptReply) -> None:
        self._had.add(name)
        self.cache.write(name, kept, self._warn)


class _CachedSession(Session):
    def __init__(
        self, game: GameCache, model: Model, settings: Settings, deadline: Deadline, notes: Notes
    ) -> None:
        self._game = game
        self._skipped = 0.0
        self._sending = 0
        self._queue: set[tuple[float, int]] = set()
        self._places = count()
        skipping = replace(deadline, clock=lambda: deadline.clock() + self._skipped)
        super().__init__(model, settings, skipping, notes)

    async def _fetch(self, speaker: Speaker, bill: Bill, shape: type[Shape]) -> Reply:
        game, request, asked = self._game, bill.request, self.deadline.elapsed
        names, waited = game.names(speaker, request, self.settings), False
        while (kept := game.take(names)) is None:
            # The loser of a race left no reply, and none is needed while the winner's are here.
            if not (speaker.source == "backup" and self.backup_is_spare):
                if game.cache.only:
                    game.missing.append(f'{request.model}\'s reply to a "{request.task}" request')
                    raise Fault("lasting", "the cache lacks this reply")
                with game.cache.claim(names[0]) as claimed:
                    if claimed and (kept := game.take(names)):
                        break
                    if claimed:
                        return await self._send_and_keep(speaker, bill, shape, names[0])
            await anyio.sleep(_POLL)
            waited = True

        arrived, reply = min(kept.arrived, asked + kept.seconds + _SLACK), kept.reply
        # It may have come in a run that had more patience than this one.
        late = kept.seconds > speaker.timeout or arrived > self.settings.wall
        limit = self.deadline.within(speaker.timeout).left
        await self._await_turn(self.deadline.elapsed + limit if late else arrived, waited)
        self.notes.cached += 1

        async def answer(_: Request) -> Reply:
            if late:
                raise Fault("late", f"timed out after {limit:.1f} s")
            return reply

        return await bill.ask(answer)  # it counts against the move's caps, and is not billed

    async def _send_and_keep(
        self, speaker: Speaker, bill: Bill, shape: type[Shape], name: str
    ) -> Reply:
        asked = self.deadline.elapsed
        self.backup_is_spare = False
        self._sending += 1
        try:
            reply = await super()._fetch(speaker, bill, shape)
        finally:
            self._sending -= 1
            # What slips in after the race or the timeout would not do so a second time.
            await anyio.lowlevel.checkpoint_if_cancelled()
        parse(reply, shape)  # a reply that cannot be read is a failure
        seconds = min(self.deadline.elapsed - asked, speaker.timeout)
        arrived = min(self.deadline.elapsed, self.settings.wall)
        self._game.keep(name, KeptReply(speaker.model, bill.request.task, seconds, arrived, reply))
        return reply

    async def _await_turn(self, arrived: float, waited: bool) -> None:
        """Time is skipped only while no request is really out."""
        place = (arrived, next(self._places))

        def is_next() -> bool:
            early = self._sending and self.deadline.elapsed < arrived
            return place == min(self._queue) and not early

        self._queue.add(place)
        try:
            if waited:  # on another process, whose earlier replies may not have been noticed yet
                await anyio.sleep(2 * _POLL)
            while True:
                was_next = is_next()
                for _ in range(_SETTLING_TURNS):
                    await anyio.lowlevel.checkpoint()
                if was_next and is_next():
                    break
                await anyio.sleep(_POLL if self._sending else 0)
        finally:
            self._queue.remove(place)
        self._skipped += max(0.0, arrived - self.deadline.elapsed)


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
