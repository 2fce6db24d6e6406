"""Pure functions: a proposal, the evidence and the key in; a decision and its reason out."""

from ..trace import Decision, Proposal
from .forecast import forecast_gate
from .legal import ClueLimits
from .simulate import simulate_gate

__all__ = ["ClueLimits", "Decision", "Proposal", "forecast_gate", "simulate_gate"]
