"""Short ways to seat players in a test."""

from edamame.engine.players import CLASSIC_SEATS, DUET_SEATS, Edamame, job_of


def in_process(agent_class, name=""):
    """A framework class that runs in the test's own process, as Edamame's classes do."""

    class InProcess(Edamame):
        def framework_agent(self, job, mode, team):
            return agent_class(team)

    return InProcess(name=name)


def seat_all(codemaster, guesser, *, duet=False):
    """The same pair on both sides."""
    seats = DUET_SEATS if duet else CLASSIC_SEATS
    return {seat: codemaster if job_of(seat) == "codemaster" else guesser for seat in seats}
