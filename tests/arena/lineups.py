"""Small tournaments."""

from edamame.arena.contestants import PlayerParser
from edamame.arena.lineup import Team, Tournament


def team(codemaster="offline", guesser="offline", *, duet=False):
    parser = PlayerParser(duet)
    return Team(parser.parse(codemaster, "codemaster"), parser.parse(guesser, "guesser"))


def keyless(mode="single-team", **options):
    return Tournament(mode, [team()], **options)


def timeless(value):
    """The same data without its timings."""
    if isinstance(value, dict):
        return {name: timeless(item) for name, item in value.items() if name != "seconds"}
    return list(map(timeless, value)) if isinstance(value, list) else value
