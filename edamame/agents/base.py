"""What both seats share: their sources, one round of asking models, and owning up to a fallback."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Literal, TypeVar

from ..deadline import LAST_MOMENT, Deadline
from ..game.views import ClueView, GuessView
from ..llm.instructions import STOCK
from ..llm.model import Connect, Model
from ..settings import Settings, SettingsError
from ..trace import Attempt, Trace, Usage
from ..warn import Warn, warn
from .custom import LastWord, instructions_for, lexicon_of
from .policies import Policy, policy_for, wants_models

if TYPE_CHECKING:
    from fallback.lexicon import Lexicon

    from ..llm.session import Notes, Session
    from ..strategy.lexical import LexicalPlayer
    from ..strategy.teammate import Pair

    OpenSession = Callable[[Model, Settings, Deadline, Notes], Session]

_Answer = TypeVar("_Answer")
_View = TypeVar("_View", ClueView, GuessView)

_ENTRANTS_SHARE = 0.1


@dataclass(frozen=True)
class Round:
    """What came of asking the models."""

    attempts: tuple[Attempt, ...] = ()
    usage: tuple[Usage, ...] = ()
    failure: str = ""  # why they could not be asked, or the asking broke off
    cached: int = 0

    def cause(self, *sources: str) -> str:
        """The last word from each of these sources, or from all."""
        last = {
            attempt.source: attempt.fault or _rejection(attempt)
            for attempt in self.attempts
            if attempt.source in sources or not sources
        }
        causes = [f"{source}: {last[source]}" for source in sorted(last, reverse=True)]
        return "; ".join(filter(None, [*causes, self.failure])) or "no answer in time"


@dataclass(eq=False)
class Agent:
    seat: ClassVar[Literal["codemaster", "guesser"]]
    settings: Settings
    connect: Connect | None = None
    lexicon: Lexicon | None = None
    warn: Warn = warn
    open_session: OpenSession | None = None

    def __post_init__(self) -> None:
        self._both_seats = (self.settings, self.settings.for_guesser())
        settings = self.settings = self._both_seats[self.seat == "guesser"]
        self._instructions = STOCK
        self._last_word = LastWord(settings, self.warn, self.seat)
        self.no_model = (
            "" if settings.has_model or self.connect else "no API key or base URL is set"
        )
        self._lexical = self._load_lexical()
        if wants_models(settings) and not self.no_model:
            self._load_models()
            try:
                self._instructions = instructions_for(settings, self.warn)
            except SettingsError as error:
                self.warn(f"{error} The stock prompts are used.")

    def _load_lexical(self) -> LexicalPlayer | None:
        try:
            from ..strategy.lexical import LexicalPlayer

            lexicon = self.lexicon or lexicon_of(self.settings)
            return LexicalPlayer(self.settings, lexicon, self._pair())
        except Exception as error:
            cause = describe_error(error)
            self.warn(f"the lexicon is unavailable, so the last resort replaces it: {cause}")
            return None

    def _pair(self) -> Pair:
        if self.no_model or not any(map(wants_models, self._both_seats)):
            return "keyless"
        named = all(seat.policy for seat in self._both_seats)
        return (
            "weighing" if named and all(policy_for(s).weighs for s in self._both_seats) else "other"
        )

    def _load_models(self) -> None:
        """The slow imports, done now so that they are off the move clock."""
        try:
            from ..llm import runner  # noqa: F401
            from .asking import guesses, proposer  # noqa: F401

            if self.connect is None:
                from ..llm.client import connect_openai

                self.connect = connect_openai(self.settings)
        except Exception as error:
            self.no_model = f"the model client cannot be loaded ({describe_error(error)})"
            self.warn(f"{self.no_model}. Install the entry's requirements.txt.")

    def _deadline(self, deadline: Deadline | None) -> Deadline:
        return deadline or Deadline.after(self.settings.wall)

    def _for_models(self, deadline: Deadline, *, entrant: bool) -> Deadline:
        """Keep a share of the wall for the entrant's function, if there is one."""
        return deadline.sparing(_ENTRANTS_SHARE * self.settings.wall * entrant)

    def _with_teammate(self, view: _View) -> _View:
        chances = self.from_lexicon(lambda lexical: lexical.teammate(view).by_kind())
        return replace(view, teammate=chances) if chances else view

    def consult(self, deadline: Deadline, work: Callable[[Session], Awaitable[None]]) -> Round:
        """Let `work` ask models until it ends or the deadline nears. This never raises."""
        if self.no_model or self.connect is None:
            return Round(failure=self.no_model)
        from ..llm.runner import run_until
        from ..llm.session import Notes, Session

        notes, failure = Notes(), ""
        deadline = deadline.sparing(LAST_MOMENT)

        async def with_model(model: Model) -> None:
            session = (self.open_session or Session)(model, self.settings, deadline, notes)
            session.instructions = self._instructions
            await work(session)

        try:
            run_until(deadline, self.connect, with_model)
        except Exception as error:
            failure = f"asking the models broke off ({self.settings.redact(describe_error(error))})"
            self.warn(failure)
        for news in notes.news(self.settings):
            self.warn(news)
        return Round(tuple(notes.attempts), notes.usage, failure, cached=notes.cached)

    def from_lexicon(self, ask: Callable[[LexicalPlayer], _Answer]) -> _Answer | None:
        """None when the lexicon is missing or fails, which leaves the move to the next source."""
        try:
            return ask(self._lexical) if self._lexical else None
        except Exception as error:
            self.warn(f"the lexicon failed on this move: {describe_error(error)}")
            return None

    def _finish(
        self, policy: Policy, trace: Trace, asked: Round | None, deadline: Deadline
    ) -> Trace:
        """Add the round to the trace, and warn if the first choice of source was not played."""
        if asked is not None:
            attempts = (*asked.attempts, *trace.attempts)
            trace = replace(trace, attempts=attempts, usage=asked.usage, cached=asked.cached)
        if trace.fallback:
            played = "gives no clue" if trace.source == "none" else f"plays the {trace.source}"
            self.warn(f"the {trace.seat} {played} ({trace.fallback})")
        elif asked is not None and trace.source == "backup" and policy.prefers_primary:
            self.warn(f"the {trace.seat} plays the backup ({asked.cause('primary')})")
        return replace(trace, seconds=round(deadline.elapsed, 4))


def describe_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def _rejection(attempt: Attempt) -> str:
    if attempt.proposal is None or attempt.decision is None:
        return "no answer in time"
    return f"{attempt.proposal.clue} was rejected. {attempt.decision.reason}".rstrip(".")
