"""Under table rules, a model decides the clues that word forms cannot."""

from __future__ import annotations

from collections.abc import Sequence

from fallback.legality import ClueCheck, check_clue
from fallback.text import fold

from ...llm.model import Fault
from ...llm.prompts import referee_question
from ...llm.session import Session

_MOST_RULINGS = 2000

_rulings: dict[tuple[object, ...], ClueCheck] = {}


async def rule_on(session: Session, clue: str, visible: Sequence[str]) -> ClueCheck:
    """The word forms' verdict, made certain by the referee if need be and if it answers."""
    check = check_clue(clue, visible, session.settings.rules)
    if session.settings.rules != "table" or not check.legal or check.certain:
        return check
    referee = session.speaker("referee")
    prompt = session.instructions.for_task("ruling")
    case = (referee.server.url, referee.model, fold(clue), frozenset(visible), prompt)
    if case in _rulings:
        return _rulings[case]
    try:
        reply = await session.ask(referee, referee_question(clue, visible, check.reason))
    except Fault:
        return check  # the fault is on record, and the clue stays in doubt
    if len(_rulings) >= _MOST_RULINGS:
        _rulings.clear()
    verdict = "allows" if reply.legal else "refuses"
    ruling = ClueCheck(reply.legal, True, f"The referee {verdict} it. {reply.reason}".strip())
    _rulings[case] = ruling
    return ruling
