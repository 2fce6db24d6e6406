"""One game on the server. A move is played on a copy, saved, and only then shown.

Work in progress, and any trouble that it met, belongs to the settings that it was started with.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from fallback.errors import InputError

from ..agents import GuesserAgent
from ..agents.policies import KEYLESS
from ..engine.match import Match
from ..engine.players import Edamame, seat_people
from ..engine.record import Record
from ..engine.sight import Sight
from ..game.moves import IllegalMove
from ..settings import Settings
from ..trace import Pick
from .limits import Refusal
from .progress import FaultLine, Progress
from .provider import Provider
from .runners_up import with_runners_up
from .state import State, credited

Action = Literal["clue", "guess", "stop", "pass", "advance", "let", "retry", "lexicon", "offline"]


class MoveRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int
    action: Action
    clue: str = Field("", max_length=200)
    number: int = 1
    none_of_ours: bool = False  # with the number 0, which otherwise means unlimited
    word: str = Field("", max_length=200)

    @property
    def by_ai(self) -> bool:
        return self.action in ("advance", "retry")


@dataclass(frozen=True)
class Moment:
    """A table's state, with what is going on at it and what the player may do."""

    state: State
    actions: tuple[Action, ...]
    progress: Progress | None
    trouble: str
    faults: tuple[FaultLine, ...]  # of the models, when they were last asked


@dataclass(frozen=True)
class _LastTry:
    settings: Settings | None = None
    faults: tuple[FaultLine, ...] = ()
    failure: str = ""  # why the AI's move could not be made


