"""The competition framework's interface. No callback raises: it warns and plays a legal move.

Importing this needs only the standard library. The constructors load the rest, off the move clock.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, TypeVar

from fallback.legality.last_resort import last_resort_clue

from .agents import CodemasterAgent, GuesserAgent
from .agents.base import describe_error
from .agents.codemaster import after_own_move
from .agents.custom import usable
from .agents.policies import KEYLESS
from .deadline import Deadline
from .game import framework
from .settings import Settings, load_settings
from .trace import Trace
from .warn import warn

__all__ = ["Codemaster", "Guesser"]

_AnyAgent = TypeVar("_AnyAgent", CodemasterAgent, GuesserAgent)
_AnySeat = TypeVar("_AnySeat", bound="_Seat[Any]")


class _Seat(Generic[_AnyAgent]):
    _agent_type: type[_AnyAgent]
    _settings_file: ClassVar[Path | None] = None  # a packed entry's, which beats the environment

    def __init__(self, team: str = "Red", *_: Any, version: Any = None, **__: Any) -> None:
        self._sit(self._agent_type(self._read_settings(version)), team)

    @classmethod
    def _around(cls: type[_AnySeat], agent: Any, team: str) -> _AnySeat:
        """Seat a ready-made agent."""
        seat = cls.__new__(cls)
        seat._sit(agent, team)
        return seat

    def _sit(self, agent: _AnyAgent, team: str) -> None:
        self._agent: _AnyAgent = agent
        self.team = framework.read_kind(team) or ""
        if self.team not in ("Red", "Blue"):
            warn(f"the team must be Red or Blue, not {team!r}; playing as Red")
            self.team = "Red"
        self.move_history: Any = []
        self.last_trace: Trace | None = None
        # These lists are the engine's own, and change under us. They are read, never written.
        self._words: Sequence[str] = ()

    def _read_settings(self, version: Any) -> Settings:
        file = self._settings_file
        try:
            settings = load_settings(
                {"primary_model": version}, file=file, packed=file is not None, warn=warn
            )
        except Exception as error:
            warn(f"the settings cannot be read, so the defaults apply: {type(error).__name__}")
            settings = Settings()
        settings = usable(settings, warn, gives_clues=self._agent_type is CodemasterAgent)
        if settings.policy is None and not settings.has_model:
            warn("no API key or base URL is set, so the offline policy plays")
        return settings

    def set_move_history(self, move_history: Any) -> None:
        self.move_history = move_history

    def get_move_history(self) -> Any:
        return self.move_history

    def _visible(self) -> tuple[str, ...]:
        try:
            return framework.visible_cards(self._words)
        except TypeError:
            warn(f"the board must be a list of words, not {type(self._words).__name__}")
            return ()


class Codemaster(_Seat[CodemasterAgent]):
    """Gives checked clues. `version` names the primary model; other keywords are ignored."""

    _agent_type = CodemasterAgent
    _key: Sequence[str] = ()

    def set_game_state(self, words_on_board: Sequence[str], key_grid: Sequence[str]) -> None:
        self._words, self._key = words_on_board, key_grid

    def get_clue(self) -> tuple[str, int]:
        settings = self._agent.settings
        deadline = Deadline.after(settings.wall)
        try:
            view = framework.clue_view(
                self.team, self._words, self._key, self.move_history, settings.track
            )
            trace = self._agent.give_clue(after_own_move(view, self.last_trace), deadline)
        except Exception as error:
            clue = last_resort_clue((), self._visible())
            trace = _last_resort("codemaster", error, clue=clue, number=1)
        self.last_trace = trace
        return str(trace.clue), trace.number


class Guesser(_Seat[GuesserAgent]):
    """Guesses key-blind. `version` names the primary model; other keywords are ignored."""

    _agent_type = GuesserAgent
    _clue: tuple[Any, Any] = ("", 1)
    _plan: Trace | None = None
    _answered: tuple[str, ...] = ()

    def set_board(self, words_on_board: Sequence[str]) -> None:
        self._words = words_on_board

    def set_clue(self, clue: Any, num_guesses: Any) -> None:
        # The board and history are stale here, so the thinking waits for the first get_answer.
        self._clue, self._plan, self._answered = (clue, num_guesses), None, ()

    def get_answer(self) -> str:
        deadline = Deadline.after(self._agent.settings.wall)
        if self._plan is None:
            self._plan = self.last_trace = self._make_plan(deadline)
        visible = self._visible()
        if not visible:
            warn("the guesser was asked for a guess, but no card is visible")
            return ""
        choices = (*(pick.word for pick in self._plan.picks), *visible)
        answer = next(iter(self._untried(choices)), visible[0])
        self._answered += (answer,)
        return answer

    def keep_guessing(self) -> bool:
        if self._plan is None:
            return False
        return len(self._answered) < self._plan.take and bool(self._untried(self._plan.guesses))

    def _untried(self, words: Sequence[str]) -> list[str]:
        """Our own count of the answers decides, since a copy of the board may be a guess stale."""
        visible = self._visible()
        return [word for word in words if word in visible and word not in self._answered]

    def _make_plan(self, deadline: Deadline) -> Trace:
        try:
            track = self._agent.settings.track
            view = framework.guess_view(
                self.team, self._words, self._clue, self.move_history, track
            )
            return self._agent.plan(view, deadline)
        except Exception as error:
            return _last_resort("guesser", error, take=1)


def _last_resort(seat: Literal["codemaster", "guesser"], error: Exception, **move: Any) -> Trace:
    warn(f"the {seat} plays the last resort ({describe_error(error)})")
    return Trace(seat, KEYLESS.name, "last resort", fallback=describe_error(error), **move)
