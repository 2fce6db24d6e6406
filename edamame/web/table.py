"""One game on the server. A move is played on a copy, saved, and only then shown."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal, Optional

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from fallback.errors import InputError

from ..agents import GuesserAgent
from ..agents.policies import KEYLESS
from ..engine.match import Match
from ..engine.players import Edamame, seat_people
from ..engine.record import Record
from ..engine.record_file import parse_record
from ..engine.sight import Sight
from ..game.moves import IllegalMove
from ..settings import Settings
from ..trace import Pick, Trace, Usage
from .files import FileFormat
from .limits import Refusal
from .progress import Progress
from .provider import Provider
from .runners_up import with_runners_up
from .setup import Setup

Action = Literal["clue", "guess", "stop", "pass", "advance", "let", "retry", "lexicon", "offline"]


class MoveRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: int
    action: Action
    clue: str = Field("", max_length=200)
    number: int = 1
    none_of_ours: bool = False  # with the number 0, which otherwise means unlimited
    word: str = Field("", max_length=200)


class _Stored(BaseModel):
    setup: Setup
    moves_made: int
    offer: Optional[Pick]
    referee: tuple[Usage, ...]
    record: dict[str, Any]


_FORMAT = FileFormat("edamame-table", 1, TypeAdapter(_Stored))


@dataclass(frozen=True)
class State:
    setup: Setup
    record: Record
    version: int = 0
    offer: Pick | None = None  # the partner's next guess in sudden death
    referee: tuple[Usage, ...] = ()  # rulings on a person's clues and tests of them: no move's

    @classmethod
    def load(cls, path: Path) -> State:
        stored = _FORMAT.read(path)
        try:
            record = parse_record(stored.record)
        except InputError as error:
            raise InputError(f"{path}: {str(error).rstrip('.')}") from None
        if stored.setup.duet != record.game.cooperative:
            raise InputError(f"{path} is damaged: its setup is for another game")
        return cls(stored.setup, record, stored.moves_made, stored.offer, stored.referee)

    def save(self, path: Path) -> None:
        content = {
            "setup": self.setup.model_dump(),
            "moves_made": self.version,
            "offer": self.offer and asdict(self.offer),
            "referee": [asdict(usage) for usage in self.referee],
            "record": self.record.to_json(),
        }
        _FORMAT.write(path, content)


@dataclass(frozen=True)
class Moment:
    """A table's state, with what is going on at it and what the player may do."""

    state: State
    actions: tuple[Action, ...]
    progress: Progress | None
    trouble: str
    faults: tuple[str, ...]  # of the models, when they were last asked


