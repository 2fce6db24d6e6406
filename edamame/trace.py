"""The record of one decision. The terminal, the arena and the browser all read this."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any, Literal, Optional

Verdict = Literal["accept", "shorten", "reject"]
Source = Literal[
    "primary", "backup", "listener", "referee", "lexicon", "last resort", "entrant", "none"
]

READINGS = ("literal", "broad")  # how each of two model listeners is told to take a clue
NEAR_TIE = 0.15  # two cards nearly tie when their chances differ by less than this share


@dataclass(frozen=True)
class Proposal:
    """A clue that somebody would like to play."""

    clue: str
    number: int
    targets: tuple[str, ...] = ()
    forecast: tuple[str, ...] = ()  # the proposer's prediction of the first guesses
    reasoning: str = ""


@dataclass(frozen=True)
class Decision:
    """A gate's ruling. `number` is what may be played, and 0 for a rejection."""

    verdict: Verdict
    number: int
    reason: str
    value: float | None = None  # expected value, from the gates that weigh one
    assassin_chance: float | None = None

    @property
    def runner_up(self) -> bool:
        """Nothing was wrong with the clue, but another was worth more."""
        return self.verdict == "reject" and self.value is not None


@dataclass(frozen=True)
class Ranking:
    """What one key-blind listener would guess for a clue, best first."""

    listener: str  # "literal", "broad" or "lexicon"
    words: tuple[str, ...]
    linked: Optional[tuple[str, ...]] = None  # the cards with a real link, if the listener said

    @classmethod
    def by_lexicon(cls, order: Sequence[str]) -> Ranking:
        return cls("lexicon", tuple(order[:6]))


def orders_of(rankings: Iterable[Ranking]) -> list[tuple[str, ...]]:
    """One for each model listener, as a gate takes them. One that failed has an empty order."""
    heard = {ranking.listener: ranking.words for ranking in rankings}
    return [heard.get(reading, ()) for reading in READINGS]


@dataclass(frozen=True)
class Candidate:
    """A clue that passed, at the number that passed, with what to expect of it."""

    proposal: Proposal
    source: Source = "primary"
    rankings: tuple[tuple[str, ...], ...] = ()  # each key-blind listener's order of the cards
    expected_hits: float = 0.0
    assassin_chance: float = 0.0


@dataclass(frozen=True)
class Attempt:
    """One thing that a source came back with: a judged proposal, some guesses, or a fault."""

    source: Source
    model: str = ""
    seconds: float = 0.0  # since the move was asked for
    proposal: Proposal | None = None
    decision: Decision | None = None
    rankings: tuple[Ranking, ...] = ()
    fault: str = ""
    reply: str = ""  # both ends of what could not be read, with no API key


@dataclass(frozen=True)
class Usage:
    """Tokens as the server counted them, plus an estimate where it gave no count."""

    model: str
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    # How many of the tokens above are estimates, mostly for requests that were cancelled.
    estimated_prompt_tokens: int = 0
    estimated_completion_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    @property
    def estimated(self) -> bool:
        return bool(self.estimated_prompt_tokens or self.estimated_completion_tokens)


def total_usage(usages: Iterable[Usage]) -> tuple[Usage, ...]:
    """One sum for each model, in the order in which they first appear."""
    counts: dict[str, list[tuple[int, ...]]] = {}
    for usage in usages:
        counts.setdefault(usage.model, []).append(astuple(usage)[1:])
    return tuple(Usage(model, *map(sum, zip(*rows))) for model, rows in counts.items())


@dataclass(frozen=True)
class Pick:
    word: str
    confidence: float
    calibrated: bool = True  # our estimate that the card is ours, and not the model's figure
    near_ties: tuple[str, ...] = ()  # the cards that were nearly as likely when this was chosen
    chosen: bool = False  # stock play would guess it; set only for `choose_guesses`


@dataclass(frozen=True)
class Trace:
    """A codemaster's trace gives the key away. Show it to a guesser only after the game."""

    seat: Literal["codemaster", "guesser"]
    policy: str
    source: Source  # what was played; "none" when no clue was given
    clue: str | None = None
    number: int = 0
    targets: tuple[str, ...] = ()
    picks: tuple[Pick, ...] = ()  # a guesser's cards, best first
    take: int = 0  # how many of the picks it guesses, for as long as they hit
    reasoning: str = ""
    attempts: tuple[Attempt, ...] = ()
    fallback: str = ""  # why no model's answer was played, when the policy wanted one
    seconds: float = 0.0
    usage: tuple[Usage, ...] = ()
    cached: int = 0  # requests that a cache answered; they are not in `usage`

    @property
    def guesses(self) -> tuple[str, ...]:
        return tuple(pick.word for pick in self.picks[: self.take])

    @property
    def rulings(self) -> tuple[tuple[str, str], ...]:
        """The models' clues that were lowered or refused, each with why.

        The backup's count only if it was played, since it may or may not finish a race it loses.
        """
        return tuple(
            (f"{one.proposal.clue} {one.proposal.number}", f"{told}. {one.decision.reason}")
            for one in self.attempts
            if one.source in {"primary", self.source} & {"primary", "backup"}
            if one.proposal and one.decision and one.decision.verdict != "accept"
            if not one.decision.runner_up
            for told in [f"Lowered to {one.decision.number}" if one.decision.number else "Refused"]
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=stored_fields)


def stored_fields(fields: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """For `asdict`: a field that most traces leave empty is stored only when it is not."""
    rare = (
        "near_ties",
        "chosen",
        "reply",
        "cached",
        "estimated_prompt_tokens",
        "estimated_completion_tokens",
    )
    kept = ((name, value) for name, value in fields if (name, value) != ("linked", None))
    return {name: value for name, value in kept if value or name not in rare}
