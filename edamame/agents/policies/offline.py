"""The lexicon plays both seats, and nothing leaves the computer."""

from .policy import Policy


class Offline(Policy):
    name = "offline"
    summary = "the built-in lexicon"
    tasks = ()
    weighs = True
