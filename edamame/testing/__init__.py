"""A stand-in for a model server, for tests and demonstrations. It is not a language model."""

from .faults import FAULTS
from .player import StandInPlayer
from .script import Delayed, Received, Response
from .server import StandInServer

__all__ = ["FAULTS", "Delayed", "Received", "Response", "StandInPlayer", "StandInServer"]
