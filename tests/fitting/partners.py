"""A partner who reads by the cosines of one of the lexicon's tables, and by nothing else."""

from edamame.arena.vector_pair import VectorCodemaster, VectorGuesser
from fallback import load_lexicon

MARGINS = dict.fromkeys(("neutral", "opponent", "assassin"), 0.03)


class VectorPartner:
    def __init__(self, table):
        def cosines(cards, clues):
            return load_lexicon().only(table).evidence(cards, clues).cosines[table]

        self.plan = VectorGuesser(table, cosines).plan
        self.give_clue = VectorCodemaster(table, cosines, 0.25, MARGINS, 3).give_clue
