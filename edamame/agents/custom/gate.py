"""An entrant's gate: which arguments it takes, and its decision within the number's bounds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...deadline import Deadline
from ...game.views import ClueView
from ...gates.legal import ClueLimits, allow, reject, within_bounds
from ...settings import SettingsError
from ...trace import Decision, Proposal
from .function import OwnFunction

DECIDING_SECONDS = 5.0

_KEYWORDS = ("pace", "view", "policy")  # for a gate that names them


class OwnGate:
    def __init__(self, function: OwnFunction, policy: str) -> None:
        self.function = function
        self.name = function.name
        self._policy = policy

    def fits(self, arguments: Sequence[str]) -> bool:
        return self._binding(arguments) is not None

    def require_fit(self, policy: str, arguments: Sequence[str]) -> None:
        """Raise SettingsError unless the gate can be called with what this policy gives it."""
        if not self.fits(arguments):
            names = ", ".join(parameter.name for parameter in self.function.parameters)
            raise SettingsError(
                f"The gate {self.name} takes ({names}), but the {policy} policy calls its gate"
                f" with ({', '.join(arguments)}). Change the gate or the policy."
            )

    def decide(
        self,
        proposal: Proposal,
        view: ClueView,
        limits: ClueLimits,
        orders: Sequence[Sequence[str]] | None = None,
        *,
        pace: int = 1,
        deadline: Deadline | None = None,
    ) -> Decision:
        """The gate's decision, held to the number's bounds; or FunctionFailure.

        The caller checks legality first, and gives `orders` if the policy has listeners.
        """
        values: dict[str, Any] = {"proposal": proposal}
        if orders is not None:
            values["rankings"] = [tuple(order) for order in orders]
            # So that a gate written for `forecast` can judge under any policy.
            heard = next(filter(None, values["rankings"]), ())
            values["proposal"] = replace(proposal, forecast=proposal.forecast or heard)
        values.update(key=dict(view.key), limits=limits)
        self.require_fit(self._policy, list(values))
        by_place, by_name = self._binding(list(values)) or ([], [])
        values.update(pace=pace, view=view, policy=self._policy)
        # Half of the move's time is kept for the next source's proposal.
        seconds = min(DECIDING_SECONDS, deadline.left / 2) if deadline else DECIDING_SECONDS
        reply = self.function.call(
            [values[name] for name in by_place],
            {name: values[name] for name in by_name},
            Deadline.after(seconds),
        )
        if not reply["number"]:
            return reject(reply["reason"])
        decision = allow(proposal, reply["number"], reply["reason"])
        return within_bounds(decision, proposal, view.key, limits)

    def _binding(self, arguments: Sequence[str]) -> tuple[list[str], list[str]] | None:
        """What to pass by position, and what by name. None if the gate does not fit.

        A gate that uses our names gets those that it lists. Any other gets all, in our order.
        """
        parameters = [p for p in self.function.parameters if not p.kind.startswith("VAR")]
        kinds = {parameter.kind for parameter in self.function.parameters}
        named = [p.name for p in parameters if p.kind != "POSITIONAL_ONLY"]
        required = {parameter.name for parameter in parameters if parameter.required}
        offered = [name for name in (*arguments, *_KEYWORDS) if name in named]
        if "VAR_KEYWORD" in kinds and "rankings" in arguments and "pace" not in offered:
            offered.append("pace")
        if {"proposal", *required} <= set(offered) and {"key", "view"} & set(offered):
            return [], offered
        places = [p.name for p in parameters if p.kind.startswith("POSITIONAL")][: len(arguments)]
        keywords = [name for name in offered if name in _KEYWORDS and name not in places]
        too_few = len(places) < len(arguments) and "VAR_POSITIONAL" not in kinds
        misplaced = any(
            theirs != ours and theirs in ("rankings", "key", "limits", *_KEYWORDS)
            for theirs, ours in zip(places, arguments)
        )
        if too_few or misplaced or required - {*places, *keywords}:
            return None
        return list(arguments), keywords
