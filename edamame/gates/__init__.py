"""Pure functions: a proposal, the evidence and the key in; a decision and its reason out."""

from ..game.views import ClueView, GuessView, PastTurn
from ..trace import Candidate, Decision, Pick, Proposal
from .forecast import forecast_gate
from .legal import ClueLimits, allow, reject
from .simulate import simulate_gate

__all__ = [
    "Candidate",
    "ClueLimits",
    "ClueView",
    "Decision",
    "GuessView",
    "PastTurn",
    "Pick",
    "Proposal",
    "allow",
    "forecast_gate",
    "reject",
    "simulate_gate",
]
