"""Short ways to seat players in a test."""

from edamame.engine.players import Edamame, job_of
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame


def in_process(agent_class, name=""):
    """A framework class that runs in the test's own process, as Edamame's classes do."""

    class InProcess(Edamame):
        def framework_agent(self, job, team):
            return agent_class(team)

    return InProcess(name=name)


def seat_all(codemaster, guesser, *, duet=False):
    """The same pair on both sides."""
    seats = (DuetGame if duet else ClassicGame).deal(0).seats
    return {seat: codemaster if job_of(seat) == "codemaster" else guesser for seat in seats}
