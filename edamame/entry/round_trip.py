"""Ask one model one real question, by the same path and clock as in a game."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from fallback.search.stakes import Board

from ..agents.policies import policy_for
from ..deadline import Deadline
from ..game.views import ROLES, ClueView
from ..gates import ClueLimits
from ..llm.client import connect_openai, list_models
from ..llm.conversation import Conversation
from ..llm.model import Fault, Model
from ..llm.prompts import Question, forecast_question, listener_question
from ..llm.route import through_proxy
from ..llm.runner import run_until
from ..llm.session import Notes, Session, Speaker
from ..settings import Settings

_LISTING_SECONDS = 5.0
_MOST_NAMES = 12


@dataclass(frozen=True)
class RoundTrip:
    text: str
    fix: str = ""  # empty when a reply came in time
    notes: tuple[str, ...] = ()  # what had to be changed, and any reply that could not be read


def speakers(settings: Settings) -> list[Speaker]:
    """One for each way in which the policy asks a model."""
    primary, backup, listener = (
        Speaker.of(settings, role) for role in ("primary", "backup", "listener")
    )
    listens = policy_for(settings).has_listeners or settings.rules == "table"
    own_listener = settings.listener_model or replace(listener, source="backup") != backup
    return [primary, backup, *([listener] if listens and own_listener else [])]


def round_trip(settings: Settings, speaker: Speaker, board: Board) -> RoundTrip:
    deadline = Deadline.after(min(speaker.timeout, settings.wall))
    notes = Notes()

    async def ask(model: Model) -> bool:
        session = Session(model, settings, deadline, notes)
        return await Conversation(session, speaker, _question(speaker, board)).reply() is not None

    try:
        answered = run_until(deadline, connect_openai(settings), ask)
    except Exception as error:
        # Its text is not shown, since it may quote a proxy's password.
        fix = "Reinstall openai."
        return RoundTrip(f"the client failed with {type(error).__name__}", fix)
    attempts = notes.attempts.copy()
    remarks = [change for _, change in notes.changes()]
    cause = attempts[-1].fault if attempts else f"timed out{through_proxy(speaker.server.url)}"
    if answered:
        retried = f", on a retry after: {cause}" if attempts else ""
        text = f"answered in {deadline.elapsed:.1f} s of its {speaker.timeout:g} s{retried}"
        return RoundTrip(text, notes=tuple(remarks))
    advice = notes.advised[cause].advice if cause in notes.advised else _advice(cause)
    if "(HTTP 404)" in cause:
        advice += _offered(settings, speaker.source)
    if attempts and attempts[-1].reply.strip() and cause.startswith(("the reply", "the server's")):
        remarks.append(f"it sent: {' '.join(attempts[-1].reply.split())}")
    return RoundTrip(cause, advice, tuple(remarks))


def _question(speaker: Speaker, board: Board) -> Question[Any]:
    if speaker.source == "listener":
        return listener_question("ocean", board.words, "literal")
    key = {word: role for role in ROLES for word in getattr(board, role)}
    return forecast_question(ClueView("single-team", key), ClueLimits(max_number=2))


def _advice(cause: str) -> str:
    if "through the proxy" in cause and cause.startswith(("timed out", "the connection")):
        return "Check the proxy and the network, or list the server in NO_PROXY."
    if cause.startswith("timed out"):
        return "Check the network, lower the model's effort, or choose a quicker model."
    if cause.startswith("rate limited"):
        return "Wait a minute and try again, or raise the account's limits."
    if cause.startswith(("the reply", "the model")):
        return "Choose a model that can follow a JSON schema."
    if cause.startswith("the cap"):
        return "Raise the setting move_tokens or move_requests."
    return "Check the base URL, the network and the server, then try again."


def _offered(settings: Settings, role: str) -> str:
    deadline = Deadline.after(_LISTING_SECONDS)
    try:
        names = (
            run_until(deadline, connect_openai(settings), lambda _: list_models(settings, role))
            or []
        )
    except Fault:
        return ""  # the list is only a hint
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return f" The server offers {', '.join(names[:_MOST_NAMES])}{more}." if names else ""
