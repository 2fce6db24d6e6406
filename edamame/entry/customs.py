"""The doctor's look at an entrant's own gate, prompts and notes."""

from __future__ import annotations

from collections.abc import Iterator

from fallback.notes import parse_notes
from fallback.text import count_of

from ..agents.custom import GateFailure, instructions_for, own_gate
from ..agents.custom.texts import notes_text
from ..agents.policies import policy_for
from ..game.views import Role
from ..gates import ClueLimits, Proposal
from ..llm.instructions import STOCK, TASKS
from ..settings import Settings

_KEY: dict[str, Role] = {"WHALE": "own", "SHIP": "own", "BANK": "opponent", "KNIFE": "assassin"}
_PROPOSAL = Proposal("ocean", 2, ("WHALE", "SHIP"), ("WHALE", "SHIP"))


def examine_customs(settings: Settings) -> Iterator[tuple[str, str, str]]:
    """Each topic, what was found, and what to do about it. The settings must be usable."""
    policy = policy_for(settings)
    gate = own_gate(settings)
    if gate and policy.gate_arguments:
        rankings = [tuple(_KEY)] * 2 if "rankings" in policy.gate_arguments else None
        limits = ClueLimits(max_number=settings.max_number or policy.max_number)
        try:
            decision = gate.decide(_PROPOSAL, _KEY, limits, rankings)
            said = f"{decision.verdict} {decision.number}"
            yield "Gate", f"{gate.name} says {said} to OCEAN 2 for WHALE and SHIP", ""
        except GateFailure as failure:
            yield "Gate", settings.redact(str(failure)), f"Correct {gate.file}."
    if settings.prompts:
        texts = instructions_for(settings).texts
        changed = [f"{task}.txt" for task in TASKS if texts[task] != STOCK.texts[task]]
        found = f"changed from stock: {', '.join(changed)}" if changed else "all are as stock"
        yield "Prompts", f"{settings.prompts}; {found}", ""
    if settings.notes:
        notes = parse_notes(notes_text(settings.notes), settings.notes)
        yield "Notes", f"{settings.notes}; {count_of(len(notes), 'word')}", ""