class Table:
    def __init__(self, path: Path, provider: Provider) -> None:
        self.id = path.stem
        self._path = path
        self._provider = provider
        self._lock = threading.RLock()
        self._progress: Progress | None = None
        self._last_try = _LastTry()
        self._stamp = self._read_stamp()
        self._state = State.load(path)

    @property
    def saved_at(self) -> float:
        return self._stamp[0] / 1e9

    @property
    def settings(self) -> Settings:
        settings, setup = self._provider.settings, self._state.setup
        policy = setup.policy if settings.has_model else KEYLESS.name
        if policy == KEYLESS.name != settings.policy:  # the player chose the lexicon for every seat
            settings = replace(settings, guesser_policy=None)
        return replace(settings, policy=policy, rules=setup.rules)

    def moment(self) -> Moment:
        with self._lock:
            settings = self.settings
            if self._last_try.settings != settings:
                self._last_try = _LastTry()
            if self._progress and self._progress.settings != settings:
                self._interrupt()
            faults = self._last_try.faults
            if self._progress:
                return Moment(self._state, (), self._progress, "", faults)
            # A second server may share the folder.
            if (stamp := self._read_stamp()) != self._stamp:
                self._state, self._stamp = State.load(self._path), stamp
            actions, trouble = self._open_actions(self.match(self._state))
            return Moment(self._state, actions, None, trouble, faults)

    def match(self, state: State, progress: Progress | None = None) -> Match:
        settings = progress.settings if progress else self.settings
        connect = progress.connect() if progress else None
        # A warning can quote the key card, and the terminal may be in a guesser's sight.
        ai = Edamame(settings, connect=connect, warn=lambda message: None)
        record = state.record
        return Match.restore(record, seat_people(record.start, state.setup.own_seats, ai))

    def start(self, move: MoveRequest) -> Future[None]:
        """Play a move on a thread of its own, so that a slow model holds up no other game."""
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        with self._lock:
            moment = self.moment()
            if moment.progress or move.version != moment.state.version:
                raise Refusal(409, "The game had moved on, so that was not played.")
            if move.action not in moment.actions:
                raise Refusal(409, f"“{move.action}” is not open to you now.")
            if move.action == "offline":
                self._keep(moment.state.with_policy(KEYLESS.name))
                done.set_result(None)
                return done
            self._progress = Progress(self.settings, "ai" if move.by_ai else "person")
            work = (move, moment.state, self._progress, done)
        threading.Thread(target=self._work, name=f"move {self.id}", args=work, daemon=True).start()
        return done

    def skip(self) -> None:
        """Give up on the requests of the move in progress, if there is one."""
        if progress := self._progress:
            progress.skipped.set()

    def use_policy(self, policy: str) -> None:
        self._provider.require_policy(policy, duet=self._state.setup.duet)
        with self._lock:
            state = self.moment().state
            if state.record.over:
                raise Refusal(409, "The game is over, so its AI cannot be changed.")
            self._keep(state.with_policy(policy))
            self._last_try = _LastTry()
            self._interrupt()

    @contextmanager
    def teammate(self) -> Iterator[GuesserAgent]:
        """The agent that would guess the person's clue. Its requests go on the bill."""
        with self._lock:
            if self._progress:
                raise Refusal(409, "That game is in the middle of a move. Try again shortly.")
            progress, game = Progress(self.settings, "test"), self._state.record.game
            ai = self.match(self._state, progress).players[f"{game.teammate(game.side)} guesser"]
            assert isinstance(ai, Edamame)
            self._progress = progress if ai.connect else None
        try:
            yield ai.agent("guesser")
        finally:
            if ai.connect:
                with self._lock:
                    self._finish(progress)
                    self._bill(progress)

    @contextmanager
    def closing(self) -> Iterator[None]:
        """For deleting the game's file, which no move in progress may then write again."""
        with self._lock:
            yield
            self.skip()
            self._progress = None

    def _interrupt(self) -> None:
        """An AI's move or a test is dropped. A person's move is still played, with no more wait."""
        self.skip()
        if self._progress and self._progress.purpose != "person":
            self._progress = None

    def _keep(self, state: State) -> None:
        state.save(self._path)
        self._state, self._stamp = state, self._read_stamp()

    def _bill(self, progress: Progress) -> None:
        if progress.usage and self._path.exists():
            self._keep(self._state.billed(progress.usage))

    def _finish(self, progress: Progress, failure: str = "") -> None:
        if self._progress is progress:
            faults = progress.fault_lines() if progress.usage else self._last_try.faults
            self._progress, self._last_try = None, _LastTry(progress.settings, faults, failure)

    def _open_actions(self, match: Match) -> tuple[tuple[Action, ...], str]:
        own, offer = Sight(match.record, self._state.setup.own_seats).actions, self._state.offer
        if not match.ai_to_move:
            return own, ""
        if offer:
            return (*own, "let"), ""
        if self.settings.policy != self._state.setup.policy:
            lost = "The server restarted, and the key you typed is gone."
            cause = lost if self._provider.key_lost else "No model is set any more."
            return ("offline",), f"{cause} Enter a key in the model settings, or go on without."
        if self._last_try.failure:
            return ("retry",), self._last_try.failure
        if "retry" in own:  # if the AI that gave up has since been changed, the new one tries
            return own if self._last_try.settings else ("advance",), ""
        return (*own, "advance"), ""

    def _work(
        self, move: MoveRequest, before: State, progress: Progress, done: Future[None]
    ) -> None:
        try:
            record, offer = self._after(move, before, progress)
            with self._lock:
                if self._progress is progress:
                    state = self._state.billed(progress.usage if move.action == "clue" else ())
                    record = credited(record)
                    self._keep(
                        replace(state, record=record, offer=offer, version=state.version + 1)
                    )
                    self._finish(progress)
                else:
                    self._bill(progress)
        except Exception as error:
            known = isinstance(error, (Refusal, InputError, IllegalMove))
            failure = str(error) if known else f"The move failed: {type(error)}."
            with self._lock, suppress(Refusal):
                # The request for an AI's move may be long gone, so the table keeps the failure.
                self._finish(progress, failure if move.by_ai else "")
                self._bill(progress)
            done.set_exception(error)
        else:
            done.set_result(None)

    def _after(
        self, move: MoveRequest, state: State, progress: Progress
    ) -> tuple[Record, Pick | None]:
        match = self.match(state, progress)
        offers = bool(state.setup.own_seats) and match.game.phase == "sudden death"
        if move.action == "clue":
            match.give_clue(move.clue, move.number, none_of_ours=move.none_of_ours)
        elif move.action == "guess":
            match.guess(move.word)
            offers = state.offer is not None
        elif move.action == "stop":
            match.stop()
        elif move.action == "pass":
            match.pass_turn()
        elif move.action == "lexicon":
            match.play_lexicon_clue()
        elif move.action == "let" or not offers:
            match.step(fall_back=not state.setup.own_seats)
        offer = match.next_sudden_guess() if offers else None
        record, before = match.record, state.record.game
        if not state.setup.own_seats and before.phase == "clue" and record.game.phase == "guess":
            record = with_runners_up(record, before.clue_view(), progress.settings)
        return record, offer[1] if offer else None

    def _read_stamp(self) -> tuple[int, int]:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            raise Refusal(404, "There is no such game. It may have been deleted.") from None
        return status.st_mtime_ns, status.st_size
