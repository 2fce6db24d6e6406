"""The list of policies, and the choice among them. To add one, write its file and list it here."""

from __future__ import annotations

from ...settings import FILE_NAME, Settings, SettingsError
from .forecast import Forecast
from .offline import Offline
from .panel import Panel
from .policy import Policy
from .simulate import Simulate
from .ungated import Ungated

__all__ = [
    "KEYLESS",
    "OFFERED",
    "POLICIES",
    "WITHOUT_LEXICON",
    "Policy",
    "policy_for",
    "policy_named",
    "wants_models",
]

KEYLESS = Offline()
# With a model, the default is the first that plays the game.
POLICIES = {policy.name: policy for policy in (Forecast(), Simulate(), Panel(), KEYLESS, Ungated())}
WITHOUT_LEXICON = POLICIES["simulate"]  # the nearest thing to weighing, when nothing can be weighed
OFFERED = tuple(name for name, policy in POLICIES.items() if policy.competes)


def policy_for(settings: Settings, *, duet: bool = False) -> Policy:
    """The chosen policy, or the default for this game."""
    able = [policy for policy in POLICIES.values() if policy.plays_duet or not duet]
    if settings.policy is None:
        return able[0] if settings.has_model else KEYLESS
    if settings.policy not in POLICIES:
        raise SettingsError(
            f"policy must be one of {', '.join(POLICIES)}, not {settings.policy!r:.60}."
            f" It comes from a flag, EDAMAME_POLICY or {FILE_NAME}."
        )
    if POLICIES[settings.policy] not in able:
        others = " or ".join(p.name for p in able if p.competes and p.uses_models)
        raise SettingsError(f"{settings.policy} plays classic only; for Duet choose {others}.")
    return POLICIES[settings.policy]


def policy_named(name: str) -> Policy:
    """For a record, whose player may be anybody's: an unknown name has a policy with no traits."""
    return POLICIES.get(name) or Policy()


def wants_models(settings: Settings) -> bool:
    """Would models play, given a key? Only the choice of a policy that uses none says no."""
    return settings.policy is None or policy_for(settings).uses_models