class Table:
    def __init__(self, path: Path, provider: Provider) -> None:
        self.id = path.stem
        self._path = path
        self._provider = provider
        self._lock = threading.RLock()
        self._progress: Progress | None = None
        self._failure = ""
        self._faults: tuple[Settings | None, tuple[str, ...]] = (None, ())
        self._stamp = self._read_stamp()
        self._state = State.load(path)

    @property
    def saved_at(self) -> float:
        return self._stamp[0] / 1e9

    @property
    def settings(self) -> Settings:
        settings, setup = self._provider.settings, self._state.setup
        policy = setup.policy if settings.has_model else KEYLESS.name
        return replace(settings, policy=policy, rules=setup.rules)

    def moment(self) -> Moment:
        with self._lock:
            asked_with, faults = self._faults
            faults = faults if asked_with == self.settings else ()
            if self._progress:
                return Moment(self._state, (), self._progress, "", faults)
            # A second server may share the folder.
            if (stamp := self._read_stamp()) != self._stamp:
                self._state, self._stamp = State.load(self._path), stamp
            actions, trouble = self._open_actions(self.match(self._state))
            return Moment(self._state, actions, None, trouble, faults)

    def match(self, state: State, progress: Progress | None = None) -> Match:
        record, own = state.record, state.setup.own_seats
        return Match.restore(record, seat_people(record.start, own, self._ai(progress)))

    def start(self, move: MoveRequest) -> Future[None]:
        """Play a move on a thread of its own, so that a slow model holds up no other game."""
        with self._lock:
            moment = self.moment()
            if moment.progress or move.version != moment.state.version:
                raise Refusal(409, "The game had moved on, so that was not played.")
            if move.action not in moment.actions:
                raise Refusal(409, f"“{move.action}” is not open to you now.")
            self._progress, self._failure = Progress(moment.state.record.game.words), ""
        done: Future[None] = Future()
        done.set_running_or_notify_cancel()
        threading.Thread(target=self._work, args=(move, done), daemon=True).start()
        return done

    def skip(self) -> None:
        """Give up on the requests of the move in progress, if there is one."""
        if progress := self._progress:
            progress.skipped.set()

    def use_policy(self, policy: str) -> None:
        self._provider.require_policy(policy, duet=self._state.setup.duet)
        with self.at_rest():
            state = self.moment().state
            setup = state.setup.model_copy(update={"policy": policy})
            self._keep(replace(state, setup=setup, version=state.version + 1))
            self._failure = ""

    @contextmanager
    def teammate(self) -> Iterator[tuple[GuesserAgent, list[Trace]]]:
        """The AI's guesser, to try a clue on. The traces put in the list go on the bill."""
        traces: list[Trace] = []
        with self.at_rest():
            progress = Progress(self._state.record.game.words)
            ai = self._ai(progress)
            self._progress = progress if ai.connect else None
        try:
            yield ai.agent("guesser"), traces
        finally:
            if ai.connect:
                with self._lock:
                    self._finish(progress)
                    used = [usage for trace in traces for usage in trace.usage]
                    self._keep(replace(self._state, referee=(*self._state.referee, *used)))

    @contextmanager
    def at_rest(self) -> Iterator[None]:
        """Hold the table still, between two moves."""
        with self._lock:
            if self._progress:
                raise Refusal(409, "That game is in the middle of a move. Try again shortly.")
            yield

    def _ai(self, progress: Progress | None) -> Edamame:
        settings = self.settings
        connect = progress.connect(settings) if progress else None
        # A warning can quote the key card, and the terminal may be in a guesser's sight.
        return Edamame(settings, connect=connect, warn=lambda message: None)

    def _keep(self, state: State) -> None:
        state.save(self._path)
        self._state, self._stamp = state, self._read_stamp()

    def _finish(self, progress: Progress) -> None:
        self._progress = None
        if progress.usage:
            self._faults = (self.settings, progress.fault_lines())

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
        if self._failure:
            return ("retry",), self._failure
        return own if "retry" in own else (*own, "advance"), ""

    def _work(self, move: MoveRequest, done: Future[None]) -> None:
        problem: Exception | None = None
        progress = self._progress
        assert progress is not None
        try:
            state = self._after(move, progress)
            with self._lock:
                self._keep(state)
                self._finish(progress)
        except Exception as error:
            problem = error
            with self._lock:
                self._finish(progress)
                if move.action in ("advance", "retry"):  # the request may be long gone
                    known = isinstance(error, (Refusal, InputError, IllegalMove))
                    self._failure = str(error) if known else f"The move failed: {type(error)}."
        if problem:
            done.set_exception(problem)
        else:
            done.set_result(None)

    def _after(self, move: MoveRequest, progress: Progress) -> State:
        state = self._state
        match = self.match(state, progress)
        state = replace(state, version=state.version + 1)
        offers = bool(state.setup.own_seats) and match.game.phase == "sudden death"
        if move.action == "offline":
            return replace(state, setup=state.setup.model_copy(update={"policy": KEYLESS.name}))
        if move.action == "clue":
            match.give_clue(move.clue, move.number, none_of_ours=move.none_of_ours)
            state = replace(state, referee=(*state.referee, *progress.usage))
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
            record = with_runners_up(record, before.clue_view(), self.settings)
        return replace(state, record=record, offer=offer[1] if offer else None)

    def _read_stamp(self) -> tuple[int, int]:
        try:
            status = self._path.stat()
        except FileNotFoundError:
            raise Refusal(404, "There is no such game. It may have been deleted.") from None
        return status.st_mtime_ns, status.st_size
