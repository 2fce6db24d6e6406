"""A move's requests, answered from the cache as they were answered the first time.

Replies alone would not repeat a game. A timeout decides moves too, and so do the order in which
replies came and the time that was then left. So failures are kept, outcomes are handed out in
their first order, and the move's clock skips ahead to each.
"""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import anyio
import anyio.lowlevel

from ...deadline import Deadline
from ...settings import Settings
from ...warn import Warn
from ..bill import Bill
from ..model import Fault, Model, Reply, Request
from ..replies import Shape, parse
from ..session import Notes, Session, Speaker
from .folder import Cache, Failure, Outcome

_POLL = 0.02
# Turns of the event loop in which whatever follows from one outcome gets to ask its questions.
_SETTLING_TURNS = 10


class _Names(NamedTuple):
    reply: str
    failure: str  # it holds only for the timeouts that it happened under


class GameCache:
    """One player's use of the cache in one game. Give it to an agent as `open_session`."""

    def __init__(self, cache: Cache, warn: Warn) -> None:
        self.cache = cache
        self.missing: list[str] = []  # what a cache that sends nothing could not answer
        self._warn = warn
        self._asked: Counter[str] = Counter()
        # Failures wait here for a first usable reply, so that an outage leaves nothing behind.
        self._withheld: list[tuple[_Names, Outcome]] | None = []

    def __call__(
        self, model: Model, settings: Settings, deadline: Deadline, notes: Notes
    ) -> Session:
        return _CachedSession(self, model, settings, deadline, notes)

    def names(self, speaker: Speaker, request: Request, settings: Settings) -> _Names:
        """A question that is asked again, as after a 429, has an outcome for each time."""
        # How far the cap on a reply shrinks depends on which requests happen to be out.
        steady = replace(request, max_tokens=settings.move_tokens)
        question = _hash(steady.fingerprint(), speaker.source, self.cache.shelf)
        self._asked[question] += 1
        name = _hash(question, self._asked[question])
        return _Names(name, _hash(name, speaker.timeout, settings.wall))

    def look_up(self, names: _Names) -> Outcome | None:
        if failure := self.cache.read(names.failure, self._warn):
            return failure
        if outcome := self.cache.read(names.reply, self._warn):
            self._keep_the_withheld()
        return outcome

    def keep_reply(self, names: _Names, outcome: Outcome) -> None:
        self._keep_the_withheld()
        self.cache.write(names.reply, outcome, self._warn)

    def keep_failure(self, names: _Names, outcome: Outcome) -> None:
        if self._withheld is not None:
            self._withheld.append((names, outcome))
        elif self.look_up(names) is None:  # another game may have been played from what is there
            self.cache.write(names.failure, outcome, self._warn)

    def _keep_the_withheld(self) -> None:
        failures, self._withheld = self._withheld or [], None
        for names, outcome in failures:
            self.keep_failure(names, outcome)


class _CachedSession(Session):
    def __init__(
        self, game: GameCache, model: Model, settings: Settings, deadline: Deadline, notes: Notes
    ) -> None:
        self._game = game
        self._skipped = 0.0
        self._sending = 0
        self._live: set[str] = set()  # the speakers that have really sent a request
        self._queue: set[tuple[float, int]] = set()
        self._places = count()
        skipping = replace(deadline, clock=lambda: deadline.clock() + self._skipped)
        super().__init__(model, settings, skipping, notes)

    async def pause(self, speaker: Speaker, seconds: float) -> None:
        """A recorded pause is within the time of the outcome that follows it."""
        await super().pause(speaker, seconds if speaker.source in self._live else 0)

    async def _fetch(self, speaker: Speaker, bill: Bill, shape: type[Shape]) -> Reply:
        game, request = self._game, bill.request
        names, waited = game.names(speaker, request, self.settings), False
        while (outcome := game.look_up(names)) is None:
            # The loser of a race left no reply, and none is needed while the winner's are here.
            if not (speaker.source == "backup" and self.backup_is_spare):
                if game.cache.only:
                    game.missing.append(f'{request.model}\'s reply to a "{request.task}" request')
                    raise Fault("lasting", "the cache lacks this reply")
                with game.cache.claim(names.reply) as claimed:
                    if claimed and game.look_up(names) is None:
                        return await self._send_and_keep(speaker, bill, shape, names)
            await anyio.sleep(_POLL)
            waited = True

        if outcome.seconds > speaker.timeout or outcome.arrived > self.settings.wall:
            # It came in a run that had more patience than this one.
            limit = self.deadline.within(speaker.timeout).left
            given_up = self.deadline.elapsed + limit
            outcome = replace(outcome, arrived=given_up, reply=None, failure=_late(limit))
        await self._await_turn(outcome.arrived, waited)
        self.notes.cached += 1

        async def answer(_: Request) -> Reply:
            if failure := outcome.failure:
                raise Fault(failure.kind, failure.cause, wait=failure.wait, reply=failure.reply)
            assert outcome.reply is not None
            return outcome.reply

        return await bill.ask(answer)  # it counts against the move's caps, and is not billed

    async def _send_and_keep(
        self, speaker: Speaker, bill: Bill, shape: type[Shape], names: _Names
    ) -> Reply:
        asked, limit = self.deadline.elapsed, anyio.current_effective_deadline()
        allowed = limit - anyio.current_time()

        def outcome(reply: Reply | None = None, failure: Failure | None = None) -> Outcome:
            seconds = min(self.deadline.elapsed - asked, speaker.timeout)
            arrived = min(self.deadline.elapsed, self.settings.wall)
            return Outcome(speaker.model, bill.request.task, seconds, arrived, reply, failure)

        self.backup_is_spare = False
        self._live.add(speaker.source)
        self._sending += 1
        try:
            try:
                reply = await super()._fetch(speaker, bill, shape)
            finally:
                # What slips in after the race or the timeout would not do so a second time.
                await anyio.lowlevel.checkpoint_if_cancelled()
        except Fault as fault:
            if fault.kind != "lasting":  # a bad key or a spent budget is the user's to mend
                failure = Failure(fault.kind, str(fault), fault.wait, fault.reply)
                self._game.keep_failure(names, outcome(failure=failure))
            raise
        except anyio.get_cancelled_exc_class():
            if anyio.current_time() >= limit - _POLL:
                self._game.keep_failure(names, outcome(failure=_late(max(0, allowed))))
            raise
        finally:
            self._sending -= 1
        keep = self._game.keep_reply if _is_usable(reply, shape) else self._game.keep_failure
        keep(names, outcome(reply))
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


def _late(limit: float) -> Failure:
    return Failure("late", f"timed out after {limit:.1f} s")


def _is_usable(reply: Reply, shape: type[Shape]) -> bool:
    try:
        parse(reply, shape)
    except Fault:
        return False
    return True


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
