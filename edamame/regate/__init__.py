"""Recorded proposals, ready to be put through a gate again with no request."""

from .cases import Case, recorded_cases

__all__ = ["Case", "recorded_cases"]
