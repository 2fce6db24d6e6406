"""Pure functions: a proposal, the evidence and the key in; a decision and its reason out."""

from ..trace import Decision, Proposal
from .forecast import forecast_gate
from .legal import ClueLimits, allow, reject
from .simulate import simulate_gate

__all__ = [
    "ClueLimits",
    "Decision",
    "Proposal",
    "allow",
    "forecast_gate",
    "reject",
    "simulate_gate",
]
