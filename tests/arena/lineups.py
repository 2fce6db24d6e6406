"""Small tournaments."""

from edamame.arena.contestants import PlayerParser
from edamame.arena.lineup import Team, Tournament
from edamame.arena.results import Results


def team(codemaster="offline", guesser="offline", *, duet=False):
    parser = PlayerParser(duet)
    return Team(parser.parse(codemaster, "codemaster"), parser.parse(guesser, "guesser"))


def keyless(mode="single-team", **options):
    return Tournament(mode, [team()], **options)


def quick(mode="single-team", **options):
    """For tests of the arena's own work, where any game will do."""
    return Tournament(mode, [team("racer", "racer")], **options)


def timeless(value):
    """The same data without its timings."""
    if isinstance(value, dict):
        return {name: timeless(item) for name, item in value.items() if name != "seconds"}
    return list(map(timeless, value)) if isinstance(value, list) else value


def games_in(path):
    """Each game of a results file by its moves, with the reasoning behind those of a model."""
    games = {}
    for fixture, record in Results([path], print).games():
        moves = [(m.word, m.number, m.trace and m.trace.reasoning) for m in record.moves]
        games[fixture] = moves
    return games
