"""The codemaster and the guesser: order the sources, apply a gate, write the trace.

Importing this needs only the standard library. Constructing an agent loads the rest.
"""

from .codemaster import CodemasterAgent
from .guesser import GuesserAgent

__all__ = ["CodemasterAgent", "GuesserAgent"]
